//! Keeping a terminal's listening ports in its summary.

use std::net::SocketAddr;
use std::time::Duration;

use protocol::limits::PORTS;
use tokio::time::{sleep, timeout};

use crate::off_thread::off_thread;
use crate::process::{TABLE_LASTS, is_idle_shell};
use crate::shared::Shared;

/// No event says that a program listens, but most print something. So output is followed by a look,
/// and while a program runs, silence by ever fewer.
const PACE: Duration = Duration::from_millis(700);
const LONGEST_QUIET: Duration = Duration::from_secs(60);

/// Never returns, and rests with the terminal.
pub async fn follow(shared: &Shared) {
    let mut progress = shared.lock().await.progress.subscribe();
    let mut quiet = PACE;
    loop {
        sleep(PACE).await;
        progress.mark_unchanged();
        let has_none = look(shared).await.is_empty();
        let shell = shared.lock().await.pty.as_ref().map(|pty| pty.shell());
        let is_idle = has_none && off_thread(move || shell.is_none_or(is_idle_shell)).await;
        let is_stirred = match is_idle || quiet > LONGEST_QUIET {
            true => progress.changed().await.is_ok(),
            false => timeout(quiet, progress.changed()).await.is_ok(),
        };
        quiet = if is_stirred { PACE } else { 2 * quiet };
    }
}

async fn look(shared: &Shared) -> Vec<SocketAddr> {
    let state = shared.lock().await;
    let Some(shell) = state.pty.as_ref().map(|pty| pty.shell()) else {
        return Vec::new();
    };
    let listeners = state.listeners.clone();
    drop(state);
    let addresses = off_thread(move || listeners.lock().of(shell)).await;
    let ports: Vec<_> = addresses.iter().map(SocketAddr::port).take(PORTS).collect();
    let mut state = shared.lock().await;
    if state.ports != ports {
        state.ports = ports;
        state.publish();
    }
    addresses
}

/// Where one of the terminal's own processes listens on that port, as of now.
pub async fn address(shared: &Shared, port: u16) -> Option<SocketAddr> {
    let find = async || {
        look(shared)
            .await
            .into_iter()
            .find(|address| address.port() == port)
    };
    if let Some(address) = find().await {
        return Some(address);
    }
    sleep(TABLE_LASTS).await;
    find().await
}
