//! A host's terminals, and which of them have changed.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::time::Duration;

use engine::{Summary, Terminal};
use parking_lot::Mutex;
use protocol::{ApiError, ErrorCode, TerminalId};
use tokio::sync::{Notify, watch};
use tokio::time::{Instant, sleep, sleep_until};
use tokio_util::sync::{CancellationToken, DropGuard};
use tokio_util::task::TaskTracker;

use crate::memory;

/// A program can ring the bell a million times a second.
const BETWEEN_CHANGES: Duration = Duration::from_millis(20);
/// So that busy terminals leave a slow link to the output.
const PAUSE_PER_CHANGE: Duration = Duration::from_micros(200);

#[derive(Default)]
pub struct Terminals {
    /// Dropping a guard ends its terminal.
    listed: Mutex<HashMap<TerminalId, (Terminal, DropGuard)>>,
    changes: Arc<Changes>,
    next_changes_due: Mutex<Option<Instant>>,
    lifetimes: TaskTracker,
    /// Cancelled if those that end from now on will be given fresh shells.
    pub are_coming_back: CancellationToken,
    /// How many are listed.
    pub count: watch::Sender<usize>,
}

#[derive(Default)]
struct Changes {
    ids: Mutex<HashSet<TerminalId>>,
    has_ids: Notify,
}

impl Terminals {
    pub fn get(&self, id: &TerminalId) -> Option<Terminal> {
        self.listed
            .lock()
            .get(id)
            .map(|(terminal, _)| terminal.clone())
    }

    /// `own_files` are removed once it has ended for good.
    pub fn add(
        &self,
        id: TerminalId,
        terminal: Terminal,
        own_files: Vec<std::path::PathBuf>,
    ) -> Result<(), ApiError> {
        let mut listed = self.listed.lock();
        if self.lifetimes.is_closed() {
            return Err(ErrorCode::WrongState.with("The machine's host is stopping."));
        }
        let removed = CancellationToken::new();
        listed.insert(id.clone(), (terminal.clone(), removed.clone().drop_guard()));
        self.count.send_replace(listed.len());
        if !own_files.is_empty() {
            let (terminal, are_coming_back) = (terminal.clone(), self.are_coming_back.clone());
            self.lifetimes.spawn(async move {
                terminal.gone().await;
                for file in own_files.iter().filter(|_| !are_coming_back.is_cancelled()) {
                    let _ = tokio::fs::remove_file(file).await;
                }
            });
        }
        let changes = self.changes.clone();
        self.lifetimes.spawn(async move {
            removed
                .run_until_cancelled(changes.note_each(id, &terminal))
                .await;
            terminal.end().await;
            memory::release_soon();
        });
        Ok(())
    }

    /// Its processes are ended in the background.
    pub fn remove(&self, id: &TerminalId) {
        let mut listed = self.listed.lock();
        listed.remove(id);
        self.changes.ids.lock().remove(id);
        self.count.send_replace(listed.len());
    }

    pub async fn end_all(&self) {
        self.lifetimes.close();
        self.listed.lock().clear();
        self.lifetimes.wait().await;
    }

    pub fn summaries(&self) -> Vec<(TerminalId, Summary)> {
        let ids: Vec<_> = self.listed.lock().keys().cloned().collect();
        self.summaries_of(ids)
    }

    /// Cancelling loses nothing.
    pub async fn next_changes(&self) -> Vec<(TerminalId, Summary)> {
        let due = *self.next_changes_due.lock();
        sleep_until(due.unwrap_or_else(Instant::now)).await;
        self.changes.has_ids.notified().await;
        let ids = std::mem::take(&mut *self.changes.ids.lock());
        let pause = BETWEEN_CHANGES + PAUSE_PER_CHANGE * ids.len() as u32;
        *self.next_changes_due.lock() = Some(Instant::now() + pause);
        self.summaries_of(ids)
    }

    fn summaries_of(
        &self,
        ids: impl IntoIterator<Item = TerminalId>,
    ) -> Vec<(TerminalId, Summary)> {
        let with_summary = |id| {
            let summary = self.get(&id)?.summary().borrow().clone();
            Some((id, summary))
        };
        ids.into_iter().filter_map(with_summary).collect()
    }
}

impl Changes {
    async fn note_each(&self, id: TerminalId, terminal: &Terminal) {
        let mut summary = terminal.summary().clone();
        while summary.changed().await.is_ok() {
            self.ids.lock().insert(id.clone());
            self.has_ids.notify_one();
            sleep(BETWEEN_CHANGES).await;
        }
    }
}
