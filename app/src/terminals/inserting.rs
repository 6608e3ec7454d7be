//! Putting a piece of code on the active terminal's line, for the person to run.

use std::time::Duration;

use leptos::prelude::*;
use leptos::task::spawn_local;
use model::text::insertable;

use super::Terminals;
use crate::ui::task::sleep;

/// A pane whose window was closed has yet to connect.
const LOOKS: usize = 100;
const BETWEEN_LOOKS: Duration = Duration::from_millis(50);

impl Terminals {
    /// It never presses Enter.
    pub fn insert(self, code: &str) {
        let toasts = self.page.toasts;
        let Some(id) = self.active_id.get_untracked() else {
            return toasts.warn("There is no terminal to insert it in. Open one first.");
        };
        let text = insertable(code);
        self.open(&id);
        spawn_local(async move {
            let connected = || {
                let pane = untrack(|| self.active())?;
                (pane.id() == id && pane.connection.link().is_some()).then_some(pane)
            };
            for _ in 0..LOOKS {
                match connected() {
                    Some(pane) => return pane.insert_and_focus(text),
                    None => sleep(BETWEEN_LOOKS).await,
                }
            }
            toasts.warn("Nothing was inserted: the terminal is not connected.");
        });
    }
}
