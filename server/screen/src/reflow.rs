//! Resizing a buffer, and rewrapping its lines.

use std::ops::RangeInclusive;

use protocol::GridSize;
use protocol::limits::SCROLLBACK_LINES;

use crate::buffer::Buffer;
use crate::cell::Cell;
use crate::row::Row;
use crate::scrollback::{PackedRow, Scrollback, Unpacker};

/// Rows further up would leave the scrollback at once.
const MOST_REWRAPPED: usize = 2 * (SCROLLBACK_LINES + GridSize::MAX_ROWS as usize);

impl Buffer {
    pub fn resize(&mut self, cols: usize, rows: usize) {
        self.set_height(rows);
        if cols != self.cols {
            match self.scrollback.take() {
                Some(scrollback) => self.rewrap(scrollback, cols),
                // Full-screen programs repaint.
                None => self.rows.iter_mut().for_each(|row| row.truncate(cols, &Cell::BLANK)),
            }
        }
        self.cols = cols;
        self.x = self.x.min(cols - 1);
        self.saved.x = self.saved.x.min(cols - 1);
        self.reset_region();
        self.tabs.extend_to(cols);
    }

    /// Rows come and go below the cursor. With the cursor on the last row, they do so at the top.
    fn set_height(&mut self, height: usize) {
        let mut unpacker = Unpacker::new(self.cols);
        while self.rows.len() < height {
            let at_bottom = self.y == self.last_row();
            match self.scrollback.as_mut().filter(|_| at_bottom).and_then(Scrollback::pop_newest) {
                Some(packed) => {
                    self.rows.push_front(unpacker.unpack(&packed));
                    self.y += 1;
                }
                None => self.rows.push_back(Row::default()),
            }
        }
        self.rows.truncate(height.max(self.y + 1));
        let excess = self.rows.len() - height;
        let expected_lines = self.scrollback_lines() + excess;
        for row in self.rows.drain(..excess) {
            if let Some(scrollback) = &mut self.scrollback {
                scrollback.push(&row, self.cols);
            }
        }
        self.y -= excess;
        self.saved.line = self.saved.line.saturating_sub(expected_lines - self.scrollback_lines());
    }

    fn rewrap(&mut self, scrollback: Scrollback, cols: usize) {
        let (height, mut above) = (self.rows.len(), scrollback.len());
        let mut all = scrollback.into_rows();
        let mut scratch = Vec::new();
        all.extend(self.rows.drain(..).map(|row| PackedRow::new(&row, self.cols, &mut scratch)));
        let cursor = above + self.y..=SCROLLBACK_LINES + self.y;
        let mut all = rewrap_lines(all, cursor, self.cols, cols);

        let (added, removed) =
            (all.len().saturating_sub(above + height), (above + height).saturating_sub(all.len()));
        // The cursor moves with its line until the scrollback can take up the difference.
        let room_below = if above == 0 { height - 1 - self.y } else { 0 };
        self.y = (self.y + added.min(room_below)).saturating_sub(removed.saturating_sub(above));
        above = (above + added.saturating_sub(room_below)).saturating_sub(removed);

        let mut unpacker = Unpacker::new(cols);
        self.rows = all.split_off(above).iter().map(|packed| unpacker.unpack(packed)).collect();
        self.rows.resize(height, Row::default());
        let scrollback = self.scrollback.insert(Scrollback::default());
        all.into_iter().for_each(|packed| scrollback.push_packed(packed));
        self.saved.line = (self.saved.line + added).saturating_sub(removed);
        if added > 0 {
            self.saved.line = self.saved.line.min(scrollback.len() + height - 1);
        }
    }
}

/// Rewraps every line but the cursor's, which the shell redraws itself. xterm.js works upwards,
/// and looks for the cursor as many rows further down as it has added so far.
fn rewrap_lines(
    mut rows: Vec<PackedRow>,
    cursor: RangeInclusive<usize>,
    from: usize,
    to: usize,
) -> Vec<PackedRow> {
    let (mut cursor, lowest_cursor) = cursor.into_inner();
    let mut unpacker = Unpacker::new(from);
    let mut scratch = Vec::new();
    let mut rewrapped = Vec::with_capacity(rows.len());
    while let Some(last) = rows.last().filter(|_| rewrapped.len() < MOST_REWRAPPED) {
        if !last.wrapped && usize::from(last.width) <= to {
            rewrapped.extend(rows.pop());
            continue;
        }
        let span = rows.iter().rposition(|row| !row.wrapped).unwrap_or(0)..rows.len();
        let mut line: Vec<_> = rows.drain(span.clone()).map(|row| unpacker.unpack(&row)).collect();
        if span.contains(&cursor) || span.len() == 1 && line[0].text_width() <= to {
            line.iter_mut().for_each(|row| row.truncate(to, &Cell::BLANK));
        } else {
            line = rewrap_line(line, from, to);
            cursor = lowest_cursor.min(cursor + line.len().saturating_sub(span.len()));
        }
        rewrapped.extend(line.iter().rev().map(|row| PackedRow::new(row, to, &mut scratch)));
    }
    rewrapped.reverse();
    rewrapped
}

fn rewrap_line(line: Vec<Row>, from: usize, to: usize) -> Vec<Row> {
    let (last, starts_wrapped) = (line.len() - 1, line[0].wrapped);
    let old_end = line[last].clone();
    let mut line = split(join(line, from), to, starts_wrapped);
    if to > from {
        // Rows that hold no text are dropped from the end.
        line.truncate(line.iter().rposition(|row| row.text_width() > 0).unwrap_or(0) + 1);
    } else if let Some([end]) = line.get_mut(last..) {
        // Narrowing moves text in place, so the last row keeps its background after a gap.
        for column in end.cells.len() + 1..to.min(old_end.cells.len()) {
            end.set(column, old_end.get(column).clone());
        }
    }
    line
}

fn join(line: Vec<Row>, cols: usize) -> Vec<Cell> {
    let mut cells = Vec::new();
    let mut rows = line.into_iter().peekable();
    while let Some(mut row) = rows.next() {
        let last = row.get(cols - 1);
        let length = match rows.peek() {
            None => row.text_width(),
            // The gap left by a wide character that did not fit is not part of the text.
            Some(next) if !last.has_text() && last.width == 1 && next.get(0).width == 2 => cols - 1,
            Some(_) => cols,
        };
        row.cells.resize(length, Cell::BLANK);
        cells.append(&mut row.cells);
    }
    cells
}

fn split(cells: Vec<Cell>, cols: usize, starts_wrapped: bool) -> Vec<Row> {
    let mut rows = Vec::new();
    let mut row = Row { cells: Vec::new(), wrapped: starts_wrapped };
    for cell in cells {
        if row.cells.len() + usize::from(cell.width.max(1)) > cols {
            rows.push(std::mem::replace(&mut row, Row { cells: Vec::new(), wrapped: true }));
        }
        row.cells.push(cell);
    }
    rows.push(row);
    rows
}
