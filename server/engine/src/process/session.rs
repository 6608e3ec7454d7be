//! Ending every process that a terminal started. Each job has its own process group, so only the
//! session covers them all.

use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};
use tokio::time::{Instant, sleep};

use super::members::members;

/// Time for editors to write their recovery files.
const HANG_UP_GRACE: Duration = Duration::from_secs(1);
/// A process that outlasts this is another user's, or is stuck in the kernel.
const KILL_PATIENCE: Duration = Duration::from_secs(2);
const POLL: Duration = Duration::from_millis(20);

pub async fn end_session(session: Pid) {
    // A stopped job only sees the hang-up once it runs.
    let mut remaining = signal(session, &[Signal::HUP, Signal::CONT]).await;
    for (signals, patience) in [(&[][..], HANG_UP_GRACE), (&[Signal::KILL], KILL_PATIENCE)] {
        let deadline = Instant::now() + patience;
        while remaining > 0 && Instant::now() < deadline {
            sleep(POLL).await;
            remaining = signal(session, signals).await;
        }
    }
    if remaining > 0 {
        tracing::warn!(remaining, "some of a terminal's processes could not be killed");
    }
}

/// Reading all of /proc is too slow for one of the runtime's threads.
async fn signal(session: Pid, signals: &'static [Signal]) -> usize {
    tokio::task::spawn_blocking(move || signal_members(session, signals)).await.unwrap_or(0)
}

/// Returns how many members the session has.
fn signal_members(session: Pid, signals: &[Signal]) -> usize {
    members(session)
        // A process may be gone by now, or belong to root.
        .inspect(|member| signals.iter().for_each(|signal| _ = kill_process(member.pid, *signal)))
        .count()
}
