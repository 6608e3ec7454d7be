//! Telling the server what is in sight, and when someone is there to see it.

use std::time::Duration;

use leptos::ev;
use leptos::prelude::*;
use leptos_use_event_listener::use_event_listener;
use protocol::PageRequest;
use wasm_bindgen::JsCast;

use crate::context::PageContext;
use crate::ui::js::{listener, object};
use crate::ui::task::now;

/// A sign of life counts for this long, so that it also covers what the key itself caused.
const AFTERGLOW: Duration = Duration::from_secs(2);
/// As long as the server believes a report.
const PRESENCE_MS: f64 = 60_000.0;
const SIGNS_OF_LIFE: [&str; 4] = ["keydown", "pointerdown", "pointermove", "wheel"];

#[derive(Clone, Copy)]
struct Presence {
    page: PageContext,
    last_sign: StoredValue<f64>,
    is_aglow: StoredValue<bool>,
    /// The last sign came with no socket to report it on. Opening the page is the first.
    is_unreported: StoredValue<bool>,
}

pub fn report(page: PageContext) {
    let presence = Presence {
        page,
        last_sign: StoredValue::new(now()),
        is_aglow: StoredValue::new(false),
        is_unreported: StoredValue::new(true),
    };
    // Captured, since a terminal keeps its keys to itself.
    let options = object(serde_json::json!({ "capture": true, "passive": true }));
    for name in SIGNS_OF_LIFE {
        let _ = window().add_event_listener_with_callback_and_add_event_listener_options(
            name,
            &listener(move |_| presence.note_sign()),
            options.unchecked_ref(),
        );
    }
    let _ = use_event_listener(document(), ev::visibilitychange, move |_| {
        if !document().hidden() {
            presence.note_sign();
        }
    });
    Effect::new(move || {
        page.sight.subjects.track();
        if !page.feed.is_current.get() || now() - presence.last_sign.get_value() >= PRESENCE_MS {
            return;
        }
        if presence.is_unreported.get_value() {
            presence.note_sign();
        }
        presence.send();
    });
}

impl Presence {
    fn note_sign(self) {
        self.last_sign.set_value(now());
        self.is_unreported
            .set_value(!self.page.feed.is_current.get_untracked());
        if !self.is_aglow.get_value() {
            self.is_aglow.set_value(true);
            self.send();
            self.follow_up();
        }
    }

    /// Reports again and again, until one report has come a whole afterglow after the last sign.
    fn follow_up(self) {
        let sign = self.last_sign.get_value();
        let report = move || {
            self.send();
            match self.last_sign.get_value() == sign {
                true => self.is_aglow.set_value(false),
                false => self.follow_up(),
            }
        };
        set_timeout(report, AFTERGLOW);
    }

    fn send(self) {
        let subjects = self.page.sight.subjects.get_untracked();
        self.page.feed.connection.send(&PageRequest::Looking {
            subjects,
            seen: self.is_aglow.get_value(),
            at: Some(now()),
        });
    }
}
