//! A record on disk of the sessions that are running, so that a crash leaves none behind.

use std::fs::{self, DirBuilder};
use std::io;
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustix::process::Pid;
use tokio::task::JoinSet;

use super::mark::Mark;
use super::session::Session;

/// A folder with an empty file for each session, named by its id and its mark. An empty file needs
/// no block, so a full disk seldom refuses it.
#[derive(Clone)]
pub struct Ledger {
    folder: Arc<Path>,
    /// Starts each name. It is the folder's own identity, because a copy of the folder records
    /// the sessions of a server that may still be running.
    prefix: Arc<str>,
}

impl Ledger {
    /// Ends the sessions that the folder still records.
    pub async fn recover(folder: PathBuf) -> io::Result<Self> {
        DirBuilder::new()
            .recursive(true)
            .mode(0o700)
            .create(&folder)?;
        let identity = folder.metadata()?;
        let prefix = format!("{}-{}-", identity.dev(), identity.ino()).into();
        let ledger = Self {
            folder: folder.into(),
            prefix,
        };
        let mut endings = JoinSet::new();
        for entry in fs::read_dir(&ledger.folder)? {
            let record = entry?.path();
            match ledger.session_in(&record) {
                Some(session) => _ = endings.spawn(async move { session.end_leftovers().await }),
                None => _ = fs::remove_file(record),
            }
        }
        endings.join_all().await;
        Ok(ledger)
    }

    /// `leader` has just begun a session, and carries `mark`.
    pub(super) fn record(&self, leader: Pid, mark: Mark) -> Session {
        let name = format!("{}{}-{}", self.prefix, leader.as_raw_pid(), mark.0);
        let record = self.folder.join(name);
        if let Err(error) = fs::write(&record, []) {
            tracing::warn!(%error, "cannot record a session, so a crash would leave it running");
        }
        Session::new(leader, mark, record)
    }

    fn session_in(&self, record: &Path) -> Option<Session> {
        let name = record.file_name()?.to_str()?.strip_prefix(&*self.prefix)?;
        let (id, mark) = name.split_once('-')?;
        let leader = Pid::from_raw(id.parse().ok()?)?;
        Some(Session::new(
            leader,
            Mark(mark.parse().ok()?),
            record.into(),
        ))
    }
}
