//! The list of terminals, and how long ended ones stay on it.

use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use tokio::sync::watch;
use tokio_util::task::TaskTracker;

use super::entry::Entry;

const ENDED_KEPT: usize = 64;
const ENDED_KEPT_FOR: Duration = Duration::from_secs(60 * 60);

#[derive(Default)]
pub struct Registry {
    /// Oldest first.
    entries: Mutex<Vec<Arc<Entry>>>,
    /// Signalled when anything in a list may have changed.
    pub changes: watch::Sender<()>,
    lifetimes: TaskTracker,
}

impl Registry {
    pub fn all(&self) -> Vec<Arc<Entry>> {
        self.entries.lock().clone()
    }

    pub fn get(&self, id: &str) -> Option<Arc<Entry>> {
        self.entries.lock().iter().find(|entry| entry.id == id).cloned()
    }

    pub fn note_change(&self) {
        self.changes.send_replace(());
    }

    pub fn add(self: &Arc<Self>, entry: Arc<Entry>) {
        self.entries.lock().push(entry.clone());
        self.note_change();
        self.lifetimes.spawn(self.clone().keep(entry));
    }

    /// Takes a terminal off the list. Its processes are ended in the background.
    pub fn remove(&self, entry: &Entry) {
        self.entries.lock().retain(|other| other.id != entry.id);
        entry.removed.cancel();
        self.note_change();
    }

    /// Removes every terminal, and waits for their processes to end.
    pub async fn shut_down(&self) {
        self.all().iter().for_each(|entry| self.remove(entry));
        self.lifetimes.close();
        self.lifetimes.wait().await;
    }

    async fn keep(self: Arc<Self>, entry: Arc<Entry>) {
        let stay_listed = async {
            entry.terminal.gone().await;
            entry.exited_at.get_or_init(Instant::now);
            self.remove_oldest_ended();
            tokio::time::sleep(ENDED_KEPT_FOR).await;
            self.remove(&entry);
        };
        entry.removed.run_until_cancelled(stay_listed).await;
        entry.terminal.end().await;
        crate::memory::release_soon();
        tracing::info!(
            terminal = entry.id,
            exit_code = entry.terminal.exit_code(),
            "terminal removed"
        );
    }

    fn remove_oldest_ended(&self) {
        let mut ended = self.all();
        ended.retain(|entry| entry.exited_at.get().is_some());
        ended.sort_by_key(|entry| entry.exited_at.get().copied());
        ended.iter().rev().skip(ENDED_KEPT).for_each(|entry| self.remove(entry));
    }
}
