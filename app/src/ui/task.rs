//! Timers and tasks.

use std::time::Duration;

use futures::FutureExt;
use futures::channel::oneshot;
use futures::future::{Shared, abortable, select};
use leptos::prelude::*;
use leptos::task::spawn_local;

/// Milliseconds on a clock that never goes back.
pub fn now() -> f64 {
    window()
        .performance()
        .map_or(0.0, |performance| performance.now())
}

pub async fn sleep(duration: Duration) {
    let (done, wait) = oneshot::channel();
    set_timeout(move || _ = done.send(()), duration);
    let _ = wait.await;
}

/// Returns once the page has been laid out with the changes made so far, and before it is drawn.
pub async fn next_frame() {
    let (done, wait) = oneshot::channel();
    request_animation_frame(move || _ = done.send(()));
    let _ = wait.await;
}

/// Runs a task until it ends or the current component goes, so it never meets a disposed signal.
pub fn spawn_owned(task: impl Future<Output = ()> + 'static) {
    let (task, handle) = abortable(task);
    on_cleanup(move || handle.abort());
    spawn_local(async move { _ = task.await });
}

/// Lets event handlers start tasks that end with the component that made it.
/// Disposing of it drops the sender, which wakes and ends each task.
#[derive(Clone, Copy)]
pub struct Tasks(StoredValue<(oneshot::Sender<()>, Shared<oneshot::Receiver<()>>)>);

impl Tasks {
    pub fn new() -> Self {
        let (alive, gone) = oneshot::channel();
        Self(StoredValue::new((alive, gone.shared())))
    }

    pub fn spawn(self, task: impl Future<Output = ()> + 'static) {
        if let Some(gone) = self.0.try_with_value(|(_, gone)| gone.clone()) {
            spawn_local(async move { _ = select(gone, std::pin::pin!(task)).await });
        }
    }
}
