//! Putting characters into cells.

use super::{Emulator, REPEAT_LIMIT};
use crate::cell::Cell;
use crate::modes::Modes;
use crate::width::{is_dropped, width};

impl Emulator {
    /// Printable ASCII, a row's worth at a time: only the ends of a run can split a wide character.
    pub fn print_ascii(&mut self, mut text: &[u8]) {
        while let [first, rest @ ..] = text {
            let Self {
                active: buffer,
                pen,
                charsets,
                modes,
                ..
            } = self;
            let x = buffer.x;
            let cols = buffer.cols;
            if x < cols && charsets.is_ascii() && !modes.contains(Modes::INSERT) {
                let (fitting, rest) = text.split_at(text.len().min(cols - x));
                buffer.row().write_ascii(x, fitting, pen);
                buffer.x += fitting.len();
                self.printed_width = 1;
                text = rest;
            } else {
                self.print_character(char::from(*first));
                text = rest;
            }
        }
    }

    pub(super) fn print_character(&mut self, character: char) {
        if is_dropped(character) {
            return;
        }
        let character = self.charsets.translate(character);
        let width = width(character);
        if width == 0 && self.printed_width > 0 {
            let column = self.active.x - usize::from(self.printed_width);
            return self.active.row().cells[column].add_mark(character);
        }

        let x = self.active.x;
        let cols = self.active.cols;
        let cells = &mut self.active.row().cells;
        // Most are added to the end of a row, which needs no checks.
        if x == cells.len() && width > 0 && x + usize::from(width) <= cols {
            self.pen.append(character, width, cells);
            self.active.x = cells.len();
            self.printed_width = width;
            return;
        }

        let remnant = self.pen.remnant();
        self.active.row().break_wide_before(x, &remnant);
        self.printed_width = 0;
        if x + usize::from(width) > cols {
            if self.modes.contains(Modes::WRAP) {
                self.wrap(&remnant);
            } else if width == 2 && self.active.row().get(cols - 2).width == 2 {
                // Staying past the edge spares that wide character from the next one to be dropped.
                return;
            } else {
                self.active.x = cols - 1;
            }
        }
        let x = self.active.x;
        let end = x + usize::from(width.max(1));
        let row = self.active.row();
        if end > cols {
            return row.drop_right_half(x, &remnant);
        }

        if self.modes.contains(Modes::INSERT) {
            row.insert(x, width.into(), cols, &remnant);
        }
        row.set(x, self.pen.cell(character, width));
        if width == 2 {
            row.set(x + 1, self.pen.cell('\0', 0));
        }
        row.drop_right_half(end, &remnant);
        self.active.x = end;
        self.printed_width = width;
    }

    fn wrap(&mut self, remnant: &Cell) {
        let buffer = &mut self.active;
        let x = buffer.x;
        if x < buffer.cols {
            buffer.row().set(x, remnant.clone());
        }
        buffer.x = 0;
        buffer.advance_row(&self.pen.erased());
        buffer.row().wrapped = true;
    }

    /// The cell before the cursor, if printing it was the last thing that happened.
    pub fn last_printed(&self) -> Option<&Cell> {
        let width = usize::from(self.printed_width);
        (width > 0).then(|| self.active.rows[self.active.y].get(self.active.x - width))
    }

    pub(super) fn repeat_last_printed(&mut self, count: usize) {
        let Some(cell) = self.last_printed().cloned() else {
            return;
        };
        self.repeat_debt += count * cell.marks().chars().count();
        if self.repeat_debt > REPEAT_LIMIT {
            return;
        }
        for _ in 0..count {
            self.print_character(cell.character);
            cell.marks()
                .chars()
                .for_each(|mark| self.print_character(mark));
        }
    }
}
