//! The operating system's side of a terminal. Linux only.

mod job;
mod ledger;
mod listeners;
mod mark;
mod members;
mod pty;
mod reaper;
mod session;

use std::ffi::OsString;
use std::path::PathBuf;

pub use job::Job;
pub use ledger::Ledger;
pub use listeners::{Listeners, TABLE_LASTS};
pub use members::{is_idle_shell, jobs};
pub use pty::{Pty, TTY_VARIABLE, spawn};
pub use reaper::{Exit, reap_children, spawn_child};
pub use session::Session;

/// A program to run, with its whole environment.
#[derive(Clone, Debug)]
pub struct Command {
    pub program: PathBuf,
    pub arguments: Vec<OsString>,
    pub environment: Vec<(OsString, OsString)>,
    pub folder: PathBuf,
}

/// Why a [`Command`] did not start, in words for a person.
#[derive(Debug, thiserror::Error)]
pub enum SpawnError {
    #[error("The folder {} does not exist.", .0.display())]
    MissingFolder(PathBuf),
    #[error("The shell could not be started: {0}")]
    Failed(String),
}

impl SpawnError {
    fn failed(cause: impl ToString) -> Self {
        Self::Failed(cause.to_string())
    }
}
