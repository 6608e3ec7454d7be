//! Moving, saving and restoring the cursor.

use super::Emulator;
use crate::buffer::SavedCursor;
use crate::modes::Modes;

impl Emulator {
    /// Keeps the cursor's row inside the region in origin mode, and inside the screen otherwise.
    pub(super) fn confine_row(&mut self) {
        let buffer = &mut self.active;
        buffer.y = match self.modes.contains(Modes::ORIGIN) {
            true => buffer.y.clamp(buffer.top, buffer.bottom),
            false => buffer.y.min(buffer.last_row()),
        };
    }

    /// Also cancels a pending wrap.
    pub(super) fn confine(&mut self) {
        self.active.x = self.active.x.min(self.active.cols - 1);
        self.confine_row();
    }

    pub(super) fn move_to(&mut self, x: usize, y: usize) {
        self.active.x = x;
        self.active.y = self.origin_row() + y;
        self.confine();
    }

    pub(super) fn origin_row(&self) -> usize {
        if self.modes.contains(Modes::ORIGIN) {
            self.active.top
        } else {
            0
        }
    }

    /// In origin mode xterm.js adds the region's offset to relative moves as well.
    pub(super) fn move_by(&mut self, right: isize, down: isize) {
        self.confine();
        self.active.x = self.active.x.saturating_add_signed(right);
        self.active.y = (self.active.y + self.origin_row()).saturating_add_signed(down);
        self.confine();
    }

    pub(super) fn move_up(&mut self, count: usize) {
        let room = self.active.y.checked_sub(self.active.top).unwrap_or(count);
        self.move_by(0, -(count.min(room) as isize));
    }

    pub(super) fn move_down(&mut self, count: usize) {
        let room = self
            .active
            .bottom
            .checked_sub(self.active.y)
            .unwrap_or(count);
        self.move_by(0, count.min(room) as isize);
    }

    pub(super) fn line_feed(&mut self) {
        let buffer = &mut self.active;
        let row_before = buffer.y;
        buffer.advance_row(&self.pen.erased());
        if buffer.y != row_before {
            buffer.row().wrapped = false;
        }
        let is_newline = self.modes.contains(Modes::NEWLINE);
        buffer.x = if is_newline {
            0
        } else {
            buffer.x.min(buffer.cols - 1)
        };
    }

    pub(super) fn index(&mut self) {
        self.confine();
        self.active.advance_row(&self.pen.erased());
    }

    pub(super) fn reverse_index(&mut self) {
        self.confine();
        if self.active.y == self.active.top {
            self.active
                .insert_rows(self.active.top, 1, &self.pen.erased());
        } else {
            self.active.y = self.active.y.saturating_sub(1);
        }
    }

    pub(super) fn backspace(&mut self) {
        let wraps_back = self.modes.contains(Modes::REVERSE_WRAP);
        if wraps_back {
            self.confine_row()
        } else {
            self.confine()
        }
        let buffer = &mut self.active;
        let has_row_above = buffer.y > buffer.top && buffer.y <= buffer.bottom;
        if buffer.x > 0 {
            buffer.x -= 1;
        } else if wraps_back && has_row_above && buffer.row().wrapped {
            buffer.row().wrapped = false;
            buffer.y -= 1;
            let last = buffer.rows[buffer.y].get(buffer.cols - 1);
            buffer.x = buffer.cols
                - if last.width > 0 && !last.has_text() {
                    2
                } else {
                    1
                };
        }
    }

    pub(super) fn tab_forward(&mut self, count: usize) {
        let buffer = &mut self.active;
        if buffer.x < buffer.cols {
            let stops = 0..count.min(buffer.cols);
            buffer.x = stops.fold(buffer.x, |x, _| buffer.tabs.next(x, buffer.cols));
        }
    }

    pub(super) fn tab_backward(&mut self, count: usize) {
        let buffer = &mut self.active;
        if buffer.x < buffer.cols {
            buffer.x = (0..count.min(buffer.cols)).fold(buffer.x, |x, _| buffer.tabs.previous(x));
        }
    }

    pub(super) fn save_cursor(&mut self) {
        let buffer = &mut self.active;
        buffer.saved = SavedCursor {
            x: buffer.x,
            line: buffer.scrollback_lines() + buffer.y,
            style: self.pen.style,
            charsets: self.charsets,
            modes: self.modes & SavedCursor::MODES,
        };
    }

    pub(super) fn restore_cursor(&mut self) {
        let buffer = &mut self.active;
        buffer.x = buffer.saved.x;
        buffer.y = buffer.saved_row();
        self.pen.style.restore(buffer.saved.style);
        self.charsets.restore(&buffer.saved.charsets);
        self.modes = (self.modes - SavedCursor::MODES) | buffer.saved.modes;
        self.confine();
    }
}
