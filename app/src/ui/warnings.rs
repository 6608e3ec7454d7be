//! A pane's warnings, each up until it is dismissed or its cause ends.

use std::time::Duration;

use leptos::prelude::*;
use model::notices::{Notices, Topic};

/// A warning about something that has happened stays this long after all is well again.
const TIME_TO_READ: Duration = Duration::from_secs(3);

#[derive(Clone, Copy)]
pub struct Warnings(RwSignal<Notices>);

impl Warnings {
    pub fn new() -> Self {
        Self(RwSignal::default())
    }

    pub fn shown(self) -> Vec<(Topic, String)> {
        self.0
            .read()
            .shown()
            .map(|notice| (notice.topic, notice.text.clone()))
            .collect()
    }

    pub fn raise(self, topic: Topic, text: impl Into<String>) {
        self.0
            .try_update(|notices| notices.raise(topic, text.into()));
    }

    pub fn dismiss(self, topic: Topic) {
        self.0.try_update(|notices| notices.dismiss(topic));
    }

    /// Names the warning that is up, so that whoever raised it can take down that one and no later.
    pub fn serial(self, topic: Topic) -> Option<u32> {
        self.0
            .try_with_untracked(|notices| Some(notices.get(topic)?.serial))?
    }

    pub fn withdraw(self, serial: u32) {
        self.0.try_update(|notices| notices.withdraw(serial));
    }

    pub fn dismiss_soon(self, topic: Topic) {
        if let Some(serial) = self.serial(topic) {
            set_timeout(move || self.withdraw(serial), TIME_TO_READ);
        }
    }
}
