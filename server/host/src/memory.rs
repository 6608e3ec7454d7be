//! Giving freed memory back to the system. glibc keeps what lies between blocks still in use.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

/// Sockets let go of a terminal a little after it is removed, and one pass covers a burst.
const DELAY: Duration = Duration::from_secs(3);

/// Call it after letting go of a terminal.
pub fn release_soon() {
    static IS_DUE: AtomicBool = AtomicBool::new(false);
    if !IS_DUE.swap(true, Ordering::Relaxed) {
        tokio::spawn(async {
            tokio::time::sleep(DELAY).await;
            IS_DUE.store(false, Ordering::Relaxed);
            tokio::task::spawn_blocking(release);
        });
    }
}

#[allow(unsafe_code)]
fn release() {
    // SAFETY: it takes no pointer, and locks each arena itself.
    #[cfg(target_env = "gnu")]
    unsafe {
        libc::malloc_trim(0)
    };
}
