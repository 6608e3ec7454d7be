//! Sees a terminal to its end, whatever becomes of its pump.

use crate::process::Session;
use crate::shared::Shared;

/// The exit code of a terminal that a panic ended: `EX_SOFTWARE`.
pub const FAULTED: i32 = 70;

/// `pump` returns the shell's exit code.
pub async fn supervise(
    shared: Shared,
    session: Session,
    pump: impl Future<Output = i32> + Send + 'static,
) {
    let signals = shared.lock().await.signals.clone();
    let mut pump = tokio::spawn(pump);
    let exit_code = tokio::select! {
        biased;
        () = signals.fault.notified() => None,
        ended = &mut pump => ended.ok(),
    };
    if exit_code.is_none() {
        tracing::error!("a terminal's task panicked, so the terminal is being ended");
        pump.abort();
        shared.lock().await.note_fault();
        session.end().await;
    }
    // Most sessions are empty by now, and are off the ledger before anyone hears of the exit.
    session.has_leftovers().await;
    shared
        .lock()
        .await
        .mark_exited(exit_code.unwrap_or(FAULTED));
    session.end().await;
    shared.lock().await.mark_gone();
}
