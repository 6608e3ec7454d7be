//! Answers to a program's questions. Browsers swallow the same questions, so these are the only
//! answers that it gets.

use protocol::Theme;

use super::Emulator;
use crate::Event;
use crate::modes::{MOUSE_ENCODINGS, MOUSE_TRACKING, Modes};

/// DECRPM's values.
const UNKNOWN: u8 = 0;
const SET: u8 = 1;
const RESET: u8 = 2;
const ALWAYS_SET: u8 = 3;
const ALWAYS_RESET: u8 = 4;

/// The cursor that browsers draw until a program picks one: a blinking bar.
const DEFAULT_CURSOR_SHAPE: u16 = 5;

fn switch(is_set: bool) -> u8 {
    if is_set { SET } else { RESET }
}

impl Emulator {
    pub(super) fn reply(&mut self, reply: impl Into<Vec<u8>>) {
        self.events.push(Event::Reply(reply.into()));
    }

    pub(super) fn answer_csi(&mut self, intermediates: &[u8], action: char, parameter: u16) {
        let reply = match (intermediates, action, parameter) {
            // The identity of xterm.js, whose features these are.
            (b"", 'c', 0) => "\x1b[?1;2c".into(),
            (b">", 'c', 0) => "\x1b[>0;276;0c".into(),
            (b">", 'q', 0) => format!("\x1bP>|NeuralTerminal({})\x1b\\", env!("CARGO_PKG_VERSION")),
            (b"", 'n', 5) => "\x1b[0n".into(),
            (b"", 'n', 6) => format!("\x1b[{}R", self.cursor_position()),
            (b"?", 'n', 6) => format!("\x1b[?{}R", self.cursor_position()),
            (b"?", 'n', 996) => format!("\x1b[?997;{}n", switch(self.colors.theme == Theme::Dark)),
            (b"", 't', 18) => format!("\x1b[8;{};{}t", self.size.rows(), self.size.cols()),
            (b"$", 'p', mode) => format!("\x1b[{mode};{}$y", self.mode_state(mode)),
            (b"?$", 'p', mode) => format!("\x1b[?{mode};{}$y", self.private_mode_state(mode)),
            _ => return,
        };
        self.reply(reply);
    }

    /// DECRQSS.
    pub(super) fn answer_setting(&mut self, name: &[u8]) {
        let mut value = Vec::new();
        match name {
            b"m" => self.pen.style.write_sgr_parameters(&mut value),
            b"r" => value = format!("{};{}", self.active.top + 1, self.active.bottom + 1).into(),
            b" q" => value = self.shown_cursor_shape().to_string().into(),
            b"\"q" => value.push(if self.pen.style.is_protected() {
                b'1'
            } else {
                b'0'
            }),
            b"\"p" => value = "61;1".into(),
            _ => return self.reply("\x1bP0$r\x1b\\"),
        }
        self.reply([b"\x1bP1$r", &value[..], name, b"\x1b\\"].concat());
    }

    fn cursor_position(&self) -> String {
        let row = self.active.y.saturating_sub(self.origin_row()) + 1;
        format!("{row};{}", self.active.cols.min(self.active.x + 1))
    }

    fn shown_cursor_shape(&self) -> u16 {
        if self.cursor_shape == 0 {
            DEFAULT_CURSOR_SHAPE
        } else {
            self.cursor_shape
        }
    }

    fn mode_state(&self, number: u16) -> u8 {
        match (Modes::ansi(number), number) {
            (Some(mode), _) => switch(self.modes.contains(mode)),
            (_, 2) => ALWAYS_RESET,
            (_, 12) => ALWAYS_SET,
            _ => UNKNOWN,
        }
    }

    fn private_mode_state(&self, number: u16) -> u8 {
        match (Modes::private(number), number) {
            // xterm.js obeys this mode, but does not advertise it.
            (Some(Modes::THEME_REPORTS), _) => UNKNOWN,
            (Some(mode), _) => switch(self.modes.contains(mode)),
            (_, 8) => ALWAYS_SET,
            (_, 12) => switch(self.shown_cursor_shape() % 2 == 1),
            (_, 47 | 1047 | 1049) => switch(self.is_alternate()),
            (_, 1048) => SET,
            (_, 67 | 1005 | 1015) => ALWAYS_RESET,
            _ if MOUSE_TRACKING.contains(&number) => switch(self.mouse_tracking == Some(number)),
            _ if MOUSE_ENCODINGS.contains(&number) => switch(self.mouse_encoding == Some(number)),
            _ => UNKNOWN,
        }
    }
}
