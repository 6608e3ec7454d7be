//! Timers and tasks.

use std::time::Duration;

use futures::future::abortable;
use leptos::prelude::*;
use leptos::task::spawn_local;

/// Milliseconds on a clock that never goes back.
pub fn now() -> f64 {
    window().performance().map_or(0.0, |performance| performance.now())
}

pub async fn sleep(duration: Duration) {
    let (done, wait) = futures::channel::oneshot::channel();
    set_timeout(move || _ = done.send(()), duration);
    let _ = wait.await;
}

/// Runs a task until it ends or the current component goes, so it never meets a disposed signal.
pub fn spawn_owned(task: impl Future<Output = ()> + 'static) {
    let (task, handle) = abortable(task);
    on_cleanup(move || handle.abort());
    spawn_local(async move { _ = task.await });
}

/// Lets event handlers start tasks that end with the component that made it.
#[derive(Clone, Copy)]
pub struct Tasks(StoredValue<()>);

impl Tasks {
    pub fn new() -> Self {
        Self(StoredValue::new(()))
    }

    pub fn spawn(self, task: impl Future<Output = ()> + 'static) {
        let mut task = Box::pin(task);
        spawn_local(std::future::poll_fn(move |context| match self.0.is_disposed() {
            true => std::task::Poll::Ready(()),
            false => task.as_mut().poll(context),
        }));
    }
}
