//! The lock around a terminal's state.
//!
//! It is an async lock, so waiting for one terminal never holds a thread that another needs.
//! Anything that can take over a few milliseconds under it goes through [`Shared::work`].

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Arc;

use tokio::sync::{Mutex, OwnedMutexGuard};

use crate::off_thread::off_thread;
use crate::state::State;

pub type Guard = OwnedMutexGuard<State>;

#[derive(Clone)]
pub struct Shared(Arc<Mutex<State>>);

impl Shared {
    pub fn new(state: State) -> Self {
        Self(Arc::new(Mutex::new(state)))
    }

    pub async fn lock(&self) -> Guard {
        self.0.clone().lock_owned().await
    }

    /// Runs `work` under the lock, on a blocking thread.
    pub async fn work<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut State) -> T + Send + 'static,
    ) -> T {
        work_with(self.lock().await, work).await.1
    }
}

/// Gives the terminal the size and colours of whoever leads, which may rewrap all its scrollback.
pub async fn fit_to_leader(mut state: Guard) -> Guard {
    let Some(leader) = state.seats.leader() else {
        return state;
    };
    let size = leader.size;
    let (theme, look) = (leader.theme, leader.look);
    if let Some(report) = state.output.screen.set_look(theme, look) {
        state.input.push_reply(report.as_bytes());
        state.flush_input();
    }
    if size == state.output.screen.size() {
        return state;
    }
    work_with(state, move |state| state.resize(size)).await.0
}

async fn work_with<T: Send + 'static>(
    mut state: Guard,
    work: impl FnOnce(&mut State) -> T + Send + 'static,
) -> (Guard, T) {
    off_thread(
        move || match catch_unwind(AssertUnwindSafe(|| work(&mut state))) {
            Ok(value) => (state, value),
            Err(panic) => {
                state.note_fault();
                resume_unwind(panic)
            }
        },
    )
    .await
}
