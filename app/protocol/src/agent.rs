//! The agent tools' arguments and results. The comments on arguments are shown to agents.

use serde::{Deserialize, Serialize};

use crate::{AgentMode, ChannelId, Status, TerminalId, TerminalInfo, TokenId};

macro_rules! arguments {
    ($($item:item)*) => {$(
        #[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
        #[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
        $item
    )*};
}

// To an agent an id is a plain string.
#[cfg(feature = "schema")]
impl schemars::JsonSchema for TerminalId {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> std::borrow::Cow<'static, str> {
        String::schema_name()
    }

    fn json_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
        String::json_schema(generator)
    }
}

arguments! {
    pub struct NoArguments {}

    pub struct ReadTerminal {
        pub terminal_id: TerminalId,
        /// A sequence from an earlier result; 0 is the oldest output. Leave it out for the latest.
        pub after: Option<u64>,
        /// The most text to return: 16 KiB unless given, and 256 KiB at most.
        pub max_bytes: Option<usize>,
    }

    pub struct ReadScreen {
        pub terminal_id: TerminalId,
    }

    pub struct SendInput {
        pub terminal_id: TerminalId,
        /// Typed as it is. It does not press Enter.
        pub text: Option<String>,
        /// Pressed after the text: Enter, Tab, Escape, Backspace, Delete, Insert, Space, Up, Down,
        /// Left, Right, Home, End, PageUp, PageDown, F1 to F12 or one character, each with any of
        /// Ctrl+, Alt+ and Shift+ before it.
        pub keys: Option<Vec<String>>,
    }

    pub struct WaitTerminal {
        pub terminal_id: TerminalId,
        /// The sequence that send_terminal_input, or an earlier read or wait, returned.
        pub after: u64,
        /// A regular expression to look for in the text. ^ and $ match at each line.
        pub pattern: Option<String>,
        /// 30 seconds unless given. Most clients give up on a call after 60 seconds, so ask for 50 at
        /// most, and wait again while the result is `timeout` with `busy`. Alshival's own waits are
        /// cut to 50 seconds, and others to 10 minutes.
        pub timeout_ms: Option<u64>,
    }

    pub struct OpenTerminal {
        /// Any text, new for each launch. Repeating it reports that launch and runs nothing.
        pub request_id: String,
        /// Run by the shell; the terminal ends with it. Leave it out for an interactive shell.
        pub command: Option<String>,
        pub title: Option<String>,
        /// A folder in the workspace.
        pub cwd: Option<String>,
        /// True whenever the person will type a secret. You will see its status and nothing else.
        pub credential: Option<bool>,
        /// The id of a listed terminal's machine, to open it there and not on the server.
        pub machine_id: Option<String>,
    }
}

/// The terminals that an agent's token reaches, paused ones included.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ReachableTerminals {
    pub terminals: Vec<TerminalInfo>,
}

/// What an agent may know of a terminal even while it is paused.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Standing {
    pub status: Status,
    pub exit_code: Option<i32>,
    pub agent_mode: AgentMode,
}

/// A stretch of output, rendered: no escapes, and wrapped lines joined.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Text {
    pub output: String,
    /// Where the next read or wait carries on.
    pub sequence: u64,
    /// Some output in the range was paused, or has left the log.
    pub gap: bool,
    /// There was more text than fits.
    pub truncated: bool,
}

/// The result of `read_terminal`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Read {
    #[serde(flatten)]
    pub text: Text,
    #[serde(flatten)]
    pub standing: Standing,
}

/// Counted from 0.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Cursor {
    pub row: usize,
    pub col: usize,
}

/// The screen as an agent may see it: a line for each row, or none during a pause.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Display {
    pub lines: Vec<String>,
    pub cursor: Cursor,
    pub alternate: bool,
    pub sequence: u64,
}

/// The result of `read_screen`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ScreenRead {
    #[serde(flatten)]
    pub display: Display,
    #[serde(flatten)]
    pub standing: Standing,
}

/// The result of `send_terminal_input`, which says where a wait should start.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct InputSent {
    /// Of the output just before the input.
    pub sequence: u64,
}

/// What ended a wait. Silence alone only ever gives `Timeout`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum WaitReason {
    CommandFinished,
    Matched,
    Exited,
    SecretPrompt,
    Paused,
    Timeout,
}

/// The result of `wait_terminal`. Its exit code is the command's or the terminal's, by `reason`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Waited {
    pub reason: WaitReason,
    /// A command is in the foreground. One that ended during a pause gave no mark, but shows here.
    pub busy: bool,
    pub exit_code: Option<i32>,
    #[serde(flatten)]
    pub text: Text,
}

/// How far a launch has come: a desktop claims it, and it starts once that has connected.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum LaunchState {
    Pending,
    Claimed,
    Started,
    Failed,
    Expired,
}

/// An agent's request for a terminal, as it now stands.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Launch {
    pub state: LaunchState,
    pub terminal_id: Option<TerminalId>,
    /// Why it failed.
    pub message: Option<String>,
}

/// A terminal, with its latest text, as a message to an agent carries it.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Attachment {
    /// The output is that of `last_command` alone, which the person picked.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_one_command: bool,
    pub terminal_id: TerminalId,
    pub output: String,
    pub sequence: u64,
    #[serde(flatten)]
    pub terminal: TerminalInfo,
}

/// The snapshots that a message to Alshival would carry if it were sent now.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Context {
    /// Most recently used first.
    pub snapshots: Vec<Attachment>,
}

/// An agent's token without its secret. With a channel, it reaches only that one's terminals.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct TokenInfo {
    pub id: TokenId,
    pub name: String,
    pub channel_id: Option<ChannelId>,
    /// Seconds since the Unix epoch.
    pub expires_at: i64,
}

/// A token that has just been made, with its secret.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct NewToken {
    /// Shown once: only its digest is kept.
    pub token: String,
    #[serde(flatten)]
    pub info: TokenInfo,
}

/// The caller's own agent tokens.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Tokens {
    pub tokens: Vec<TokenInfo>,
}
