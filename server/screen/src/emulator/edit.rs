//! Erasing, inserting, deleting and scrolling.

use std::ops::Range;

use super::Emulator;
use crate::buffer::Buffer;
use crate::cell::Cell;
use crate::row::Row;

impl Emulator {
    pub(super) fn erase_in_display(&mut self, which: u16, spare_protected: bool) {
        self.confine_row();
        let Buffer { x, y, cols, .. } = self.active;
        let height = self.active.rows.len();
        match which {
            0 => {
                self.erase_in_line(0, spare_protected);
                self.erase_rows(y + 1..height, spare_protected);
            }
            1 => {
                self.erase_in_line(1, spare_protected);
                self.active.row().wrapped = false;
                if x + 1 >= cols {
                    // xterm.js means the next row, but counts it from the top of the scrollback.
                    self.active.unwrap_line(y + 1);
                }
                self.erase_rows(0..y, spare_protected);
            }
            2 => self.erase_rows(0..height, spare_protected),
            3 => self.active.clear_scrollback(),
            _ => {}
        }
    }

    fn erase_rows(&mut self, rows: Range<usize>, spare_protected: bool) {
        let cols = self.active.cols;
        let fill = self.pen.erased();
        for row in self.active.rows.range_mut(rows) {
            row.erase(0..cols, &fill, spare_protected);
            row.mark = 0;
            row.wrapped = false;
        }
    }

    pub(super) fn erase_in_line(&mut self, which: u16, spare_protected: bool) {
        self.confine_row();
        let Buffer { x, cols, .. } = self.active;
        let columns = match which {
            0 => x..cols,
            1 => 0..cols.min(x + 1),
            2 => 0..cols,
            _ => return,
        };
        let row = self.active.row();
        row.wrapped &= which == 1 || columns.start > 0;
        row.erase(columns, &self.pen.erased(), spare_protected);
    }

    pub(super) fn erase_characters(&mut self, count: usize) {
        self.confine();
        let Buffer { x, cols, .. } = self.active;
        self.active
            .row()
            .erase(x..cols.min(x + count), &self.pen.erased(), false);
    }

    pub(super) fn insert_characters(&mut self, count: usize) {
        self.confine();
        let Buffer { x, cols, .. } = self.active;
        self.active.row().insert(x, count, cols, &self.pen.erased());
    }

    pub(super) fn delete_characters(&mut self, count: usize) {
        self.confine();
        let Buffer { x, cols, .. } = self.active;
        self.active.row().delete(x, count, cols, &self.pen.erased());
    }

    pub(super) fn edit_rows(&mut self, edit: fn(&mut Buffer, usize, usize, &Cell), count: usize) {
        self.confine();
        if self.active.cursor_is_in_region() {
            let y = self.active.y;
            edit(&mut self.active, y, count, &self.pen.erased());
            self.active.x = 0;
        }
    }

    /// xterm.js would drop the rows. `public/emulator.js` has it keep them, as here.
    pub(super) fn scroll_up(&mut self, count: usize) {
        let buffer = &mut self.active;
        let lines_before = buffer.scrollback_lines();
        for _ in 0..count.min(buffer.bottom + 1 - buffer.top) {
            buffer.scroll(&self.pen.erased());
        }
        buffer.saved.line += buffer.scrollback_lines() - lines_before;
    }

    pub(super) fn scroll_down(&mut self, count: usize) {
        self.active
            .insert_rows(self.active.top, count, &Cell::BLANK);
    }

    pub(super) fn insert_columns(&mut self, x: usize, count: usize) {
        self.edit_region(|row, cols, fill| row.insert(x % cols, count, cols, fill));
    }

    pub(super) fn delete_columns(&mut self, x: usize, count: usize) {
        self.edit_region(|row, cols, fill| row.delete(x % cols, count, cols, fill));
    }

    fn edit_region(&mut self, edit: impl Fn(&mut Row, usize, &Cell)) {
        let Buffer {
            top, bottom, cols, ..
        } = self.active;
        if self.active.cursor_is_in_region() {
            for row in self.active.rows.range_mut(top..=bottom) {
                edit(row, cols, &self.pen.erased());
                row.wrapped = false;
            }
        }
    }

    pub(super) fn fill_with_alignment_pattern(&mut self) {
        self.move_to(0, 0);
        let Buffer { y, cols, .. } = self.active;
        self.active
            .rows
            .range_mut(y..)
            .for_each(|row| row.reset(cols, &self.pen.cell('E', 1)));
    }
}
