//! Keeps a socket connected for as long as a component lives.

use std::rc::Rc;
use std::time::Duration;

use futures::channel::mpsc::{Receiver, channel};
use futures::{FutureExt, StreamExt, select_biased};
use leptos::prelude::*;
use model::backoff;
use protocol::ClientMessage;
use protocol::limits::HANDSHAKE;

use super::Link;
use crate::ui::task::{now, sleep, spawn_owned};

/// A connection that lasts this long starts the backoff afresh.
const STABLE_MS: f64 = 5_000.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum State {
    /// The first attempt.
    Connecting,
    Connected,
    Reconnecting,
    /// For good.
    Stopped,
}

/// What follows the end of an attempt.
#[derive(PartialEq, Eq)]
pub enum Outcome {
    Retry,
    Stop,
}

#[derive(Clone, Copy)]
pub struct Connection {
    pub state: RwSignal<State>,
    link: StoredValue<Option<Rc<Link>>, LocalStorage>,
}

impl Connection {
    pub fn new() -> Self {
        Self { state: RwSignal::new(State::Connecting), link: StoredValue::new_local(None) }
    }

    /// The socket, once its handshake is done.
    pub fn link(self) -> Option<Rc<Link>> {
        self.link.try_get_value().flatten().filter(|link| link.is_open())
    }

    /// Dropped while disconnected.
    pub fn send(self, message: &ClientMessage) {
        self.link().iter().for_each(|link| link.send(message));
    }

    /// An attempt calls this when its handshake is done.
    pub fn establish(self, link: &Rc<Link>) {
        self.link.set_value(Some(link.clone()));
        self.state.set(State::Connected);
    }

    /// Repeats `attempt` until it says to stop. `wake` cuts a wait short, or tests a live socket.
    pub fn maintain(self, wake: Trigger, attempt: impl AsyncFn() -> Outcome + 'static) {
        let (mut waker, mut wakes) = channel(0);
        Effect::new(move |ran_before: Option<()>| {
            wake.track();
            if ran_before.is_some() {
                let _ = waker.try_send(());
            }
        });
        spawn_owned(async move {
            let mut failures = 0;
            loop {
                let started = now();
                let (outcome, was_woken) = select_biased! {
                    outcome = attempt().fuse() => (outcome, false),
                    was_woken = self.give_up(&mut wakes).fuse() => (Outcome::Retry, was_woken),
                };
                let was_connected = self.link.write_value().take().is_some();
                if outcome == Outcome::Stop {
                    return self.state.set(State::Stopped);
                }
                self.state.set(State::Reconnecting);
                failures =
                    if was_connected && now() - started > STABLE_MS { 0 } else { failures + 1 };
                if !was_woken {
                    let delay = backoff::delay_ms(failures, js_sys::Math::random());
                    select_biased! {
                        _ = wakes.next() => failures = 0,
                        () = sleep(Duration::from_millis(delay as u64)).fuse() => {}
                    }
                }
            }
        });
    }

    /// Returns when an attempt that has not connected should be dropped: true if for a wake.
    async fn give_up(self, wakes: &mut Receiver<()>) -> bool {
        let mut deadline = Box::pin(sleep(HANDSHAKE).fuse());
        loop {
            let was_woken = select_biased! {
                () = deadline => false,
                _ = wakes.next() => true,
                complete => return false,
            };
            match self.state.get_untracked() {
                State::Connected => self.link().iter().for_each(|link| link.probe()),
                State::Connecting if was_woken => {}
                _ => return was_woken,
            }
        }
    }
}
