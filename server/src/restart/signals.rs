//! Signals that come while one binary gives way to the next, which has no handlers yet.

#![allow(
    unsafe_code,
    reason = "Tokio has no hold on signals before its runtime starts"
)]

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

const STOPS: [libc::c_int; 3] = [libc::SIGTERM, libc::SIGINT, libc::SIGHUP];

static WAS_TOLD_TO_STOP: AtomicBool = AtomicBool::new(false);

/// Runs `exec`, which returns only if it fails. A stop that comes meanwhile stays pending.
pub fn guard<T>(exec: impl FnOnce() -> T) -> T {
    // A second SIGUSR2 would kill the new code. `exec` resets SIGPIPE, even when it fails.
    let before =
        [libc::SIGUSR2, libc::SIGPIPE].map(|signal| (signal, handle(signal, libc::SIG_IGN)));
    mask(libc::SIG_BLOCK);
    let failure = exec();
    mask(libc::SIG_UNBLOCK);
    for (signal, action) in before {
        // SAFETY: the kernel gave this action for this signal.
        unsafe { libc::sigaction(signal, &action, std::ptr::null_mut()) };
    }
    failure
}

/// For the new binary, before it starts a thread: threads and children would inherit the mask.
pub fn admit_stops() {
    extern "C" fn note(_: libc::c_int) {
        WAS_TOLD_TO_STOP.store(true, Relaxed);
    }
    for signal in STOPS {
        if signal != libc::SIGHUP || !host::process::ignores_hang_up() {
            handle(signal, note as *const () as libc::sighandler_t);
        }
    }
    mask(libc::SIG_UNBLOCK);
}

/// Ask once the usual handlers are in place.
pub fn was_told_to_stop() -> bool {
    WAS_TOLD_TO_STOP.load(Relaxed)
}

/// Returns what the signal did before.
fn handle(signal: libc::c_int, handler: libc::sighandler_t) -> libc::sigaction {
    // SAFETY: all zeros is a valid `sigaction`, and both pointers are to live ones.
    unsafe {
        let mut before = std::mem::zeroed();
        let action = libc::sigaction {
            sa_sigaction: handler,
            sa_flags: libc::SA_RESTART,
            ..std::mem::zeroed()
        };
        libc::sigaction(signal, &action, &mut before);
        before
    }
}

fn mask(change: libc::c_int) {
    // SAFETY: all zeros is an empty set on Linux, and the pointers are to a live one.
    unsafe {
        let mut set = std::mem::zeroed();
        for signal in STOPS {
            libc::sigaddset(&mut set, signal);
        }
        libc::pthread_sigmask(change, &set, std::ptr::null_mut());
    }
}
