//! Ending every process that a terminal or a job started. Each of a shell's jobs has its own
//! process group, so only the session covers them all.

use std::collections::HashMap;
use std::path::PathBuf;
use std::time::Duration;

use rustix::process::{Pid, RawPid, Signal, kill_process};
use tokio::sync::Mutex;
use tokio::time::{Instant, sleep};

use super::mark::Mark;
use super::members::by_session;
use crate::off_thread::off_thread;

/// Time for editors to write their recovery files.
const HANG_UP_GRACE: Duration = Duration::from_secs(1);
/// A process that outlasts this is another user's, or is stuck in the kernel.
const KILL_PATIENCE: Duration = Duration::from_secs(2);
const FIRST_LOOK: Duration = Duration::from_millis(20);
const LONGEST_BETWEEN_LOOKS: Duration = Duration::from_millis(250);

/// A program and all that it started, short of those that began a session of their own.
#[derive(Clone)]
pub struct Session {
    id: Pid,
    mark: Mark,
    record: PathBuf,
}

impl Session {
    pub(super) fn new(id: Pid, mark: Mark, record: PathBuf) -> Self {
        Self { id, mark, record }
    }

    /// Hangs up on its processes, kills those that stay, and waits until they are gone. It is for
    /// a session whose leader runs or has just exited.
    pub async fn end(&self) {
        self.end_within(HANG_UP_GRACE).await;
    }

    /// Like [`Self::end`], with this long between the hang-up and the kill.
    pub async fn end_within(&self, grace: Duration) {
        // A stopped job only sees the hang-up once it runs.
        let mut remaining = self.signal(&[Signal::HUP, Signal::CONT]).await;
        for (signals, patience) in [(&[][..], grace), (&[Signal::KILL], KILL_PATIENCE)] {
            let deadline = Instant::now() + patience;
            let mut delay = FIRST_LOOK;
            while remaining > 0 && Instant::now() < deadline {
                sleep(delay).await;
                delay = LONGEST_BETWEEN_LOOKS.min(2 * delay);
                remaining = self.signal(signals).await;
            }
        }
        if remaining > 0 {
            tracing::warn!(
                remaining,
                "some of a session's processes could not be killed"
            );
        }
        self.forget();
    }

    /// Like [`Self::end`], for a session whose leader may have exited long ago.
    pub async fn end_leftovers(&self) {
        if self.has_leftovers().await {
            self.end().await;
        }
    }

    /// Whether anything that it started still runs. Once nothing does, there is nothing to end.
    pub async fn has_leftovers(&self) -> bool {
        let members = members(self.id).await;
        let mark = self.mark;
        let is_ours =
            off_thread(move || members.into_iter().any(|member| mark.is_on(member))).await;
        if !is_ours {
            self.forget();
        }
        is_ours
    }

    fn forget(&self) {
        // A record that stays is checked by its mark before it is acted on.
        let _ = std::fs::remove_file(&self.record);
    }

    /// Returns how many members the session has.
    async fn signal(&self, signals: &[Signal]) -> usize {
        let members = members(self.id).await;
        for member in &members {
            for signal in signals {
                // A process may be gone by now, or belong to root.
                let _ = kill_process(*member, *signal);
            }
        }
        members.len()
    }
}

struct Census {
    begun: std::time::Instant,
    sessions: HashMap<RawPid, Vec<Pid>>,
}

/// Only reading all of /proc finds them, so sessions that end together share each reading.
async fn members(session: Pid) -> Vec<Pid> {
    static LATEST: Mutex<Option<Census>> = Mutex::const_new(None);
    let asked = std::time::Instant::now();
    let mut latest = LATEST.lock().await;
    let census = match latest.take().filter(|census| census.begun >= asked) {
        Some(census) => census,
        None => {
            off_thread(|| Census {
                begun: std::time::Instant::now(),
                sessions: by_session(),
            })
            .await
        }
    };
    latest
        .insert(census)
        .sessions
        .get(&session.as_raw_pid())
        .cloned()
        .unwrap_or_default()
}
