//! One of a terminal's two screens: its rows, cursor, scroll region, tab stops and scrollback.

use std::collections::VecDeque;
use std::ops::Range;

use crate::cell::Cell;
use crate::charset::Charsets;
use crate::modes::Modes;
use crate::row::Row;
use crate::scrollback::Scrollback;
use crate::style::Style;
use crate::tabs::Tabs;

/// What DECSC keeps.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SavedCursor {
    pub x: usize,
    /// Counted from the top of the scrollback, as xterm.js does.
    pub line: usize,
    pub style: Style,
    pub charsets: Charsets,
    pub modes: Modes,
}

impl SavedCursor {
    pub const MODES: Modes = Modes::ORIGIN.union(Modes::WRAP);
}

impl Default for SavedCursor {
    fn default() -> Self {
        let charsets = Charsets::default();
        Self {
            x: 0,
            line: 0,
            style: Style::PLAIN,
            charsets,
            modes: Modes::WRAP,
        }
    }
}

#[derive(Debug)]
pub struct Buffer {
    pub cols: usize,
    pub rows: VecDeque<Row>,
    /// Equals `cols` while a wrap is pending.
    pub x: usize,
    pub y: usize,
    /// The first and last rows of the scroll region.
    pub top: usize,
    pub bottom: usize,
    pub tabs: Tabs,
    pub saved: SavedCursor,
    /// How many rows have scrolled off the top.
    pub scrolled: usize,
    /// The alternate screen has none.
    pub scrollback: Option<Scrollback>,
}

impl Buffer {
    pub fn new(cols: usize, rows: usize, scrollback: Option<Scrollback>) -> Self {
        Self {
            cols,
            rows: vec![Row::default(); rows].into(),
            x: 0,
            y: 0,
            top: 0,
            bottom: rows - 1,
            tabs: Tabs::new(cols),
            saved: SavedCursor::default(),
            scrolled: 0,
            scrollback,
        }
    }

    /// Everything but the text.
    pub fn blank_copy(&self) -> Self {
        let scrollback = self.scrollback.as_ref().map(|_| Scrollback::default());
        Self {
            x: self.x,
            y: self.y,
            top: self.top,
            bottom: self.bottom,
            tabs: self.tabs.clone(),
            saved: SavedCursor {
                line: self.saved_row(),
                ..self.saved.clone()
            },
            ..Self::new(self.cols, self.rows.len(), scrollback)
        }
    }

    pub fn last_row(&self) -> usize {
        self.rows.len() - 1
    }

    #[inline]
    pub fn row(&mut self) -> &mut Row {
        &mut self.rows[self.y]
    }

    pub fn scrollback_lines(&self) -> usize {
        self.scrollback.as_ref().map_or(0, Scrollback::len)
    }

    pub fn saved_row(&self) -> usize {
        self.saved
            .line
            .saturating_sub(self.scrollback_lines())
            .min(self.last_row())
    }

    pub fn cursor_is_in_region(&self) -> bool {
        (self.top..=self.bottom).contains(&self.y)
    }

    pub fn reset_region(&mut self) {
        self.top = 0;
        self.bottom = self.last_row();
    }

    /// Moves the cursor down a row. At the bottom of the region it scrolls instead.
    pub fn advance_row(&mut self, fill: &Cell) {
        if self.y != self.bottom {
            self.y = self.last_row().min(self.y + 1);
            return;
        }
        self.scroll(fill);
    }

    /// Moves the region up a row. From the top of the screen, that row goes to the scrollback.
    pub fn scroll(&mut self, fill: &Cell) {
        if let (0, Some(scrollback)) = (self.top, &mut self.scrollback) {
            scrollback.push(&self.rows[0], self.cols);
            self.scrolled += 1;
        }
        self.delete_rows(self.top, 1, fill);
    }

    /// Removes rows at `y`, and adds as many at the bottom of the region.
    pub fn delete_rows(&mut self, y: usize, count: usize, fill: &Cell) {
        (0..count.min(self.bottom + 1 - y)).for_each(|_| self.recycle_row(y, self.bottom, fill));
    }

    /// Adds rows at `y`, and removes as many from the bottom of the region.
    pub fn insert_rows(&mut self, y: usize, count: usize, fill: &Cell) {
        (0..count.min(self.bottom + 1 - y)).for_each(|_| self.recycle_row(self.bottom, y, fill));
    }

    fn recycle_row(&mut self, from: usize, to: usize, fill: &Cell) {
        if let Some(mut row) = self.rows.remove(from) {
            row.reset(self.cols, fill);
            self.rows.insert(to, row);
        }
    }

    /// Parts a line, counted from the top of the scrollback, from the one above it.
    pub fn unwrap_line(&mut self, line: usize) {
        let wrapped = match line.checked_sub(self.scrollback_lines()) {
            Some(y) => self.rows.get_mut(y).map(|row| &mut row.wrapped),
            None => self
                .scrollback
                .as_mut()
                .and_then(|scrollback| scrollback.wrapped_mut(line)),
        };
        if let Some(wrapped) = wrapped {
            *wrapped = false;
        }
    }

    pub fn clear_scrollback(&mut self) {
        if let Some(scrollback) = &mut self.scrollback {
            *scrollback = Scrollback::default();
        }
    }

    /// The rows of the line that holds the cursor.
    pub fn cursor_rows(&self) -> Range<usize> {
        let height = self.rows.len();
        let first = (0..=self.y).rfind(|y| !self.rows[*y].wrapped).unwrap_or(0);
        first
            ..(self.y + 1..height)
                .find(|y| !self.rows[*y].wrapped)
                .unwrap_or(height)
    }

    /// Leaves only the cursor's line, at the top.
    pub fn keep_only_cursor_line(&mut self) {
        let height = self.rows.len();
        let Range { start: first, end } = self.cursor_rows();
        self.rows.truncate(end);
        self.rows.drain(..first);
        self.rows.resize(height, Row::default());
        self.y -= first;
    }
}
