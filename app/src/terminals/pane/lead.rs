//! Whose size the terminal has. A private one follows its owner from device to device. In a Team
//! Terminal the lead passes only when someone asks for it or leaves, and a reload is not leaving.

use leptos::ev;
use leptos::prelude::*;
use protocol::{ClientMessage, GridSize, TerminalId};
use serde::{Deserialize, Serialize};

use super::Pane;
use crate::context::Slot;
use crate::net::{State, new_request_id};
use crate::ui::task::{next_frame, spawn_owned};

/// A page that is back within this time was reloading.
const RELOAD_MS: f64 = 30_000.0;

/// What a leader leaves for the page that follows it in the same browser tab.
#[derive(Serialize, Deserialize)]
struct Seat {
    client_id: String,
    left_at: f64,
}

fn kept_seat(id: &TerminalId) -> Slot<Seat> {
    Slot::for_this_tab(&format!("seat.{id}"))
}

/// Whether the page before this one, in the same browser tab, had the lead.
pub fn was_led_here(id: &TerminalId) -> bool {
    kept_seat(id).read().is_some()
}

#[derive(Clone, Copy)]
pub struct Lead {
    pub client_id: StoredValue<String>,
    is_held: RwSignal<bool>,
    /// It has been asked for, or will be once the pane connects.
    is_wanted: RwSignal<bool>,
}

impl Lead {
    pub fn resume(id: &TerminalId, is_embedded: bool) -> Self {
        let seat = (!is_embedded).then(|| kept_seat(id).take()).flatten();
        let seat = seat.filter(|seat| js_sys::Date::now() - seat.left_at < RELOAD_MS);
        Self {
            is_held: RwSignal::new(false),
            is_wanted: RwSignal::new(seat.is_some()),
            client_id: StoredValue::new(seat.map_or_else(new_request_id, |seat| seat.client_id)),
        }
    }

    /// Or about to be, so that the text does not shrink for a round trip.
    pub fn is_own(self) -> bool {
        self.is_held.get() || self.is_wanted.get()
    }

    /// Passes the lead from one pane to the next that takes its place.
    pub fn hand_on(self, was_held: StoredValue<bool>) {
        if was_held.get_value() {
            self.is_wanted.set(true);
        }
        Effect::new(move || was_held.set_value(self.is_own()));
    }

    /// From the start of a connection, before which nothing could be asked.
    pub fn note_ready(self, is_held: bool) {
        self.is_held.set(is_held);
    }

    pub fn note_change(self, is_held: bool) {
        self.is_held.set(is_held);
        self.is_wanted.set(false);
    }
}

impl Pane {
    pub(super) fn follow_person(self) {
        let foreground = self.page.foreground;
        let lead = self.lead;
        Effect::new(move |ran_before: Option<()>| {
            foreground.came.track();
            // The Terminal app may be showing the same terminal, so a chat's pane asks only as it opens.
            let may_ask = self.room.is_none() && !(self.is_embedded && ran_before.is_some());
            if may_ask && self.is_in_view.get() && foreground.is_attended() {
                lead.is_wanted.set(!lead.is_held.get_untracked());
                spawn_owned(async move {
                    next_frame().await;
                    self.take_layout();
                });
            }
        });
        Effect::new(move || {
            let state = self.connection.state.get();
            untrack(|| self.renew_lead(state));
        });
        if self.is_embedded {
            return;
        }
        let leaving = window_event_listener(ev::pagehide, move |_| {
            if lead.is_held.get_untracked() {
                let seat = Seat {
                    client_id: lead.client_id.get_value(),
                    left_at: js_sys::Date::now(),
                };
                kept_seat(&self.id()).write(&seat);
                self.connection.send(&ClientMessage::KeepSeat);
            }
        });
        let returning =
            window_event_listener(ev::pageshow, move |_| _ = kept_seat(&self.id()).take());
        on_cleanup(move || {
            [leaving, returning]
                .into_iter()
                .for_each(WindowListenerHandle::remove)
        });
    }

    fn renew_lead(self, state: State) {
        let Lead {
            is_held, is_wanted, ..
        } = self.lead;
        match state {
            State::Reconnecting if self.room.is_none() && is_held.get() => is_wanted.set(true),
            State::Connected => {
                let may_ask = match self.room {
                    Some(_) => !self.is_watching(),
                    None => self.is_in_view.get() && self.page.foreground.is_attended(),
                };
                is_wanted.set(is_wanted.get() && may_ask && !is_held.get());
                if is_wanted.get() {
                    self.take_layout();
                }
            }
            _ => {}
        }
    }

    /// The person has pressed on the pane, or typed in it.
    pub(super) fn note_use(self) {
        if self.room.is_none()
            && !self.lead.is_held.get_untracked()
            && self.is_in_view.get_untracked()
        {
            self.lead.is_wanted.set(true);
            self.take_layout();
        }
    }

    pub(super) fn take_layout(self) {
        self.measure_now();
        self.connection
            .send(&ClientMessage::Resize(self.own_grid.get_untracked()));
        self.connection.send(&ClientMessage::Lead);
    }

    /// The lead falls to a private terminal's background page when all others have gone. That page
    /// asks for the size that there is, so that nothing changes.
    fn is_in_background(self) -> bool {
        self.room.is_none() && !self.is_in_view.get()
    }

    /// `None` if there is nothing to ask for.
    pub(super) fn size_to_ask(self) -> Option<GridSize> {
        match self.is_in_background() {
            true => (!self.lead.is_held.get()).then(|| self.grid.get()),
            false => Some(self.own_grid.get()),
        }
    }

    pub(super) fn size_for_hello(self) -> GridSize {
        match self.info.get().filter(|_| self.is_in_background()) {
            Some(info) => GridSize::clamped(info.cols.into(), info.rows.into()),
            None => self.own_grid.get(),
        }
    }
}
