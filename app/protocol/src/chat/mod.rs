//! Chats with Alshival.

mod change;
mod question;
mod row;
mod setup;
mod shell;
mod tool;
mod typed;

use serde::{Deserialize, Serialize};

use crate::{ChatId, ImageId, RowId, UserId};
pub use change::{Change, Update};
pub use question::{Alternative, Field, FieldKind, Question, RequestStatus};
pub use row::{AnswerStatus, Body, Reply, Row, Step, StepStatus};
pub use setup::{
    AgentName, AgentOption, Agents, Offers, Paths, Setting, SignInMethod, SigningIn, SlashCommand,
    Usage,
};
pub use shell::{STREAM_BYTES, ShellRun, ShellStatus, Stream, plain};
pub use tool::{Choice, FileChange, FileDiff, Permission, ToolCall, ToolStatus};
pub use typed::{named_paths, slash_command};

/// Where a chat's images are posted, and read.
pub const IMAGE_PATH: &str = "/api/v1/chat-image";
/// Images in one message.
pub const MOST_IMAGES: usize = 4;
/// Chats that one page can follow at once.
pub const MOST_FOLLOWED: usize = 8;

/// What a chat's agent is doing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Phase {
    #[default]
    Idle,
    /// As many agents as may run are busy in other chats.
    Waiting,
    Starting,
    /// For a person's permission, or their answer to a question.
    Asking,
    #[serde(other)]
    Working,
}

/// A chat as the list shows it, without its rows.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ChatInfo {
    pub id: ChatId,
    /// The agent's, or else from the first message or command.
    pub title: Option<String>,
    /// Seconds since the Unix epoch.
    pub updated_at: i64,
    pub phase: Phase,
    #[serde(flatten)]
    pub setting: Setting,
}

/// The caller's private chats. Those of channels are not listed.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ChatList {
    /// Most recently used first.
    pub chats: Vec<ChatInfo>,
    /// What to do, if the server can find no agent.
    pub agent_problem: Option<String>,
}

/// The turn in progress, if any.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Turn {
    pub phase: Phase,
    pub sender_id: Option<UserId>,
    /// Why it is taking long, such as a model that is being tried again.
    pub delay: Option<String>,
}

impl Turn {
    /// With no delay.
    pub fn new(phase: Phase, sender_id: Option<UserId>) -> Self {
        Self {
            phase,
            sender_id,
            delay: None,
        }
    }
}

/// A chat's rows and its turn, at one moment.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Timeline {
    /// Oldest first.
    pub rows: Vec<Row>,
    #[serde(flatten)]
    pub turn: Turn,
    /// `None` until its agent has started.
    pub offers: Option<Offers>,
    pub usage: Option<Usage>,
}

/// Names the row that a message or command became. Its answer comes later.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Accepted {
    pub row_id: RowId,
}

/// Names an image that has been posted to a chat, for a message to carry.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct PostedImage {
    pub image_id: ImageId,
}
