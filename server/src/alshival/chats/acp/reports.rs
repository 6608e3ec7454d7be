//! What an agent reports and asks, in our own terms and within our own limits.

use agent_client_protocol::v1::Responder;
use agent_client_protocol::v1::schema::{
    ContentBlock, PermissionOptionKind, RequestPermissionOutcome, RequestPermissionRequest,
    RequestPermissionResponse, SelectedPermissionOutcome, SessionUpdate, ToolCallContent,
    ToolCallStatus, ToolCallUpdate,
};
use protocol::chat::{Choice, ToolCall, ToolStatus};
use serde_json::Value;

use super::Event;
use crate::text::clipped;

const TITLE_BYTES: usize = 200;
/// Of a call's input, and of its output.
const DETAIL_BYTES: usize = 16 * 1024;
const MAX_OPTIONS: usize = 8;
const OUR_TOOLS: [(&str, &str); 6] = [
    ("list_terminals", "List terminals"),
    ("read_terminal", "Read a terminal"),
    ("read_screen", "Read a terminal's screen"),
    ("send_terminal_input", "Type in a terminal"),
    ("wait_terminal", "Wait for a terminal"),
    ("open_terminal", "Open a terminal"),
];

pub enum Progress {
    Text(String),
    Tool(ToolReport),
    /// Thoughts, plans and the like show only that the agent is alive.
    Other,
}

/// What is new about a call.
pub struct ToolReport {
    pub id: String,
    title: Option<String>,
    status: Option<ToolStatus>,
    input: Option<String>,
    output: Option<String>,
}

impl ToolReport {
    pub fn applied_to(self, call: ToolCall) -> ToolCall {
        ToolCall {
            title: self.title.unwrap_or(call.title),
            status: self.status.unwrap_or(call.status),
            input: self.input.unwrap_or(call.input),
            output: self.output.unwrap_or(call.output),
        }
    }
}

/// An open permission request. Dropping it tells the agent that it was cancelled.
pub struct Asking {
    pub options: Vec<Choice>,
    responder: Option<Responder<RequestPermissionResponse>>,
}

impl Asking {
    pub fn choose(mut self, option_id: &str) {
        self.respond(RequestPermissionOutcome::Selected(
            SelectedPermissionOutcome::new(option_id.to_owned()),
        ));
    }

    fn respond(&mut self, outcome: RequestPermissionOutcome) {
        let _ = self
            .responder
            .take()
            .map(|responder| responder.respond(RequestPermissionResponse::new(outcome)));
    }
}

impl Drop for Asking {
    fn drop(&mut self) {
        self.respond(RequestPermissionOutcome::Cancelled);
    }
}

pub fn progress(update: SessionUpdate) -> Progress {
    match update {
        SessionUpdate::AgentMessageChunk(chunk) => {
            text(chunk.content).map_or(Progress::Other, Progress::Text)
        }
        SessionUpdate::ToolCall(call) => Progress::Tool(tool(call.into())),
        SessionUpdate::ToolCallUpdate(update) => Progress::Tool(tool(update)),
        _ => Progress::Other,
    }
}

pub fn permission(
    request: RequestPermissionRequest,
    responder: Responder<RequestPermissionResponse>,
) -> Event {
    let options = request
        .options
        .into_iter()
        .take(MAX_OPTIONS)
        .map(|option| Choice {
            id: option.option_id.to_string(),
            name: clipped(&option.name, TITLE_BYTES),
            allows: matches!(
                option.kind,
                PermissionOptionKind::AllowOnce | PermissionOptionKind::AllowAlways
            ),
        });
    Event::Permission(
        tool(request.tool_call),
        Asking {
            options: options.collect(),
            responder: Some(responder),
        }
        .into(),
    )
}

fn tool(update: ToolCallUpdate) -> ToolReport {
    let fields = update.fields;
    let content = fields
        .content
        .into_iter()
        .flatten()
        .filter_map(|content| match content {
            ToolCallContent::Content(content) => text(content.content).map(|text| {
                // Our own tools answer with an object, as text.
                let object = serde_json::from_str(&text).ok().filter(Value::is_object);
                object.and_then(json).unwrap_or(text)
            }),
            ToolCallContent::Diff(diff) => {
                Some(format!("{}\n{}", diff.path.display(), diff.new_text))
            }
            _ => None,
        });
    let content = content.reduce(|all, more| all + "\n" + &more);
    ToolReport {
        id: update.tool_call_id.to_string(),
        title: fields
            .title
            .filter(|title| !title.is_empty())
            .map(|title| readable(&title)),
        status: fields.status.map(|status| match status {
            ToolCallStatus::Completed => ToolStatus::Completed,
            ToolCallStatus::Failed => ToolStatus::Failed,
            _ => ToolStatus::Running,
        }),
        input: fields
            .raw_input
            .and_then(json)
            .map(|input| clipped(&input, DETAIL_BYTES)),
        output: content
            .or_else(|| json(fields.raw_output?))
            .map(|output| clipped(&output, DETAIL_BYTES)),
    }
}

/// Agents title our tools by their names, each with a prefix of its own.
fn readable(title: &str) -> String {
    let name = title
        .strip_prefix("mcp__")
        .unwrap_or(title)
        .strip_prefix("neural-terminal");
    let name = name.map(|name| name.trim_start_matches(['_', '/', '.']));
    let ours = OUR_TOOLS.iter().find(|(tool, _)| Some(*tool) == name);
    ours.map_or_else(|| clipped(title, TITLE_BYTES), |(_, label)| (*label).into())
}

fn json(value: Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text),
        // People must be able to read what they approve, so strings are not quoted.
        Value::Object(fields) => {
            let lines = fields
                .into_iter()
                .filter_map(|(name, value)| Some(format!("{name}: {}", json(value)?)));
            lines.reduce(|all, line| all + "\n" + &line)
        }
        other => Some(other.to_string()),
    }
}

fn text(block: ContentBlock) -> Option<String> {
    match block {
        ContentBlock::Text(block) => Some(block.text),
        ContentBlock::ResourceLink(link) => Some(link.uri),
        _ => None,
    }
}
