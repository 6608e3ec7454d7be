//! Keys on their way to the shell.

use leptos::prelude::*;
use model::keyboard::Dropped;
use model::notices::Topic;
use model::shortcuts::{Chord, Shortcut};
use protocol::keys::{Key, Modifiers, ends_with_enter, is_focus_report, is_report};
use web_sys::KeyboardEvent;

use super::Pane;
use crate::net::State;
use crate::terminals::alshival::Pausing;
use crate::terminals::keyboard::HOLD;
use crate::terminals::shortcuts::{chord_of, shortcut_of};
use crate::ui::task::now;

const WATCHING: &str = "You are only watching. Turn off Watch only to type.";
const VIEW_ONLY: &str =
    "Its owner has shared this terminal for watching only. You can suggest a command.";
const NOT_SENT: &str = "What you typed was not sent, because the server was not answering.";
const OFFLINE: &str = "What you typed was not sent, because the machine was offline.";

impl Pane {
    pub(super) fn listen_to_keys(self) {
        let emulator = self.emulator();
        emulator.on_input(
            move |text| self.typed(&text),
            move |bytes| _ = self.send(&bytes),
        );
        emulator.on_key(move |event| self.takes_key(event));
        // A keyboard that composes words would hold a modified letter back until the word's end.
        emulator.on_composing(move || {
            if self.is_mounted()
                && self.terminals.touch.modifiers.get_untracked() != Modifiers::default()
            {
                self.emulator().commit_composition();
            }
        });
        // Keys are kept while a pane makes its first connection, but never across a dropped one.
        Effect::new(move || match self.connection.state.get() {
            State::Connecting => {}
            State::Connected => self.warnings.dismiss_soon(Topic::KeysNotSent),
            State::Reconnecting | State::Stopped => self.drop_type_ahead(),
        });
        Effect::new(move |before: Option<Option<Pausing>>| {
            let pausing = self.terminals.pausing(&self.id());
            match (before.flatten(), pausing) {
                (_, Some(Pausing::Asked)) => {}
                (Some(Pausing::Asked), Some(Pausing::Done)) => untrack(|| self.send_type_ahead()),
                (Some(Pausing::Asked), _) => self.drop_type_ahead(),
                _ => {}
            }
            pausing
        });
        Effect::new(move |was_watching: Option<bool>| {
            if !self.is_watching() && was_watching == Some(true) {
                self.page.toasts.withdraw(WATCHING);
                self.page.toasts.withdraw(VIEW_ONLY);
                self.warnings.dismiss(Topic::Refusal);
            }
            self.is_watching()
        });
    }

    fn report<T>(self, outcome: Result<T, Dropped>) -> Option<T> {
        let cause = || untrack(|| self.offline_machine()).map_or(NOT_SENT, |_| OFFLINE);
        outcome
            .inspect_err(|Dropped| self.warnings.raise(Topic::KeysNotSent, cause()))
            .ok()
    }

    fn takes_key(self, event: &KeyboardEvent) -> bool {
        let is_press = event.type_() == "keydown";
        match shortcut_of(event) {
            Some(Shortcut::Copy) if is_press => {
                // Ctrl+Shift+C would open the developer tools.
                event.prevent_default();
                self.copy_selection();
            }
            Some(Shortcut::Paste) if is_press => self.expect_paste(),
            Some(_) => {}
            // Without marks, as in a full-screen program, the keys are the program's.
            None if let Some(is_back) = chord_of(event).jumps_back()
                && untrack(|| self.has_marks()) =>
            {
                event.prevent_default();
                if is_press {
                    self.jump(is_back);
                }
            }
            None => {
                self.limit_kitty(&chord_of(event));
                return false;
            }
        }
        true
    }

    fn limit_kitty(self, chord: &Chord) {
        let emulator = self.emulator();
        let modes = emulator.key_modes();
        let is_modified = self.terminals.touch.modifiers.get_untracked() != Modifiers::default();
        // Reporting the first key of Ctrl+Shift+C would clear the selection.
        let may_start_copy =
            matches!(chord.key.as_str(), "Control" | "Shift") && emulator.terminal.has_selection();
        if modes.is_kitty
            && (is_modified
                || may_start_copy
                || chord.bypasses_kitty(modes.covers_all_keys, emulator.is_alternate()))
        {
            emulator.suspend_kitty();
        }
    }

    fn typed(self, text: &str) {
        if !self.is_mounted()
            || is_focus_report(text.as_bytes()) && self.connection.link().is_none()
        {
            return;
        }
        let held = self.terminals.touch.modifiers.get_untracked();
        match text.parse().ok().filter(|_| held != Modifiers::default()) {
            Some(character) => {
                self.terminals.touch.modifiers.set(Modifiers::default());
                self.send(
                    Key::Character(character)
                        .encode(held, self.emulator().key_modes())
                        .as_bytes(),
                )
            }
            None => self.send(text.as_bytes()),
        };
    }

    /// The server passes on the leader's reports alone, so one from before the lead came was lost.
    pub(super) fn report_focus(self) {
        if self.emulator().modes().reports_focus() && self.has_focus() {
            self.send(b"\x1b[I");
        }
    }

    /// An on-screen key, with the one-shot modifiers. Returns whether it is on its way.
    pub fn press(self, key: Key) -> bool {
        let emulator = self.emulator();
        emulator.commit_composition();
        let held = std::mem::take(&mut *self.terminals.touch.modifiers.write());
        emulator.scroll_to_end();
        self.send(key.encode(held, emulator.key_modes()).as_bytes())
    }

    /// Returns whether the bytes are on their way.
    pub fn send(self, bytes: &[u8]) -> bool {
        if is_report(bytes) {
            self.forget_confirmed_line();
            return self.send_here(bytes);
        }
        self.finish_line();
        self.send_keys(bytes)
    }

    pub(super) fn send_keys(self, bytes: &[u8]) -> bool {
        let diverted = self.terminals.keyboard.divert(bytes);
        diverted.unwrap_or_else(|| self.send_here(bytes))
    }

    fn send_here(self, bytes: &[u8]) -> bool {
        if untrack(|| self.is_watching()) {
            // The server refuses it too, but a key pressed as the switch is thrown may pass that.
            if !bytes.starts_with(b"\x1b[") {
                self.page.toasts.tell(if untrack(|| self.is_view_only()) {
                    VIEW_ONLY
                } else {
                    WATCHING
                });
            }
            return false;
        }
        let is_pausing = untrack(|| self.terminals.pausing(&self.id())) == Some(Pausing::Asked);
        let outcome = match (
            self.connection.link(),
            self.connection.state.get_untracked(),
        ) {
            (link, _) if is_report(bytes) => {
                return link.inspect(|link| link.send_input(bytes)).is_some();
            }
            (Some(link), _) if !is_pausing => {
                let outcome = self.type_ahead.write_value().check_tail(bytes, now());
                self.note_use();
                outcome.map(|()| {
                    link.send_input(bytes);
                    self.predict_echo(bytes);
                })
            }
            (Some(_), _) | (None, State::Connecting) => {
                self.expire_type_ahead_later();
                self.type_ahead.write_value().hold(bytes, now())
            }
            (None, _) => Err(Dropped),
        };
        if self.report(outcome).is_none() {
            return false;
        }
        self.follows_cursor.set_value(true);
        if bytes.contains(&b'\r') || ends_with_enter(bytes) {
            self.note_enter();
        }
        true
    }

    /// The person has carried on, so what was said about earlier keys has served its purpose.
    fn note_enter(self) {
        *self.lines_entered.write_value() += 1;
        [Topic::KeysNotSent, Topic::KeysInDoubt, Topic::Refusal]
            .into_iter()
            .for_each(|topic| self.warnings.dismiss_soon(topic));
        if self
            .terminals
            .replacements
            .read_untracked()
            .contains(&self.id())
        {
            self.terminals.replacements.write().remove(&self.id());
        }
    }

    fn drop_type_ahead(self) {
        let dropped = std::mem::take(&mut *self.type_ahead.write_value()).discard();
        self.report(dropped);
    }

    fn expire_type_ahead_later(self) {
        let expire = move || self.type_ahead.try_update_value(|keys| keys.expire(now()));
        set_timeout(
            move || _ = expire().map(|outcome| self.report(outcome)),
            HOLD,
        );
    }

    /// Takes what was typed for this pane before it was there.
    pub(super) fn take_awaited_keys(self) {
        if let Some(keys) = self.terminals.keyboard.hand_over(&self.id()) {
            self.type_ahead.set_value(keys);
            match self.connection.link() {
                Some(_) => self.send_type_ahead(),
                None => self.expire_type_ahead_later(),
            }
        }
    }

    pub(super) fn send_type_ahead(self) {
        let typed = self.type_ahead.write_value().release(now());
        if let Some(typed) = self.report(typed).filter(|typed| !typed.is_empty()) {
            self.send_here(&typed);
        }
    }
}
