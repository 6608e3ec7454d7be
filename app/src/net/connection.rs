//! Keeps a socket connected for as long as a component lives.

use std::rc::Rc;
use std::time::Duration;

use futures::channel::mpsc::{Receiver, channel};
use futures::{FutureExt, StreamExt, select_biased};
use leptos::prelude::*;
use model::connection::{Nudge, Response, Retries, State};
use protocol::ClientMessage;
use protocol::limits::HANDSHAKE;

use super::link::{Link, Request};
use crate::ui::task::{now, sleep, spawn_owned};

/// What follows the end of an attempt.
#[derive(PartialEq, Eq)]
pub enum Outcome {
    Retry,
    /// The server is restarting, which is no failure to back off from.
    RetrySoon,
    Stop,
}

pub struct Connection<Sent = ClientMessage> {
    pub state: RwSignal<State>,
    link: StoredValue<Option<Rc<Link<Sent>>>, LocalStorage>,
}

impl<Sent> Clone for Connection<Sent> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<Sent> Copy for Connection<Sent> {}

impl<Sent: Request> Connection<Sent> {
    pub fn new() -> Self {
        Self {
            state: RwSignal::new(State::Connecting),
            link: StoredValue::new_local(None),
        }
    }

    /// The socket, once its handshake is done.
    pub fn link(self) -> Option<Rc<Link<Sent>>> {
        self.link
            .try_get_value()
            .flatten()
            .filter(|link| link.is_open())
    }

    /// Dropped while disconnected.
    pub fn send(self, message: &Sent) {
        self.link().iter().for_each(|link| link.send(message));
    }

    /// An attempt calls this when its handshake is done.
    pub fn establish(self, link: &Rc<Link<Sent>>) {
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
            let mut retries = Retries::default();
            loop {
                let started = now();
                let (outcome, was_woken) = select_biased! {
                    outcome = attempt().fuse() => (outcome, false),
                    nudge = self.give_up(&mut wakes).fuse() => (Outcome::Retry, nudge == Nudge::Wake),
                };
                let was_connected = self.link.write_value().take().is_some();
                if outcome == Outcome::Stop {
                    return self.state.set(State::Stopped);
                }
                self.state.set(State::Reconnecting);

                let lasted = was_connected.then(|| now() - started);
                let delay = match outcome {
                    Outcome::RetrySoon => retries.after_restart(js_sys::Math::random()),
                    _ => retries.after_attempt(lasted, js_sys::Math::random()),
                };
                if !was_woken {
                    select_biased! {
                        _ = wakes.next() => retries = Retries::default(),
                        () = sleep(Duration::from_millis(delay as u64)).fuse() => {}
                    }
                }
            }
        });
    }

    /// Returns when an attempt that has not connected should be dropped.
    async fn give_up(self, wakes: &mut Receiver<()>) -> Nudge {
        let mut deadline = Box::pin(sleep(HANDSHAKE).fuse());
        loop {
            let nudge = select_biased! {
                () = deadline => Nudge::HandshakeOverdue,
                _ = wakes.next() => Nudge::Wake,
                complete => return Nudge::HandshakeOverdue,
            };
            match self.state.get_untracked().respond_to(nudge) {
                Response::CarryOn => {}
                Response::Probe => self.link().iter().for_each(|link| link.probe()),
                Response::GiveUp => return nudge,
            }
        }
    }
}
