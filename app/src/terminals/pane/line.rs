//! Sending a whole line from the Compose box, as if it were typed.

use std::time::Duration;

use leptos::prelude::*;
use model::compose::is_typed;
use protocol::keys::{Key, Modifiers};

use super::Pane;
use crate::net::State;

const ENTER: Key = Key::Text("\r");
/// Agents' prompts take a burst of keys for a paste, and an Enter inside it for a line break.
const BEFORE_ENTER: Duration = Duration::from_millis(150);

const MOST_UNCONFIRMED: usize = 16;

#[derive(Clone, Copy, Default)]
pub struct SentLine {
    /// Those that may not have arrived, while no other key has followed them. Never a secret.
    unconfirmed: StoredValue<Vec<String>>,
    owes_enter: StoredValue<bool>,
}

impl Pane {
    /// Types the text, and `then` a key. Returns false if the text has not gone.
    pub async fn send_line(self, text: &str, is_secret: bool, then: Option<Key>) -> bool {
        // Without the event socket, nothing says that a password is still being asked for.
        if self.connection.link().is_none()
            && self.connection.state.get_untracked() != State::Connecting
            || is_secret && !self.page.feed.is_current.get_untracked()
        {
            self.page
                .toasts
                .warn("The terminal is disconnected. Your text is still in the box.");
            return false;
        }
        let line = text.trim_end_matches(['\r', '\n']);
        let is_modified = self.terminals.touch.modifiers.get_untracked() != Modifiers::default();
        // Ctrl+X is a whole command. After a longer line, the modifier is for the key that follows.
        if let Some(character) = line.parse().ok().filter(|_| is_modified) {
            return self.press(Key::Character(character));
        }
        self.emulator().scroll_to_end();
        self.forget_confirmed_line();
        let mut unconfirmed = self.sent_line.unconfirmed.get_value();
        let is_sent = match is_typed(line) {
            true => line.is_empty() || self.send(line.as_bytes()),
            false => {
                !untrack(|| self.is_watching())
                    && self.paste(line).await
                    && self.connection.link().is_some()
            }
        };
        if !is_sent {
            return false;
        }
        let may_take_for_paste =
            self.emulator().modes().bracketed_paste() && !untrack(|| self.is_at_prompt());
        if then == Some(ENTER) && !line.is_empty() && may_take_for_paste && !is_modified {
            self.sent_line.owes_enter.set_value(true);
            set_timeout(move || self.send_owed_enter(), BEFORE_ENTER);
        } else if let Some(key) = then {
            self.press(key);
        }
        unconfirmed.extend((!is_secret && !line.is_empty()).then(|| line.into()));
        unconfirmed.drain(..unconfirmed.len().saturating_sub(MOST_UNCONFIRMED));
        self.sent_line.unconfirmed.set_value(unconfirmed);
        true
    }

    /// Before any other key, which must not overtake the line's Enter.
    pub(super) fn finish_line(self) {
        self.send_owed_enter();
        self.sent_line.unconfirmed.write_value().clear();
    }

    fn send_owed_enter(self) {
        if self.sent_line.owes_enter.try_update_value(std::mem::take) == Some(true) {
            self.send_keys(b"\r");
        }
    }

    /// Before anything else is sent, whose loss would say nothing of the line.
    pub(super) fn forget_confirmed_line(self) {
        if self
            .connection
            .link()
            .is_some_and(|link| !link.has_unconfirmed_input())
        {
            self.sent_line.unconfirmed.write_value().clear();
        }
    }

    /// The last keys may not have arrived. If they were lines, they go back in the box.
    pub(super) fn give_back_line(self) {
        let lines = std::mem::take(&mut *self.sent_line.unconfirmed.write_value());
        self.terminals
            .touch
            .give_back(&self.id(), &lines.join("\n"));
    }
}
