//! Where terminals and jobs are started.

use std::io;
use std::path::PathBuf;

use protocol::GridSize;

use crate::process::{Command, Job, Ledger};
use crate::terminal::Terminal;

/// What a terminal begins with.
pub struct Setup {
    pub command: Command,
    pub size: GridSize,
    /// A file exists here for as long as it is paused.
    pub pause_marker: PathBuf,
    /// Its sequences and its summary's revisions count from this, so that a terminal which takes
    /// another's place is never mistaken for it.
    pub origin: u64,
}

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

    /// A terminal that can be joined, and that will run its command once it is started.
    pub fn terminal(&self, setup: Setup) -> Terminal {
        Terminal::new(self.ledger.clone(), setup)
    }

    /// Starts a program on pipes. Unless it takes input, it has nothing to read.
    pub fn job(&self, command: &Command, takes_input: bool) -> io::Result<Job> {
        Job::start(&self.ledger, command, takes_input)
    }
}
