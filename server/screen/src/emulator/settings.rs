//! Modes, the scroll region, the alternate screen and resets.

use std::mem::{swap, take};

use super::Emulator;
use crate::buffer::{Buffer, SavedCursor};
use crate::modes::{MOUSE_ENCODINGS, MOUSE_TRACKING, Modes};
use crate::row::Row;
use crate::style::{Attributes, Style};

impl Emulator {
    pub(super) fn set_mode(&mut self, number: u16, on: bool) {
        if let Some(mode) = Modes::ansi(number) {
            self.modes.set(mode, on);
        }
    }

    pub(super) fn set_private_mode(&mut self, number: u16, on: bool) {
        if let Some(mode) = Modes::private(number) {
            self.modes.set(mode, on);
        }
        match (number, on) {
            (2, true) => (0..4).for_each(|slot| self.charsets.designate_ascii(slot)),
            (6, _) => self.move_to(0, 0),
            (47 | 1047, _) => self.use_alternate_screen(on),
            (1048, true) => self.save_cursor(),
            (1048, false) => self.restore_cursor(),
            (1049, true) => {
                self.save_cursor();
                self.use_alternate_screen(true);
            }
            (1049, false) => {
                self.use_alternate_screen(false);
                self.restore_cursor();
            }
            _ if MOUSE_TRACKING.contains(&number) => self.mouse_tracking = on.then_some(number),
            _ if MOUSE_ENCODINGS.contains(&number) => self.mouse_encoding = on.then_some(number),
            _ => {}
        }
    }

    fn use_alternate_screen(&mut self, on: bool) {
        self.kitty.switch(on);
        if on == self.is_alternate() {
            return;
        }
        swap(&mut self.active, &mut self.inactive);
        self.active.x = self.inactive.x;
        self.active.y = self.inactive.y;
        let cols = self.active.cols;
        if on {
            self.active
                .rows
                .iter_mut()
                .for_each(|row| *row = Row::filled(cols, &self.pen.erased()));
        } else {
            let saved = take(&mut self.inactive.saved);
            self.inactive = Buffer {
                saved,
                ..Buffer::new(cols, self.active.rows.len(), None)
            };
        }
    }

    pub(super) fn set_region(&mut self, top: usize, bottom: usize) {
        let height = self.active.rows.len();
        let bottom = if bottom == 0 {
            height
        } else {
            bottom.min(height)
        };
        if top < bottom {
            self.active.top = top - 1;
            self.active.bottom = bottom - 1;
            self.move_to(0, 0);
        }
    }

    pub(super) fn set_protection(&mut self, choice: u16) {
        if choice <= 2 {
            self.pen
                .style
                .attributes
                .set(Attributes::PROTECTED, choice == 1);
        }
    }

    pub(super) fn soft_reset(&mut self) {
        self.modes = self.modes.reset_keeping(Modes::NEWLINE);
        self.cursor_shape = 0;
        take(&mut self.kitty);
        take(&mut self.pen);
        take(&mut self.charsets);
        let buffer = &mut self.active;
        buffer.reset_region();
        let line = buffer.scrollback_lines();
        buffer.saved = SavedCursor {
            x: 0,
            line,
            style: Style::PLAIN,
            ..buffer.saved
        };
    }

    /// As in xterm.js, the title, the palette and two modes outlive a reset.
    pub(super) fn full_reset(&mut self) {
        *self = Self {
            modes: self
                .modes
                .reset_keeping(Modes::NEWLINE | Modes::CURSOR_VISIBLE),
            title: take(&mut self.title),
            colors: take(&mut self.colors),
            events: take(&mut self.events),
            marks: take(&mut self.marks).after_reset(),
            repeat_debt: self.repeat_debt,
            ..Self::new(self.size)
        };
    }
}
