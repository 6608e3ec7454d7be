//! What the agents say in ways of their own, where ACP has none or they do not use it.

use agent_client_protocol::v1::schema::{PlanEntry, SessionUpdate};
use serde::Deserialize;
use serde_json::Value;

use super::errors::{in_words, reported};
use super::tools::text;
use super::{Event, News, Progress, options, reports};
use crate::text::clipped;

const DELAY_BYTES: usize = 300;

/// `None` for an update that means what it says.
pub fn event(update: &SessionUpdate) -> Option<Event> {
    let delay =
        |text: &str| Event::Progress(Progress::Delay(clipped(&in_words(text), DELAY_BYTES)));
    match update {
        SessionUpdate::AgentMessageChunk(chunk) if chunk.message_id.is_none() => {
            said(&text(chunk.content.clone())?)
        }
        // Gemini.
        SessionUpdate::AgentThoughtChunk(chunk) => {
            let thought = text(chunk.content.clone())?;
            thought.starts_with("[Retry ").then(|| delay(&thought))
        }
        // Codex.
        SessionUpdate::SessionInfoUpdate(info) => {
            let codex = info.meta.as_ref()?.get("codex")?;
            if let Some(status) = codex["threadStatus"]["type"].as_str() {
                return Some(Event::Progress(Progress::Busy(status == "active")));
            }
            let words = ["additionalDetails", "message"].map(|key| codex["error"][key].as_str());
            let words: Vec<_> = words.into_iter().flatten().collect();
            (codex["error"]["willRetry"] == true).then(|| delay(&words.join(" ")))
        }
        // opencode keeps its plan with a tool.
        SessionUpdate::ToolCallUpdate(update) if update.fields.raw_output.is_none() => {
            let todos: &Value = update.fields.raw_input.as_ref()?.get("todos")?;
            let entries = Vec::<PlanEntry>::deserialize(todos).ok()?;
            Some(Event::Progress(reports::plan(entries)))
        }
        _ => None,
    }
}

/// What looks like an answer, and is none.
fn said(text: &str) -> Option<Event> {
    // Gemini.
    if let Some(mode) = text.strip_prefix("[MODE_UPDATE] ") {
        return Some(Event::News(News::OptionValue {
            id: options::MODE,
            value: mode.into(),
        }));
    }
    // Codex, whose turn then ends as if all were well.
    let text = text.strip_suffix("\n\n")?;
    let is_error = text.starts_with("exceeded retry limit")
        || serde_json::from_str::<Value>(text).is_ok_and(|body| body["error"].is_object());
    is_error.then(|| Event::Progress(Progress::Failure(reported(&in_words(text)))))
}
