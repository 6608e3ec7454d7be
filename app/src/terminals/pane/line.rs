//! Sending a whole line from the Compose box, as if it were typed.

use std::time::Duration;

use leptos::prelude::*;
use model::compose::is_typed;
use protocol::keys::{Key, Modifiers};

use super::Pane;

const ENTER: Key = Key::Text("\r");
/// Agents' prompts take a burst of keys for a paste, and an Enter inside it for a line break.
const BEFORE_ENTER: Duration = Duration::from_millis(150);

#[derive(Clone, Copy, Default)]
pub struct SentLine {
    /// While it is the last thing that was sent, unless it was a secret.
    text: StoredValue<Option<String>>,
    owes_enter: StoredValue<bool>,
}

impl Pane {
    /// Types the text, and `then` a key. Returns false if the text has not gone.
    pub async fn send_line(self, text: &str, is_secret: bool, then: Option<Key>) -> bool {
        if self.connection.link().is_none() {
            self.page
                .toasts
                .warn("The terminal is disconnected. Your text is still in the box.");
            return false;
        }
        let mut rest = text.trim_end_matches(['\r', '\n']);
        let is_modified = self.terminals.touch.modifiers.get_untracked() != Modifiers::default();
        if let Some(first) = rest.chars().next().filter(|_| is_modified) {
            rest = &rest[first.len_utf8()..];
            let is_sent = self.press(Key::Character(first));
            // Ctrl+X is a whole command.
            if !is_sent || rest.is_empty() {
                return is_sent;
            }
        }
        self.emulator().scroll_to_end();
        let is_sent = match is_typed(rest) {
            true => rest.is_empty() || self.send(rest.as_bytes()),
            false => !untrack(|| self.is_watching()) && self.paste(rest).await,
        };
        if !is_sent {
            return false;
        }
        let may_take_for_paste =
            self.emulator().modes().bracketed_paste() && !untrack(|| self.is_at_prompt());
        if then == Some(ENTER) && !rest.is_empty() && may_take_for_paste {
            self.sent_line.owes_enter.set_value(true);
            set_timeout(move || self.send_owed_enter(), BEFORE_ENTER);
        } else if let Some(key) = then {
            self.press(key);
        }
        self.sent_line
            .text
            .set_value((!is_secret).then(|| text.into()));
        true
    }

    /// Before any other key, which must not overtake the line's Enter.
    pub(super) fn finish_line(self) {
        self.send_owed_enter();
        self.sent_line.text.set_value(None);
    }

    fn send_owed_enter(self) {
        if self.sent_line.owes_enter.try_update_value(std::mem::take) == Some(true) {
            self.send_here(b"\r");
        }
    }

    /// The last keys may not have arrived. If they were a line, it goes back in the box.
    pub(super) fn give_back_line(self) {
        if let Some(text) = self.sent_line.text.write_value().take() {
            self.terminals.touch.give_back(&self.id(), text);
        }
    }
}
