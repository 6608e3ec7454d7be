//! The rows of a chat. They are stored in this form too, so a field is added only with a default.

use serde::{Deserialize, Serialize};

use super::ShellRun;
use crate::{RowId, TerminalId, UserId};

/// One entry of a chat, such as a message, a tool call or a command.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Row {
    pub id: RowId,
    /// Rows are in this order. A queued message gets a later one when its turn comes.
    pub position: u32,
    /// Seconds since the Unix epoch.
    pub at: i64,
    /// For what goes to the agent: a message, or a command that has ended.
    #[serde(rename = "delivery")]
    pub answer_status: Option<AnswerStatus>,
    /// In a channel, the number of the message that the row follows.
    pub after_message: Option<u32>,
    #[serde(flatten)]
    pub body: Body,
}

/// How far the agent has come with a row that was sent to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum AnswerStatus {
    /// Behind another.
    Queued,
    /// Next, once the agent is there.
    Waiting,
    Answering,
    /// Its turn ended in an error. Retry sends it again.
    Failed,
    #[serde(other)]
    Done,
}

/// What a row holds. A kind that this build does not know reads as `Unknown`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Body {
    User {
        text: String,
        sender_id: UserId,
        /// The titles of the terminals whose snapshots went along.
        terminals: Vec<String>,
    },
    #[serde(rename = "agent")]
    Reply(Reply),
    Tool(ToolCall),
    Permission(Permission),
    Shell(ShellRun),
    /// One that the agent opened.
    Terminal {
        terminal_id: TerminalId,
        title: String,
    },
    Error {
        text: String,
        can_retry: bool,
        /// The row that Retry sends again. With none, it sends what is waiting.
        failed_row_id: Option<RowId>,
    },
    Notice {
        text: String,
    },
    #[serde(other)]
    Unknown,
}

/// What the agent wrote. It grows while the answer streams.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Reply {
    pub text: String,
    /// The text's Markdown, with no markup of the agent's own.
    pub html: String,
}

/// The agent's use of a tool, with up to 16 KiB each of its input and output.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ToolCall {
    pub title: String,
    pub status: ToolStatus,
    pub input: String,
    pub output: String,
}

/// Whether a tool call is still going, or how it ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum ToolStatus {
    #[default]
    Running,
    Completed,
    Failed,
    /// Its turn ended first.
    #[serde(other)]
    Stopped,
}

/// The agent's request to go ahead, which only the turn's sender may answer.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Permission {
    pub title: String,
    pub input: String,
    pub options: Vec<Choice>,
    pub status: PermissionStatus,
    /// The id of the option that was chosen.
    pub answer: Option<String>,
}

/// One of the answers that the agent offers to a permission request.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Choice {
    pub id: String,
    pub name: String,
    pub allows: bool,
}

/// Whether a permission request can still be answered.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum PermissionStatus {
    Open,
    Answered,
    /// Its turn ended first.
    #[serde(other)]
    Lapsed,
}

impl Row {
    /// Whether the agent has yet to be given it.
    pub fn is_pending(&self) -> bool {
        matches!(
            self.answer_status,
            Some(AnswerStatus::Queued | AnswerStatus::Waiting)
        )
    }

    /// Whether it is a `!` command that has not ended.
    pub fn is_running_command(&self) -> bool {
        matches!(&self.body, Body::Shell(run) if run.status == super::ShellStatus::Running)
    }
}
