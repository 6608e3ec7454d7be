//! Getting things out of a terminal: a command's output, its machine's files, and its web apps.

use serde::{Deserialize, Serialize};

/// Where a file, or a folder as an archive, is fetched.
pub const DOWNLOAD_PATH: &str = "/api/v1/download";

/// One command that a shell has marked.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct MarkedCommand {
    /// `None` if the shell did not give the whole line.
    pub command: Option<String>,
    /// As a person would have read it, without its last line end.
    pub output: String,
    /// The start of the output is no longer kept.
    pub is_cut: bool,
    pub exit_code: Option<i32>,
    /// `None` until it has ended.
    pub duration_ms: Option<u64>,
    /// Agents were paused for some of it, or are now.
    pub is_withheld: bool,
}

/// Names one, by its number among its terminal's marks.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CommandRef {
    pub terminal_id: crate::TerminalId,
    pub number: u32,
}

/// What is at a path, with links followed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum FileKind {
    Folder,
    File,
    /// A FIFO, a socket, a device or a broken link.
    Other,
}

/// A file or a folder.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct FileInfo {
    /// Absolute, or in a folder's entries only the name.
    pub path: String,
    pub kind: FileKind,
    pub size: u64,
    /// Since the Unix epoch.
    pub modified_ms: u64,
}

/// One for each path that was asked about.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct FoundFiles {
    pub files: Vec<Option<FileInfo>>,
}

/// As much of a file or a folder as a viewer shows.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct FileView {
    pub file: FileInfo,
    /// Of a folder.
    pub entries: Vec<FileInfo>,
    /// Of a file that is text.
    pub text: Option<String>,
    /// Of Markdown, with all of its own HTML escaped.
    pub html: Option<String>,
    /// There is more than this.
    pub is_cut: bool,
}

/// The way into a web app.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Preview {
    /// It works once.
    pub url: String,
}

/// Whether a URL's host, as a parser has tidied it, means the machine that printed it.
pub fn is_own_machine(host: &str) -> bool {
    matches!(
        host,
        "localhost" | "127.0.0.1" | "0.0.0.0" | "[::1]" | "[::]"
    )
}
