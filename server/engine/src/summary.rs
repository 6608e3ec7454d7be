//! What a terminal says of itself.

use protocol::{Activity, GridSize};

use crate::calls::Calls;

/// A terminal at a glance.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Summary {
    /// Greater after each change.
    pub revision: u64,
    pub size: GridSize,
    pub has_started: bool,
    /// `None` while it runs. Death by a signal is 128 plus its number.
    pub exit_code: Option<i32>,
    /// The shell has exited, and its session is empty.
    pub is_gone: bool,
    pub activity: Activity,
    /// The activity with nothing in it that came from paused output.
    pub shared_activity: Activity,
    /// Where the shell was last seen, whether or not it prints marks.
    pub folder: Option<String>,
    pub is_paused: bool,
    /// Changes with each pause, however short.
    pub pauses: u64,
    #[serde(default, skip_serializing_if = "Calls::is_empty")]
    pub calls: Calls,
    /// It comes sooner than the call, so that a page can mask what is typed.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub asks_secret: bool,
    /// Where its processes listen on loopback.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub ports: Vec<u16>,
}
