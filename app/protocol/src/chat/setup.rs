//! Where a chat's agent runs, and what it lets a person choose.

use serde::{Deserialize, Serialize};

use super::Alternative;
use crate::MachineId;

/// Where a chat's agent and commands run, and which agent it is.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Setting {
    /// `None` for the machine's workspace.
    pub cwd: Option<String>,
    /// `None` for the server's own.
    pub machine_id: Option<MachineId>,
    /// `None` for the first that is installed there.
    pub agent: Option<String>,
}

/// The agents that a machine has, in order of preference.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Agents {
    pub agents: Vec<AgentName>,
    /// What to do, if there are none.
    pub problem: Option<String>,
}

/// An installed agent.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct AgentName {
    pub id: String,
    pub name: String,
}

/// What the agent offered when it last ran.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Offers {
    pub options: Vec<AgentOption>,
    pub commands: Vec<SlashCommand>,
}

/// Its model, its mode or the like. A switch has the values `true` and `false`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct AgentOption {
    pub id: String,
    pub name: String,
    pub value: String,
    pub choices: Vec<Alternative>,
    /// It is the model or the mode.
    pub is_main: bool,
}

/// A message that starts with `/` and this name goes to the agent as its own command.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct SlashCommand {
    pub name: String,
    pub description: String,
}

/// How full the model's context is, in tokens.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Usage {
    pub used: u64,
    pub size: u64,
}

/// One of an agent's ways to sign in.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct SignInMethod {
    pub id: String,
    pub name: String,
    /// What a paused terminal will run. Without it, the agent does the work itself.
    pub command: Option<String>,
}

/// What beginning a sign-in led to.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct SigningIn {
    pub terminal: Option<crate::TerminalInfo>,
}

/// Files of a chat's folder, best first.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Paths {
    pub paths: Vec<String>,
}

impl AgentOption {
    /// What its present value is called.
    pub fn value_name(&self) -> &str {
        let chosen = self
            .choices
            .iter()
            .find(|choice| choice.value == self.value);
        chosen.map_or(&self.value, |choice| &choice.name)
    }

    /// Whether it can have this value.
    pub fn offers(&self, value: &str) -> bool {
        self.choices.iter().any(|choice| choice.value == value)
    }
}
