//! Whether this page is the one that the person is using.

use leptos::ev;
use leptos::prelude::*;
use leptos_use_event_listener::{
    UseEventListenerOptions, use_event_listener, use_event_listener_with_options,
};

use crate::ui::task::now;

/// Long enough for what a press or a load set off to arrive over a slow link.
const ATTENDED_MS: f64 = 15_000.0;

#[derive(Clone, Copy)]
pub struct Foreground {
    /// Fires when the page is brought to the front.
    pub came: Trigger,
    last_used: StoredValue<f64>,
}

impl Foreground {
    /// `is_unasked` if the page loaded itself.
    pub(super) fn watch(is_unasked: bool) -> Self {
        let came = Trigger::new();
        let last_used = StoredValue::new(if is_unasked { f64::MIN } else { now() });
        let come = move || {
            if !document().hidden() {
                last_used.set_value(now());
                came.notify();
            }
        };
        window_event_listener(ev::focus, move |_| come());
        let _ = use_event_listener(document(), ev::visibilitychange, move |_| come());
        // Captured, since a terminal keeps its keys to itself.
        let first = UseEventListenerOptions::default().capture(true);
        let _ = use_event_listener_with_options(
            window(),
            ev::keydown,
            move |_| last_used.set_value(now()),
            first,
        );
        let _ = use_event_listener_with_options(
            window(),
            ev::pointerdown,
            move |_| last_used.set_value(now()),
            first,
        );
        Self { came, last_used }
    }

    /// The page has just been opened, brought forward or used. One that was left open has not.
    pub fn is_attended(self) -> bool {
        now() - self.last_used.get_value() < ATTENDED_MS
    }
}
