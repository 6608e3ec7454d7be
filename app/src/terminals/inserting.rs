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
const WOULD_RUN: &str = "Nothing was inserted: this program would run each line at once. Use Copy.";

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
                // After a look that finds it, its first frame is parsed, which sets its modes.
                let was_connected = connected().is_some();
                sleep(BETWEEN_LOOKS).await;
                match connected().filter(|_| was_connected) {
                    Some(pane)
                        if text.contains('\n') && !pane.emulator().modes().bracketed_paste() =>
                    {
                        return toasts.warn(WOULD_RUN);
                    }
                    Some(pane) => {
                        pane.paste(&text).await;
                        return;
                    }
                    None => {}
                }
            }
            toasts.warn("Nothing was inserted: the terminal is not connected.");
        });
    }
}
