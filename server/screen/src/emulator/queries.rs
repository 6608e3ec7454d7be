//! Answers to a program's questions. Browsers swallow the same questions, so these are the only
//! answers that it gets.

use protocol::{Cursor, Theme};

use super::Emulator;
use crate::Event;
use crate::modes::{MOUSE_ENCODINGS, MOUSE_TRACKING, Modes};

/// DECRPM's values.
const UNKNOWN: u8 = 0;
const SET: u8 = 1;
const RESET: u8 = 2;
const ALWAYS_SET: u8 = 3;
const ALWAYS_RESET: u8 = 4;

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
            (b"?", 'n', 996) => self.theme_report(),
            (b"?", 'u', _) => format!("\x1b[?{}u", self.kitty.flags()),
            (b"", 't', 18) => format!("\x1b[8;{};{}t", self.size.rows(), self.size.cols()),
            (b"$", 'p', mode) => format!("\x1b[{mode};{}$y", self.mode_state(mode)),
            (b"?$", 'p', mode) => format!("\x1b[?{mode};{}$y", self.private_mode_state(mode)),
            _ => return,
        };
        self.reply(reply);
    }

    pub fn theme_report(&self) -> String {
        format!("\x1b[?997;{}n", switch(self.colors.theme == Theme::Dark))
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
        // Until a program picks one, browsers draw the person's own, blinking.
        match (self.cursor_shape, self.colors.look.cursor) {
            (0, Cursor::Block) => 1,
            (0, Cursor::Underline) => 3,
            (0, Cursor::Bar) => 5,
            (shape, _) => shape,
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
            (Some(mode), _) => switch(self.modes.contains(mode)),
            (_, 8) => ALWAYS_SET,
            // Only the cursor's shape says whether it blinks.
            (_, 12) if self.shown_cursor_shape() % 2 == 1 => ALWAYS_SET,
            (_, 12) => ALWAYS_RESET,
            (_, 47 | 1047 | 1049) => switch(self.is_alternate()),
            (_, 1048) => SET,
            (_, 67 | 1005 | 1015) => ALWAYS_RESET,
            _ if MOUSE_TRACKING.contains(&number) => switch(self.mouse_tracking == Some(number)),
            _ if MOUSE_ENCODINGS.contains(&number) => switch(self.mouse_encoding == Some(number)),
            _ => UNKNOWN,
        }
    }
}
