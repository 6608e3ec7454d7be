//! Keeping keys for a terminal that is opening, and saying so when they go nowhere.

use std::time::Duration;

use leptos::ev;
use leptos::prelude::*;
use model::keyboard::{Dropped, HOLD_MS, HeldKeys, Opening};
use protocol::{Inspection, TerminalId};

use crate::ui::Toasts;
use crate::ui::task::now;

pub const HOLD: Duration = Duration::from_millis(HOLD_MS as u64 + 1);
const NOT_SENT: &str = "What you typed for the new terminal was not sent.";

#[derive(Clone, Copy)]
pub struct Keyboard {
    state: StoredValue<model::keyboard::Keyboard>,
    pub is_awaiting: RwSignal<bool>,
    toasts: Toasts,
}

impl Keyboard {
    pub fn new(toasts: Toasts) -> Self {
        let keyboard = Self {
            state: StoredValue::default(),
            is_awaiting: RwSignal::new(false),
            toasts,
        };
        // Someone who writes in a chat or a form has turned away from any terminal that is opening.
        window_event_listener(ev::beforeinput, move |event| {
            if matches!(
                event_target::<web_sys::Element>(&event).closest(".xterm, .compose"),
                Ok(None)
            ) {
                keyboard.stop_waiting();
            }
        });
        keyboard
    }

    fn change<T>(self, change: impl FnOnce(&mut model::keyboard::Keyboard) -> T) -> T {
        let result = change(&mut self.state.write_value());
        let is_awaiting = self.state.read_value().is_awaiting();
        self.is_awaiting
            .maybe_update(|was| std::mem::replace(was, is_awaiting) != is_awaiting);
        result
    }

    fn report(self, outcome: Result<(), Dropped>) -> bool {
        outcome
            .inspect_err(|Dropped| self.toasts.warn(NOT_SENT))
            .is_ok()
    }

    pub fn await_new(self) -> Opening {
        self.stop_waiting();
        self.change(|state| state.await_new())
    }

    /// Returns whether the terminal may take the focus.
    pub fn note_created(self, opening: Opening, id: &TerminalId) -> bool {
        self.change(|state| state.note_created(opening, id))
    }

    pub fn give_up_on(self, opening: Opening) {
        if self.state.read_value().awaits(opening) {
            self.stop_waiting();
        }
    }

    /// The person has pressed on a terminal, or picked it.
    pub fn note_choice(self, id: &TerminalId) {
        if !self.state.read_value().is_for(id) {
            self.stop_waiting();
        }
    }

    fn stop_waiting(self) {
        self.report(self.change(|state| state.stop_waiting()));
    }

    pub fn hand_over(self, id: &TerminalId) -> Option<HeldKeys> {
        self.change(|state| state.hand_over(id))
    }

    /// `None` if the keys are for the pane that they were typed in. Otherwise, whether they are kept.
    pub fn divert(self, bytes: &[u8]) -> Option<bool> {
        self.state.write_value().note_keys(bytes, now());
        let held = self.change(|state| Some(state.held()?.hold(bytes, now())))?;
        let expire = move || {
            _ = self
                .change(|state| Some(state.held()?.expire(now())))
                .map(|outcome| self.report(outcome))
        };
        set_timeout(expire, HOLD);
        Some(self.report(held))
    }

    /// A question that comes after the person has gone on typing would eat their keys.
    pub fn has_typed_since(self, time: f64) -> bool {
        self.state.read_value().has_typed_since(time)
    }

    pub fn is_mid_line(self) -> bool {
        self.state.read_value().is_mid_line()
    }

    pub fn is_in_use(self, focused: Option<&Inspection>) -> bool {
        self.state.read_value().is_in_use(focused, now())
    }
}
