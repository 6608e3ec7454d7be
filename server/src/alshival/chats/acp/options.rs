//! An agent's model, mode and other options. ACP has had three ways to offer them.

use std::time::Duration;

use agent_client_protocol::UntypedMessage;
use agent_client_protocol::v1::schema::{
    SessionConfigKind, SessionConfigOption, SessionConfigOptionCategory as Category,
    SessionConfigSelectOptions, SessionId,
};
use protocol::chat::{AgentOption, Alternative};
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::time::timeout;

use super::{Peer, errors};
use crate::text::clipped;

const MOST_OPTIONS: usize = 16;
const MOST_CHOICES: usize = 500;
const TEXT_BYTES: usize = 200;
const ANSWER_TIME: Duration = Duration::from_secs(15);
/// The ids that we give to the two older kinds, which have none.
pub const MODE: &str = "session/set_mode";
const MODEL: &str = "session/set_model";
const SWITCH: [(&str, &str); 2] = [("true", "On"), ("false", "Off")];

/// Sets a session's options, even during a turn.
#[derive(Clone)]
pub struct Tuner {
    peer: Peer,
    session_id: SessionId,
}

impl Tuner {
    pub(super) fn new(peer: Peer, session_id: SessionId) -> Self {
        Self { peer, session_id }
    }

    /// Gives all the options, if the agent answers with them: one can change another's choices.
    pub async fn set(
        &self,
        option: &AgentOption,
        value: &str,
    ) -> Result<Option<Vec<AgentOption>>, String> {
        let (method, mut params) = match option.id.as_str() {
            MODE => (MODE, json!({ "modeId": value })),
            MODEL => (MODEL, json!({ "modelId": value })),
            id if option.choices == switch() => (
                "session/set_config_option",
                json!({ "configId": id, "type": "boolean", "value": value == "true" }),
            ),
            id => (
                "session/set_config_option",
                json!({ "configId": id, "value": value }),
            ),
        };
        params["sessionId"] = json!(self.session_id);
        let method = method.into();
        let sent = self.peer.send_request(UntypedMessage { method, params });
        let answer = timeout(ANSWER_TIME, sent.block_task()).await;
        let answer = answer.map_err(|_| "The agent did not answer.")?;
        let answer = answer.map_err(|error| errors::explained(&error))?;
        Ok(Some(listed_in(&answer)).filter(|options| !options.is_empty()))
    }
}

/// From the answer that opens a session. An agent with the newer kind repeats the older ones there.
pub fn of_session(opened: &Value) -> Vec<AgentOption> {
    let options = listed_in(opened);
    if !options.is_empty() {
        return options;
    }
    let older = |id: &str, name: &str, current: &Value, all: &Value, key: &str| {
        let choice = |choice: &Value| {
            let description = choice["description"].as_str().map(Into::into);
            let value = choice[key].as_str()?.into();
            Some(alternative(value, choice["name"].as_str()?, description))
        };
        let choices = all.as_array()?.iter().filter_map(choice);
        Some(AgentOption {
            id: id.into(),
            name: name.into(),
            value: current.as_str()?.into(),
            choices: choices.take(MOST_CHOICES).collect(),
            is_main: true,
        })
    };
    let models = &opened["models"];
    let modes = &opened["modes"];
    let both = [
        older(
            MODEL,
            "Model",
            &models["currentModelId"],
            &models["availableModels"],
            "modelId",
        ),
        older(
            MODE,
            "Mode",
            &modes["currentModeId"],
            &modes["availableModes"],
            "id",
        ),
    ];
    both.into_iter().flatten().collect()
}

fn listed_in(answer: &Value) -> Vec<AgentOption> {
    let listed = answer["configOptions"].as_array().into_iter().flatten();
    converted(listed.filter_map(|option| SessionConfigOption::deserialize(option).ok()))
}

pub fn converted(options: impl IntoIterator<Item = SessionConfigOption>) -> Vec<AgentOption> {
    let options = options.into_iter().filter_map(option);
    options.take(MOST_OPTIONS).collect()
}

fn option(option: SessionConfigOption) -> Option<AgentOption> {
    let (value, choices) = match option.kind {
        SessionConfigKind::Boolean(boolean) => (boolean.current_value.to_string(), switch()),
        SessionConfigKind::Select(select) => {
            let all = match select.options {
                SessionConfigSelectOptions::Ungrouped(all) => all,
                SessionConfigSelectOptions::Grouped(groups) => {
                    groups.into_iter().flat_map(|group| group.options).collect()
                }
                _ => return None,
            };
            let choices = all
                .into_iter()
                .take(MOST_CHOICES)
                .map(|one| alternative(one.value.to_string(), &one.name, one.description));
            (select.current_value.to_string(), choices.collect())
        }
        _ => return None,
    };
    Some(AgentOption {
        id: option.id.to_string(),
        name: clipped(&option.name, TEXT_BYTES),
        value,
        choices,
        is_main: matches!(option.category, Some(Category::Mode | Category::Model)),
    })
}

fn switch() -> Vec<Alternative> {
    let choice = |(value, name): (&str, _)| alternative(value.into(), name, None);
    SWITCH.map(choice).into()
}

pub fn alternative(value: String, name: &str, description: Option<String>) -> Alternative {
    Alternative {
        value,
        name: clipped(name, TEXT_BYTES),
        description: description.map(|text| clipped(&text, 2 * TEXT_BYTES)),
    }
}
