//! Where terminals and jobs are started.

use std::io;
use std::path::PathBuf;

use protocol::GridSize;
use tokio::process::ChildStdin;

use crate::process::{Command, Job, Ledger};
use crate::terminal::Terminal;

/// This machine and account.
#[derive(Clone)]
pub struct Host {
    ledger: Ledger,
}

impl Host {
    /// `folder` records what is running. Whatever a crash left in it is ended first.
    pub async fn open(folder: PathBuf) -> io::Result<Self> {
        let ledger = Ledger::recover(folder).await?;
        Ok(Self { ledger })
    }

    /// A terminal that can be joined, and that will run `command` once it is started. A file
    /// exists at `pause_marker` for as long as it is paused.
    pub fn terminal(&self, command: Command, size: GridSize, pause_marker: PathBuf) -> Terminal {
        Terminal::new(self.ledger.clone(), command, size, pause_marker)
    }

    /// Starts a program on pipes, with nothing to read.
    pub fn job(&self, command: &Command) -> io::Result<Job> {
        Job::start(&self.ledger, command)
    }

    /// Starts a program on pipes, and also returns its input.
    pub fn job_with_input(&self, command: &Command) -> io::Result<(Job, ChildStdin)> {
        Job::start_with_input(&self.ledger, command)
    }
}
