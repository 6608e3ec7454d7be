//! A record on disk of the sessions that are running, so that a crash leaves none behind.

use std::fs::{self, DirBuilder};
use std::io;
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustix::process::Pid;
use tokio::task::JoinSet;

use super::Command;
use super::session::{MARK_VARIABLE, Session};

/// A folder with an empty file for each session, named by its id and its mark. An empty file needs
/// no block, so a full disk seldom refuses it.
#[derive(Clone)]
pub struct Ledger(Arc<Path>);

impl Ledger {
    /// Ends the sessions that the folder still records.
    pub async fn recover(folder: PathBuf) -> io::Result<Self> {
        DirBuilder::new()
            .recursive(true)
            .mode(0o700)
            .create(&folder)?;
        let mut endings = JoinSet::new();
        for entry in fs::read_dir(&folder)? {
            if let Some(session) = recorded(entry?.path()) {
                endings.spawn(async move { session.end_leftovers().await });
            }
        }
        endings.join_all().await;
        Ok(Self(folder.into()))
    }

    /// `start` is given the command with a mark in its environment, and must make its process the
    /// leader of a new session.
    pub fn start<T, E>(
        &self,
        command: &Command,
        start: impl FnOnce(&Command) -> Result<(Pid, T), E>,
    ) -> Result<(Session, T), E> {
        let mark = format!(
            "{:016x}",
            getrandom::u64().expect("Linux always has random bytes")
        );
        let mut marked = command.clone();
        marked
            .environment
            .push((MARK_VARIABLE.into(), mark.clone().into()));
        let (leader, started) = start(&marked)?;
        let record = self.0.join(format!("{}-{mark}", leader.as_raw_pid()));
        if let Err(error) = fs::write(&record, []) {
            tracing::warn!(%error, "cannot record a session, so a crash would leave it running");
        }
        Ok((Session::new(leader, mark, record), started))
    }
}

fn recorded(record: PathBuf) -> Option<Session> {
    let (id, mark) = record.file_name()?.to_str()?.split_once('-')?;
    Some(Session::new(
        Pid::from_raw(id.parse().ok()?)?,
        mark.into(),
        record,
    ))
}
