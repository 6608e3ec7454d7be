//! A Team Terminal's voice room: a WebRTC mesh, signalled over the terminal's socket.

mod calls;
mod controls;
mod mesh;
mod microphone;
mod peer;

use std::collections::HashSet;
use std::time::Duration;

use leptos::ev;
use leptos::prelude::*;
use model::notices::Topic;
use protocol::{ClientMessage, ServerMessage, TerminalInfo, VoiceDevice, VoiceId};

use crate::context::PageContext;
use crate::net::{Connection, State};
use crate::ui::Warnings;
use crate::ui::task::{sleep, spawn_owned};
pub use calls::{Calls, OpenMicrophone};
pub use controls::{VoiceBar, VoiceControls};
use mesh::Mesh;
use microphone::Microphone;

const LEVEL_INTERVAL: Duration = Duration::from_millis(200);
/// From 0 to 1. Room noise stays below it.
const SPEAKING_LEVEL: f64 = 0.02;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Mode {
    Muted,
    OpenMic,
    PushToTalk,
}

#[derive(Clone, Copy)]
pub struct Voice {
    connection: Connection,
    warnings: Warnings,
    calls: Calls,
    title: Memo<String>,
    is_running: Memo<bool>,
    /// The person means to be in the room, whether or not the socket is up.
    is_intended: RwSignal<bool>,
    mode: RwSignal<Mode>,
    is_talk_held: RwSignal<bool>,
    /// Set while signalling is ready.
    own_id: RwSignal<Option<VoiceId>>,
    roster: RwSignal<Vec<VoiceDevice>>,
    speaking: RwSignal<HashSet<VoiceId>>,
    /// The browser wants a gesture before it plays sound.
    is_sound_blocked: RwSignal<bool>,
    microphone: RwSignal<Option<Microphone>, LocalStorage>,
    mesh: StoredValue<Mesh, LocalStorage>,
    /// Notified to join afresh, under a new id.
    rejoin: Trigger,
    /// The microphone was not allowed when the room was last joined.
    joined_unallowed: StoredValue<bool>,
}

impl Voice {
    pub fn new(
        connection: Connection,
        warnings: Warnings,
        info: Memo<Option<TerminalInfo>>,
    ) -> Self {
        let voice = Self {
            connection,
            warnings,
            calls: expect_context(),
            title: Memo::new(move |_| info.get().map(|info| info.title).unwrap_or_default()),
            is_running: Memo::new(move |_| {
                info.read()
                    .as_ref()
                    .is_some_and(|info| info.exit_code.is_none())
            }),
            is_intended: RwSignal::new(false),
            mode: RwSignal::new(Mode::Muted),
            is_talk_held: RwSignal::new(false),
            own_id: RwSignal::new(None),
            roster: RwSignal::default(),
            speaking: RwSignal::default(),
            is_sound_blocked: RwSignal::new(false),
            microphone: RwSignal::new_local(None),
            mesh: StoredValue::new_local(Mesh::default()),
            rejoin: Trigger::new(),
            joined_unallowed: StoredValue::new(false),
        };
        voice.stay_in_room();
        voice.run_microphone();
        on_cleanup(move || voice.calls.forget(voice));
        voice
    }

    fn title(self) -> String {
        self.title.get()
    }

    fn join(self) {
        self.calls.enter(self);
        self.warnings.dismiss(Topic::Refusal);
        self.is_intended.set(true);
        if !window().is_secure_context() {
            self.warnings.raise(Topic::Microphone, microphone::INSECURE);
        }
    }

    fn leave(self) {
        self.connection.send(&ClientMessage::VoiceLeave);
        self.is_intended.set(false);
        self.calls.forget(self);
        [Topic::Microphone, Topic::Call]
            .into_iter()
            .for_each(|topic| self.warnings.dismiss(topic));
        self.mode.set(Mode::Muted);
    }

    pub fn handle(self, message: ServerMessage) {
        let is_intended = self.is_intended.get_untracked();
        match message {
            ServerMessage::VoiceJoined { id, relay } if is_intended => {
                self.mesh.write_value().set_relay(relay);
                self.own_id.set(Some(id));
            }
            ServerMessage::VoiceRefused => self.leave(),
            ServerMessage::VoiceRoom { devices } => {
                if let Some(own_id) = self.own_id.get_untracked() {
                    self.mesh.write_value().follow(self, own_id, &devices);
                }
                self.roster.set(devices);
            }
            ServerMessage::VoiceSignal { from, signal } => {
                self.mesh.read_value().deliver(from, signal)
            }
            _ => {}
        }
    }

    /// Joins, and joins afresh after each reconnect.
    fn stay_in_room(self) {
        Effect::new(move || {
            let is_over = !self.is_running.get() || self.connection.state.get() == State::Stopped;
            if is_over && self.is_intended.get() {
                self.leave();
            }
        });
        let is_connected = Memo::new(move |_| self.connection.state.get() == State::Connected);
        Effect::new(move || {
            self.rejoin.track();
            self.own_id.set(None);
            self.mesh.set_value(Mesh::default());
            self.is_sound_blocked.set(false);
            if !is_connected.get() {
                self.roster.write().clear();
            } else if self.is_intended.get() {
                self.connection.send(&ClientMessage::VoiceJoin);
                spawn_owned(self.watch_levels());
                spawn_owned(async move {
                    let is_allowed = Microphone::is_allowed().await;
                    self.joined_unallowed.set_value(!is_allowed);
                });
            }
        });
    }

    async fn watch_levels(self) {
        loop {
            sleep(LEVEL_INTERVAL).await;
            let own = self.own_id.get_untracked().zip(
                self.microphone
                    .read_untracked()
                    .as_ref()
                    .map(Microphone::level),
            );
            let levels = self.mesh.read_value().levels().into_iter().chain(own);
            let speaking: HashSet<_> = levels
                .filter(|(_, level)| *level > SPEAKING_LEVEL)
                .map(|(id, _)| id)
                .collect();
            if speaking != *self.speaking.read_untracked() {
                self.speaking.set(speaking);
            }
        }
    }

    fn run_microphone(self) {
        let is_needed = Memo::new(move |_| self.mode.get() != Mode::Muted);
        Effect::new(move || {
            self.microphone.set(None);
            if is_needed.get() {
                spawn_owned(async move {
                    match Microphone::open(move || {
                        self.lose_microphone("The microphone was disconnected.")
                    })
                    .await
                    {
                        Ok(microphone) => {
                            self.warnings.dismiss(Topic::Microphone);
                            self.microphone.set(Some(microphone));
                            // A browser gives a connection its real addresses only if the microphone
                            // was allowed when that was made. A new id has both ends make theirs anew.
                            if self.joined_unallowed.get_value()
                                && self.mesh.read_value().has_unconnected()
                            {
                                self.rejoin.notify();
                            }
                        }
                        Err(problem) => self.lose_microphone(problem),
                    }
                });
            }
        });
        Effect::new(move || {
            let microphone = self.microphone.read();
            let is_ready = self.own_id.read().is_some();
            let is_open = self.mode.get() == Mode::OpenMic
                || self.mode.get() == Mode::PushToTalk && self.is_talk_held.get();
            let track = microphone.as_ref().map(Microphone::track);
            track
                .iter()
                .for_each(|track| track.set_enabled(is_open && is_ready));
            self.mesh.write_value().set_track(track.cloned());
            if is_ready {
                self.connection.send(&ClientMessage::VoiceMute {
                    muted: !is_open || track.is_none(),
                });
            }
        });

        // The release of a button may never be seen once the page has lost the focus.
        let is_hidden = expect_context::<PageContext>().device.is_hidden;
        let blur = window_event_listener(ev::blur, move |_| self.is_talk_held.set(false));
        on_cleanup(move || blur.remove());
        Effect::watch(
            move || (is_hidden.get(), self.mode.get()),
            move |_, _, _| self.is_talk_held.set(false),
            false,
        );
    }

    fn lose_microphone(self, problem: &str) {
        self.warnings.raise(Topic::Microphone, problem);
        self.mode.try_set(Mode::Muted);
    }
}
