//! Resizing without the losses that xterm.js allows: it drops rows below the cursor, cuts the
//! cursor's line short, and rewraps a prompt that its shell then draws again over only part of it.

use std::ops::Range;

use crate::buffer::Buffer;
use crate::cell::Cell;

/// What the program will draw again, counting on its rows being where it left them.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Redraws {
    Nothing,
    CursorLine,
    /// Everything from this many rows above the cursor.
    Prompt(usize),
}

impl Buffer {
    /// Returns whether the outcome differs from that of [`Self::resize`].
    pub fn resize_keeping_text(&mut self, cols: usize, rows: usize, redraws: Redraws) -> bool {
        let line = self.cursor_rows();
        let last_text = self.rows.iter().rposition(|row| row.text_width() > 0);
        let last_used = last_text.unwrap_or(0).max(line.end - 1);
        if let Redraws::Prompt(above) = redraws {
            let prompt = self.y.saturating_sub(above).min(line.start)..line.start;
            let differs = self.pin(prompt, cols) | self.pin(line.end..last_used + 1, cols);
            self.resize(cols, rows);
            return differs;
        }
        let loses_rows =
            last_used > self.y && (last_used >= rows || self.rewraps(0..last_used + 1, cols));
        let has_rows_to_keep = loses_rows && (redraws == Redraws::Nothing || last_used >= line.end);
        if !has_rows_to_keep
            && (redraws == Redraws::CursorLine || !self.rewraps(line.clone(), cols))
        {
            self.resize(cols, rows);
            return false;
        }
        if redraws == Redraws::CursorLine {
            self.pin(line, cols);
        }
        self.resize_from_below(cols, rows, last_used);
        true
    }

    fn rewraps(&self, rows: Range<usize>, cols: usize) -> bool {
        cols != self.cols
            && self
                .rows
                .range(rows)
                .any(|row| row.wrapped || row.text_width() > cols)
    }

    /// Has each of these rows stay one row. Returns whether any would not have.
    fn pin(&mut self, rows: Range<usize>, cols: usize) -> bool {
        let is_needed = self.rewraps(rows.clone(), cols);
        for row in self.rows.range_mut(rows).filter(|_| is_needed) {
            row.truncate(cols, &Cell::BLANK);
            row.wrapped = false;
        }
        is_needed
    }

    /// With the cursor under all the text, none is lost. Then the cursor goes back to its place in it.
    fn resize_from_below(&mut self, cols: usize, rows: usize, last_used: usize) {
        let line_end = self.cursor_rows().end - 1;
        let lines_below = self
            .rows
            .range(line_end + 1..last_used + 1)
            .filter(|row| !row.wrapped)
            .count();
        let end_of = |buffer: &Self, row: usize| row * buffer.cols + buffer.rows[row].text_width();
        let past_end = (self.y * self.cols + self.x) as isize - end_of(self, line_end) as isize;

        self.reset_region();
        (self.x, self.y) = (0, last_used);
        self.advance_row(&Cell::BLANK);
        self.row().wrapped = false;
        self.resize(cols, rows);

        let mut line_end = self.y;
        for _ in 0..=lines_below {
            let start = (0..=line_end)
                .rfind(|y| !self.rows[*y].wrapped)
                .unwrap_or(0);
            line_end = start.saturating_sub(1);
        }
        let cell = end_of(self, line_end).saturating_add_signed(past_end);
        self.y = line_end.min(cell / cols);
        self.x = cols.min(cell - self.y * cols);
    }
}
