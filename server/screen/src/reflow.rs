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
                None => self
                    .rows
                    .iter_mut()
                    .for_each(|row| row.truncate(cols, &Cell::BLANK)),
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
            match self
                .scrollback
                .as_mut()
                .filter(|_| at_bottom)
                .and_then(Scrollback::pop_newest)
            {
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
        self.saved.line = self
            .saved
            .line
            .saturating_sub(expected_lines - self.scrollback_lines());
    }

    fn rewrap(&mut self, scrollback: Scrollback, cols: usize) {
        let height = self.rows.len();
        let mut above = scrollback.len();
        let mut all = scrollback.into_rows();
        let mut scratch = Vec::new();
        all.extend(
            self.rows
                .drain(..)
                .map(|row| PackedRow::new(&row, self.cols, &mut scratch)),
        );
        let cursor = above + self.y..=SCROLLBACK_LINES + self.y;
        let mut all = rewrap_lines(all, cursor, self.cols, cols);

        let added = all.len().saturating_sub(above + height);
        let removed = (above + height).saturating_sub(all.len());
        // The cursor moves with its line until the scrollback can take up the difference.
        let room_below = if above == 0 { height - 1 - self.y } else { 0 };
        self.y = (self.y + added.min(room_below)).saturating_sub(removed.saturating_sub(above));
        above = (above + added.saturating_sub(room_below)).saturating_sub(removed);

        let mut unpacker = Unpacker::new(cols);
        self.rows = all
            .split_off(above)
            .iter()
            .map(|packed| unpacker.unpack(packed))
            .collect();
        self.rows.resize(height, Row::default());
        let scrollback = self.scrollback.insert(Scrollback::default());
        all.into_iter()
            .for_each(|packed| scrollback.push_packed(packed));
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
        let line = &rows[span.clone()];
        let fits = span.len() == 1 && unpacker.unpack(&line[0]).text_width() <= to;
        if span.contains(&cursor) || fits {
            rewrapped.extend(line.iter().rev().map(|packed| {
                let mut row = unpacker.unpack(packed);
                row.truncate(to, &Cell::BLANK);
                PackedRow::new(&row, to, &mut scratch)
            }));
        } else {
            let line = rewrap_line(line, &mut unpacker, from, to);
            cursor = lowest_cursor.min(cursor + line.len().saturating_sub(span.len()));
            rewrapped.extend(line.into_iter().rev());
        }
        rows.truncate(span.start);
    }
    rewrapped.reverse();
    rewrapped
}

/// One line can fill the scrollback, so only a row or two of it are ever cells at once.
fn rewrap_line(
    line: &[PackedRow],
    unpacker: &mut Unpacker,
    from: usize,
    to: usize,
) -> Vec<PackedRow> {
    let mut wrapper = Wrapper::new(to, &line[0]);
    let mut row = unpacker.unpack(&line[0]);
    for (index, packed) in line.iter().enumerate().skip(1) {
        let next = unpacker.unpack(packed);
        let last = row.get(from - 1);
        // The gap left by a wide character that did not fit is not part of the text.
        let has_gap = !last.has_text() && last.width == 1 && next.get(0).width == 2;
        row.cells
            .resize(if has_gap { from - 1 } else { from }, Cell::BLANK);
        let full_rows_to_come = line.len() - 1 - index;
        wrapper.is_keeping = to > from || full_rows_to_come * (from - 1) / to < MOST_REWRAPPED;
        std::mem::replace(&mut row, next)
            .cells
            .into_iter()
            .for_each(|cell| wrapper.push(cell));
    }
    (0..row.text_width()).for_each(|column| wrapper.push(row.get(column).clone()));
    if to < from && wrapper.finished + 1 == line.len() {
        // Narrowing moves text in place, so the last row keeps its background after a gap.
        for column in wrapper.row.cells.len() + 1..to.min(row.cells.len()) {
            wrapper.row.set(column, row.get(column).clone());
        }
    }
    wrapper.finish_row();
    if to > from {
        // Rows that hold no text are dropped from the end.
        wrapper.kept.truncate(wrapper.kept_up_to_text.max(1));
    }
    wrapper.kept
}

/// Gathers a line's cells into rows of a new width.
struct Wrapper {
    cols: usize,
    row: Row,
    /// False while so much is still to come that these rows would leave the scrollback at once.
    is_keeping: bool,
    finished: usize,
    kept: Vec<PackedRow>,
    kept_up_to_text: usize,
    scratch: Vec<u8>,
}

impl Wrapper {
    fn new(cols: usize, first: &PackedRow) -> Self {
        Self {
            cols,
            row: Row {
                cells: Vec::new(),
                wrapped: first.wrapped,
                mark: first.mark,
            },
            is_keeping: true,
            finished: 0,
            kept: Vec::new(),
            kept_up_to_text: 0,
            scratch: Vec::new(),
        }
    }

    fn push(&mut self, cell: Cell) {
        if self.row.cells.len() + usize::from(cell.width.max(1)) > self.cols {
            self.finish_row();
        }
        self.row.cells.push(cell);
    }

    fn finish_row(&mut self) {
        self.finished += 1;
        if self.is_keeping {
            self.kept
                .push(PackedRow::new(&self.row, self.cols, &mut self.scratch));
            if self.row.text_width() > 0 {
                self.kept_up_to_text = self.kept.len();
            }
        }
        self.row.cells.clear();
        self.row.wrapped = true;
        self.row.mark = 0;
    }
}
