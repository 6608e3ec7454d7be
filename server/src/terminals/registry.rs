//! The list of terminals, and how long ended ones stay on it.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use indexmap::IndexMap;
use parking_lot::Mutex;
use protocol::{ApiError, ErrorCode, TerminalId};
use tokio::time::sleep;
use tokio_util::sync::CancellationToken;

use super::entry::Entry;
use super::records::Records;

const ENDED_KEPT: usize = 64;
const ENDED_KEPT_FOR: Duration = Duration::from_secs(60 * 60);
/// A program can ring the bell a million times a second.
const BETWEEN_ANNOUNCEMENTS: Duration = Duration::from_millis(20);

/// It can change its folder as often.
const BETWEEN_SAVES: Duration = Duration::from_millis(250);

/// Oldest first.
pub type Entries = IndexMap<TerminalId, Arc<Entry>>;

pub struct Registry {
    records: Records,
    entries: Mutex<Entries>,
    /// Those on the list that have ended, oldest first.
    ended: Mutex<VecDeque<TerminalId>>,
    closed: CancellationToken,
}

impl Registry {
    pub fn new(records: Records) -> Self {
        Self {
            records,
            entries: Mutex::default(),
            ended: Mutex::default(),
            closed: CancellationToken::new(),
        }
    }
    pub fn all(&self) -> Vec<Arc<Entry>> {
        self.entries
            .lock()
            .values()
            .filter(is_present)
            .cloned()
            .collect()
    }

    pub fn get(&self, id: &TerminalId) -> Option<Arc<Entry>> {
        self.entries.lock().get(id).filter(is_present).cloned()
    }

    /// `choose` sees the list as it is when its choice is added, so limits hold under any race.
    /// It may choose one that is listed already.
    pub fn admit(
        self: &Arc<Self>,
        choose: impl FnOnce(&Entries) -> Result<Arc<Entry>, ApiError>,
    ) -> Result<Arc<Entry>, ApiError> {
        let mut entries = self.entries.lock();
        if self.closed.is_cancelled() {
            return Err(ErrorCode::WrongState.with("The server is stopping."));
        }
        let entry = choose(&entries)?;
        if entries.insert(entry.id.clone(), entry.clone()).is_none() {
            entry
                .notices()
                .add_terminal(&entry.id, &entry.ownership().creator_id);
            let keep = self.clone().keep(entry.clone());
            tokio::spawn(self.closed.clone().run_until_cancelled_owned(keep));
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

    /// Takes no more, and leaves those that it has as they are.
    pub fn close(&self) {
        self.closed.cancel();
    }

    async fn keep(self: Arc<Self>, entry: Arc<Entry>) {
        let stay_listed = async {
            let linger = async {
                entry.exited().await;
                entry.announce_count();
                self.note_ended(&entry);
                sleep(ENDED_KEPT_FOR).await;
            };
            entry.announce_count();
            tokio::select! {
                () = linger => {}
                () = at_each_change(&entry, BETWEEN_ANNOUNCEMENTS, || async { entry.pass_on_summary() }) => {}
                () = at_each_change(&entry, BETWEEN_SAVES, || self.records.save(&entry)) => {}
            }
        };
        entry.removed.run_until_cancelled(stay_listed).await;
        self.remove(&entry);
        entry.notices().forget_terminal(&entry.id);
        self.ended.lock().retain(|id| *id != entry.id);
        tokio::join!(entry.release(), self.records.save(&entry));
        host::memory::release_soon();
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

/// One whose machine has just been removed is still in the map for a moment.
fn is_present(entry: &&Arc<Entry>) -> bool {
    !entry.removed.is_cancelled()
}

/// Also acts at once. It never returns, since the entry holds the summary.
async fn at_each_change<Act: Future>(entry: &Entry, pause: Duration, act: impl Fn() -> Act) {
    let mut summary = entry.berth.mirror.subscribe();
    summary.mark_changed();
    while summary.changed().await.is_ok() {
        act().await;
        sleep(pause).await;
    }
}
