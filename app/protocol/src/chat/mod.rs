//! Chats with Alshival.

mod change;
mod row;
mod shell;

use serde::{Deserialize, Serialize};

use crate::{ChatId, RowId, UserId};
pub use change::{Change, Update};
pub use row::{
    AnswerStatus, Body, Choice, Permission, PermissionStatus, Reply, Row, ToolCall, ToolStatus,
};
pub use shell::{STREAM_BYTES, ShellRun, ShellStatus, Stream};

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
    /// For a person's permission.
    Asking,
    #[serde(other)]
    Working,
}

/// A chat as the list shows it, without its rows.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ChatInfo {
    pub id: ChatId,
    /// From the first message that a person wrote.
    pub title: Option<String>,
    /// Seconds since the Unix epoch.
    pub updated_at: i64,
    pub phase: Phase,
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
}

/// A chat's rows and its turn, at one moment.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Timeline {
    /// Oldest first.
    pub rows: Vec<Row>,
    #[serde(flatten)]
    pub turn: Turn,
}

/// Names the row that a message or command became. Its answer comes later.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Accepted {
    pub row_id: RowId,
}
