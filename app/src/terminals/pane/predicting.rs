//! Showing keys before their echo. `model::prediction` decides what may be shown.

use std::time::Duration;

use leptos::prelude::*;
use model::prediction::{Key, Predictor, Setting};

use super::Pane;
use crate::net::Link;
use crate::ui::task::{now, sleep};

/// While keys await their echo.
const TICK: Duration = Duration::from_millis(40);

#[derive(Clone, Copy, Default)]
pub struct Predicting {
    predictor: StoredValue<Predictor>,
    is_ticking: StoredValue<bool>,
}

impl Pane {
    fn prediction_setting(self) -> Setting {
        self.page.preferences.read_untracked().prediction
    }

    fn predict(self, change: impl FnOnce(&mut Predictor)) {
        let mut predictor = self.predicting.predictor.write_value();
        change(&mut predictor);
        let overlay = predictor.overlay(self.prediction_setting(), now());
        self.emulator().show_guess(overlay);
    }

    /// For a connection that has had its first frame. On any but the first, keys may have been lost.
    pub(super) fn start_predicting(self, link: &Link, hello_sent: f64, is_first: bool) {
        self.predict(|predictor| {
            *predictor = Predictor::default();
            predictor.note_answer(hello_sent, now());
            if !is_first {
                predictor.interrupt();
            }
        });
        let predictor = self.predicting.predictor;
        link.on_pong(move |sent| {
            _ = predictor.try_update_value(|predictor| predictor.note_answer(sent, now()))
        });
    }

    pub(super) fn interrupt_prediction(self) {
        self.predict(Predictor::interrupt);
    }

    /// For a resize, after which they would be drawn in the wrong place.
    pub(super) fn abandon_guesses(self) {
        if self.predicting.predictor.read_value().is_waiting() {
            self.interrupt_prediction();
        }
    }

    /// For input that has been sent.
    pub(super) fn predict_echo(self, bytes: &[u8]) {
        let has_agent = self
            .info
            .read_untracked()
            .as_ref()
            .is_some_and(|info| info.agent_active);
        if self.prediction_setting() == Setting::Never || has_agent {
            return self.interrupt_prediction();
        }
        let line = self.emulator().cursor_line();
        self.predict(|predictor| {
            for key in Key::all_in(bytes) {
                predictor.typed(key, &line, now());
            }
        });
        if !std::mem::replace(&mut self.predicting.is_ticking.write_value(), true) {
            self.tasks.spawn(async move {
                while self.predicting.predictor.read_value().is_waiting() {
                    sleep(TICK).await;
                    self.predict(|predictor| predictor.tick(now()));
                }
                self.predicting.is_ticking.set_value(false);
            });
        }
    }

    /// For output that has been parsed. The overlay changes in the frame that draws it.
    pub(super) fn check_guesses(self) {
        let emulator = self.emulator();
        if self.predicting.predictor.read_value().is_waiting() && !emulator.modes().holds_drawing()
        {
            self.predict(|predictor| predictor.output(&emulator.cursor_line(), now()));
        }
    }
}
