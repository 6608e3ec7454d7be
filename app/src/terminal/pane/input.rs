//! Keys on their way to the shell.

use leptos::prelude::*;
use model::shortcuts::Shortcut;
use protocol::keys::{Key, Modifiers, is_focus_report, is_report};
use web_sys::KeyboardEvent;

use super::Pane;
use crate::net::State;
use crate::terminal::shortcuts::shortcut_of;

/// Kept while a pane makes its first connection. Nothing is kept across a dropped one.
const TYPE_AHEAD_BYTES: usize = 4096;
const NOT_SENT: &str = "What you typed while disconnected was not sent.";
/// The CSI u form, which editors and agents' prompts understand.
const SHIFT_ENTER: &str = "\x1b[13;2u";

impl Pane {
    pub(super) fn listen_to_keys(self) {
        let emulator = self.emulator();
        emulator.on_input(move |text| self.typed(&text), move |bytes| _ = self.send(&bytes));
        emulator.on_key(move |event| self.takes_key(event));
        Effect::new(move || {
            let has_failed =
                matches!(self.connection.state.get(), State::Reconnecting | State::Stopped);
            if has_failed && !std::mem::take(&mut *self.type_ahead.write_value()).is_empty() {
                self.warning.set(Some(NOT_SENT.into()));
            }
        });
    }

    fn takes_key(self, event: &KeyboardEvent) -> bool {
        let is_press = event.type_() == "keydown";
        let has_other_modifier = event.ctrl_key() || event.alt_key() || event.meta_key();
        match shortcut_of(event) {
            Some(Shortcut::Copy) if is_press => {
                // Ctrl+Shift+C would open the developer tools.
                event.prevent_default();
                self.copy_selection();
            }
            Some(Shortcut::Paste) if is_press => self.expect_paste(),
            Some(_) => {}
            None if event.key() == "Enter"
                && event.shift_key()
                && !has_other_modifier
                && !event.is_composing() =>
            {
                event.prevent_default();
                if is_press {
                    self.press(Key::Text(SHIFT_ENTER));
                }
            }
            None => return false,
        }
        true
    }

    fn typed(self, text: &str) {
        if !self.is_mounted()
            || is_focus_report(text.as_bytes()) && self.connection.link().is_none()
        {
            return;
        }
        if let Some(keys) = self.sessions.keys_for_new_pane.write_value().as_mut()
            && !is_report(text.as_bytes())
        {
            return keys.push_str(text);
        }
        let held = self.sessions.modifiers.get_untracked();
        match held.apply(text).filter(|_| held != Modifiers::default()) {
            Some(modified) => {
                self.sessions.modifiers.set(Modifiers::default());
                self.send(modified.as_bytes())
            }
            None => self.send(text.as_bytes()),
        };
    }

    /// An on-screen key, with the one-shot modifiers.
    pub fn press(self, key: Key) {
        let (emulator, held) =
            (self.emulator(), std::mem::take(&mut *self.sessions.modifiers.write()));
        emulator.terminal.scroll_to_bottom();
        self.send(key.encode(held, emulator.modes().application_cursor()).as_bytes());
    }

    /// Returns whether the bytes are on their way.
    pub fn send(self, bytes: &[u8]) -> bool {
        if untrack(|| self.is_watching()) {
            // The server refuses it too, but a key pressed as the switch is thrown may pass that.
            if !bytes.starts_with(b"\x1b[") {
                self.desktop.toasts.tell("You are only watching. Turn off Watch only to type.");
            }
            return false;
        }
        let is_starting = self.connection.state.get_untracked() == State::Connecting;
        match self.connection.link() {
            Some(link) => link.send_input(bytes),
            None if is_starting
                && self.type_ahead.read_value().len() + bytes.len() <= TYPE_AHEAD_BYTES =>
            {
                self.type_ahead.write_value().extend_from_slice(bytes);
            }
            None => {
                self.warning.set(Some(NOT_SENT.into()));
                return false;
            }
        }
        self.follows_cursor.set_value(true);
        if bytes == b"\r" && self.sessions.replacements.read_untracked().contains(&self.id()) {
            self.sessions.replacements.write().remove(&self.id());
        }
        true
    }

    pub(super) fn send_type_ahead(self) {
        let typed = std::mem::take(&mut *self.type_ahead.write_value());
        if !typed.is_empty() {
            self.send(&typed);
        }
    }
}
