//! What an agent does, and what it asks leave to do.

use serde::{Deserialize, Serialize};

use super::RequestStatus;

/// The agent's use of a tool, with up to 16 KiB each of its input and output.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ToolCall {
    pub title: String,
    pub status: ToolStatus,
    pub input: String,
    pub output: String,
    #[serde(default)]
    pub diffs: Vec<FileDiff>,
    /// It runs a command, whose output comes as it is printed.
    #[serde(default)]
    pub is_command: bool,
    #[serde(default)]
    pub exit_code: Option<i32>,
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

/// A change to one file.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct FileDiff {
    /// Relative, if the file is in the chat's folder.
    pub path: String,
    pub change: FileChange,
    /// Each line starts with `+`, `-` or a space. A lone `@` stands where lines are left out.
    /// There are no line numbers, since most agents give only pieces of the file.
    pub patch: String,
    pub added: u32,
    pub removed: u32,
    /// The counts hold, but the patch stops short.
    pub is_cut: bool,
}

/// What becomes of a file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum FileChange {
    Created,
    Deleted,
    /// It was there, and the agent does not show what it held.
    Replaced,
    #[default]
    #[serde(other)]
    Edited,
}

/// The agent's request to go ahead, which only the turn's sender may answer.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Permission {
    pub title: String,
    pub input: String,
    #[serde(default)]
    pub diffs: Vec<FileDiff>,
    pub options: Vec<Choice>,
    pub status: RequestStatus,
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
    /// The agent will remember it, and not ask again.
    #[serde(default)]
    pub is_lasting: bool,
}
