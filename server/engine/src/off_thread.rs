//! Slow work, kept off the threads that carry everyone's keys.

use tokio::sync::Semaphore;

/// The runtime must have more blocking threads than this, or the store would wait.
const AT_ONCE: usize = 8;

/// `work` runs to its end even if the caller stops waiting. Its panic is the caller's.
pub async fn off_thread<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> T {
    static TURNS: Semaphore = Semaphore::const_new(AT_ONCE);
    let turn = TURNS.acquire().await;
    let in_turn = move || {
        let _turn = turn;
        work()
    };
    match tokio::task::spawn_blocking(in_turn).await {
        Ok(value) => value,
        Err(error) if error.is_panic() => std::panic::resume_unwind(error.into_panic()),
        // The runtime is stopping, and is about to drop the caller too.
        Err(_) => std::future::pending().await,
    }
}
