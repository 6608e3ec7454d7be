//! The one thread that waits for this process's children.
//!
//! The process also adopts its shells' orphans, so that none is left a zombie whether or not
//! the machine has an init that reaps. Anything else that starts a process must do so through
//! [`adopt`], or its exit status will be taken from it.

use std::collections::BTreeMap;
use std::io;
use std::process::{Child, Command};
use std::sync::Once;

use parking_lot::{Condvar, Mutex};
use rustix::io::Errno;
use rustix::process::{self, Pid, RawPid, WaitId, WaitIdOptions, WaitOptions};
use tokio::sync::oneshot;

/// Resolves to a child's exit code, or to 128 plus the signal that killed it.
pub type Exit = oneshot::Receiver<i32>;

static WATCHED: Mutex<BTreeMap<RawPid, oneshot::Sender<i32>>> = Mutex::new(BTreeMap::new());
static HAS_CHILD: Condvar = Condvar::new();

/// From now on, no child of this process stays a zombie, not even one from before an `exec`.
pub fn reap_children() {
    static THREAD: Once = Once::new();
    THREAD.call_once(|| {
        if let Err(error) = process::set_child_subreaper(Some(process::getpid())) {
            tracing::warn!(%error, "cannot adopt orphans; the machine's init must reap them");
        }
        std::thread::spawn(reap_forever);
    });
}

/// Starts a child, whose own `wait` must not be called.
pub fn spawn_child(command: &mut Command) -> io::Result<(Child, Exit)> {
    let mut started = None;
    let (_, exit) = adopt(|| io::Result::Ok(Pid::from_child(started.insert(command.spawn()?))))?;
    Ok((started.ok_or(io::ErrorKind::NotFound)?, exit))
}

/// Runs `start`, and watches the child that it returns.
pub fn adopt<E>(start: impl FnOnce() -> Result<Pid, E>) -> Result<(Pid, Exit), E> {
    reap_children();
    // Held across the start, so that a child cannot be reaped before it is watched.
    let mut watched = WATCHED.lock();
    let pid = start()?;
    let (sender, exit) = oneshot::channel();
    watched.insert(pid.as_raw_nonzero().get(), sender);
    HAS_CHILD.notify_one();
    Ok((pid, exit))
}

fn reap_forever() {
    loop {
        // Only a wait; what ended, or why it returned, is found out under the lock.
        let _ = process::waitid(WaitId::All, WaitIdOptions::EXITED | WaitIdOptions::NOWAIT);
        let mut watched = WATCHED.lock();
        match process::wait(WaitOptions::NOHANG) {
            Ok(Some((pid, status))) => {
                let signal = status.terminating_signal().unwrap_or(0);
                if let Some(sender) = watched.remove(&pid.as_raw_nonzero().get()) {
                    let _ = sender.send(status.exit_status().unwrap_or(128 + signal));
                }
            }
            Err(Errno::CHILD) => HAS_CHILD.wait(&mut watched),
            Ok(None) | Err(_) => {}
        }
    }
}
