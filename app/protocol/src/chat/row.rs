//! The rows of a chat. They are stored in this form too, so a field is added only with a default.

use serde::{Deserialize, Serialize};

use super::{FileDiff, Permission, Question, RequestStatus, ShellRun, SignInMethod, ToolCall};
use crate::{ImageId, RowId, TerminalId, UserId};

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
        /// The titles of the terminals whose text went along.
        terminals: Vec<String>,
        #[serde(default)]
        image_ids: Vec<ImageId>,
    },
    #[serde(rename = "agent")]
    Reply(Reply),
    Thought(Reply),
    Plan {
        steps: Vec<Step>,
    },
    Tool(ToolCall),
    Permission(Permission),
    Question(Question),
    /// All that a turn's tool calls did to files.
    Changes {
        diffs: Vec<FileDiff>,
    },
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
        /// Offered if the agent needs a sign-in.
        #[serde(default)]
        sign_in: Vec<SignInMethod>,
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

/// One step of the agent's plan.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Step {
    pub text: String,
    pub status: StepStatus,
}

/// How far the agent has come with a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum StepStatus {
    InProgress,
    Completed,
    #[serde(other)]
    Pending,
}

impl Body {
    /// An error that offers Retry.
    pub fn retriable(
        text: String,
        failed_row_id: Option<RowId>,
        sign_in: Vec<SignInMethod>,
    ) -> Self {
        Self::Error {
            text,
            can_retry: true,
            failed_row_id,
            sign_in,
        }
    }

    /// Closes a request that nobody answered.
    pub fn lapse(&mut self) {
        if let Self::Permission(Permission { status, .. })
        | Self::Question(Question { status, .. }) = self
        {
            *status = RequestStatus::Lapsed;
        }
    }
}

impl Row {
    /// Whether the agent has yet to be given it.
    pub fn is_pending(&self) -> bool {
        matches!(
            self.answer_status,
            Some(AnswerStatus::Queued | AnswerStatus::Waiting)
        )
    }

    /// Whether it waits for a person's answer.
    pub fn is_open_request(&self) -> bool {
        match &self.body {
            Body::Permission(Permission { status, .. })
            | Body::Question(Question { status, .. }) => *status == RequestStatus::Open,
            _ => false,
        }
    }

    /// Whether it says why the agent could not start, which holds up all that is in line.
    pub fn is_obstacle(&self) -> bool {
        matches!(
            self.body,
            Body::Error {
                can_retry: true,
                failed_row_id: None,
                ..
            }
        )
    }

    /// Whether it is a `!` command that has not ended.
    pub fn is_running_command(&self) -> bool {
        matches!(&self.body, Body::Shell(run) if run.status == super::ShellStatus::Running)
    }
}
