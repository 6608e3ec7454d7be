//! The list of terminals, and how long ended ones stay on it.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use indexmap::IndexMap;
use parking_lot::Mutex;
use protocol::{ApiError, ErrorCode, TerminalId};
use tokio::time::sleep;
use tokio_util::task::TaskTracker;

use super::entry::Entry;
use super::memory;

const ENDED_KEPT: usize = 64;
const ENDED_KEPT_FOR: Duration = Duration::from_secs(60 * 60);
/// A program can ring the bell a million times a second.
const BETWEEN_ANNOUNCEMENTS: Duration = Duration::from_millis(20);

/// Oldest first.
pub type Entries = IndexMap<TerminalId, Arc<Entry>>;

#[derive(Default)]
pub struct Registry {
    entries: Mutex<Entries>,
    /// Those on the list that have ended, oldest first.
    ended: Mutex<VecDeque<TerminalId>>,
    lifetimes: TaskTracker,
}

impl Registry {
    pub fn all(&self) -> Vec<Arc<Entry>> {
        self.entries.lock().values().cloned().collect()
    }

    pub fn get(&self, id: &TerminalId) -> Option<Arc<Entry>> {
        self.entries.lock().get(id).cloned()
    }

    /// `choose` sees the list as it is when its choice is added, so limits hold under any race.
    /// It may choose one that is listed already.
    pub fn admit(
        self: &Arc<Self>,
        choose: impl FnOnce(&Entries) -> Result<Arc<Entry>, ApiError>,
    ) -> Result<Arc<Entry>, ApiError> {
        let mut entries = self.entries.lock();
        if self.lifetimes.is_closed() {
            return Err(ErrorCode::WrongState.with("The server is stopping."));
        }
        let entry = choose(&entries)?;
        if entries.insert(entry.id.clone(), entry.clone()).is_none() {
            self.lifetimes.spawn(self.clone().keep(entry.clone()));
        }
        Ok(entry)
    }

    /// Takes a terminal off the list. Its processes are ended in the background.
    pub fn remove(&self, entry: &Entry) {
        self.entries.lock().shift_remove(&entry.id);
        entry.removed.cancel();
        entry.announce();
        entry.announce_count();
    }

    /// Removes every terminal, and waits for their processes to end.
    pub async fn shut_down(&self) {
        self.lifetimes.close();
        let entries = std::mem::take(&mut *self.entries.lock());
        entries.values().for_each(|entry| entry.removed.cancel());
        self.lifetimes.wait().await;
    }

    async fn keep(self: Arc<Self>, entry: Arc<Entry>) {
        let stay_listed = async {
            let linger = async {
                entry.gone().await;
                entry.announce_count();
                self.note_ended(&entry);
                sleep(ENDED_KEPT_FOR).await;
            };
            entry.announce_count();
            tokio::select! {
                () = linger => self.remove(&entry),
                () = announce_changes(&entry) => {}
            }
        };
        entry.removed.run_until_cancelled(stay_listed).await;
        self.ended.lock().retain(|id| *id != entry.id);
        entry.terminal.end().await;
        memory::release_soon();
        tracing::info!(
            terminal = entry.id.as_str(),
            exit_code = entry.summary().exit_code,
            "terminal removed"
        );
    }

    fn note_ended(&self, entry: &Entry) {
        let mut ended = self.ended.lock();
        ended.push_back(entry.id.clone());
        let oldest = if ended.len() > ENDED_KEPT {
            ended.pop_front()
        } else {
            None
        };
        drop(ended);
        if let Some(oldest) = oldest.and_then(|id| self.get(&id)) {
            self.remove(&oldest);
        }
    }
}

/// Does not return while the entry holds its terminal.
async fn announce_changes(entry: &Entry) {
    let mut summary = entry.terminal.summary().clone();
    summary.mark_changed();
    while summary.changed().await.is_ok() {
        entry.announce();
        sleep(BETWEEN_ANNOUNCEMENTS).await;
    }
}
