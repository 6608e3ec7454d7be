//! A row of cells, and edits that keep wide characters whole.

use std::iter::repeat_n;
use std::ops::Range;

use crate::cell::{Cell, Pen};

static BLANK: Cell = Cell::BLANK;

#[derive(Clone, Debug, Default)]
pub struct Row {
    /// Cells past the end are blank, so short lines cost little to clear and to keep.
    pub cells: Vec<Cell>,
    /// This row continues the one above.
    pub wrapped: bool,
    /// The number of the command that was entered on the line which starts here, or 0.
    pub mark: u32,
}

impl Row {
    pub fn filled(cols: usize, fill: &Cell) -> Self {
        let mut row = Self::default();
        row.reset(cols, fill);
        row
    }

    pub fn get(&self, column: usize) -> &Cell {
        self.cells.get(column).unwrap_or(&BLANK)
    }

    #[inline]
    pub fn set(&mut self, column: usize, cell: Cell) {
        self.extend_to(column + 1);
        self.cells[column] = cell;
    }

    #[inline]
    pub fn write_ascii(&mut self, column: usize, text: &[u8], pen: &Pen) {
        let remnant = pen.remnant();
        self.extend_to(column);
        self.break_wide_before(column, &remnant);
        let (over, beyond) = text.split_at(text.len().min(self.cells.len() - column));
        for (cell, byte) in self.cells[column..].iter_mut().zip(over) {
            *cell = pen.cell(char::from(*byte), 1);
        }
        pen.append_ascii(beyond, &mut self.cells);
        self.drop_right_half(column + text.len(), &remnant);
    }

    pub fn reset(&mut self, cols: usize, fill: &Cell) {
        self.wrapped = false;
        self.mark = 0;
        self.cells.clear();
        if !fill.is_blank() {
            self.cells.resize(cols, fill.clone());
        }
    }

    /// The columns up to the end of the last character.
    pub fn text_width(&self) -> usize {
        let last = self.cells.iter().rposition(Cell::has_text);
        last.map_or(0, |column| column + usize::from(self.cells[column].width))
    }

    /// Without trailing blanks.
    pub fn text(&self) -> String {
        let mut text = self.text_before(self.cells.len());
        text.truncate(text.trim_end().len());
        text
    }

    pub fn text_before(&self, column: usize) -> String {
        let mut text = String::new();
        for cell in (0..column)
            .map(|x| self.get(x))
            .filter(|cell| !cell.is_right_half())
        {
            text.push(if cell.has_text() { cell.character } else { ' ' });
            text.push_str(cell.marks());
        }
        text
    }

    /// Replaces the left half of a wide character that is about to lose `column`, its right half.
    pub fn break_wide_before(&mut self, column: usize, fill: &Cell) {
        if column > 0 && self.get(column - 1).width == 2 {
            self.set(column - 1, fill.clone());
        }
    }

    /// Replaces the right half at `column` of a wide character that has lost its left half.
    pub fn drop_right_half(&mut self, column: usize, fill: &Cell) {
        if self.get(column).is_right_half() {
            self.set(column, fill.clone());
        }
    }

    pub fn erase(&mut self, mut range: Range<usize>, fill: &Cell, spare_protected: bool) {
        if range.start > 0 && self.get(range.start - 1).width == 2 {
            range.start -= 1;
        }
        if range.end > 0 && self.get(range.end - 1).width == 2 {
            range.end += 1;
        }
        if fill.is_blank() && !spare_protected && range.end >= self.cells.len() {
            return self.cells.truncate(range.start);
        }
        self.extend_to(range.end);
        for cell in &mut self.cells[range] {
            if !(spare_protected && cell.style.is_protected()) {
                *cell = fill.clone();
            }
        }
    }

    pub fn insert(&mut self, column: usize, count: usize, cols: usize, fill: &Cell) {
        self.break_wide_before(column, fill);
        self.drop_right_half(column, fill);
        self.extend_to(column);
        self.cells.splice(
            column..column,
            repeat_n(fill.clone(), count.min(cols - column)),
        );
        self.truncate(cols, fill);
    }

    pub fn delete(&mut self, column: usize, count: usize, cols: usize, fill: &Cell) {
        self.extend_to(cols);
        self.cells.drain(column..cols.min(column + count));
        self.cells.resize(cols, fill.clone());
        self.break_wide_before(column, fill);
        self.drop_right_half(column, fill);
    }

    pub fn truncate(&mut self, cols: usize, fill: &Cell) {
        self.cells.truncate(cols);
        self.break_wide_before(cols, fill);
    }

    #[inline]
    pub fn extend_to(&mut self, length: usize) {
        if self.cells.len() < length {
            self.cells.resize(length, Cell::BLANK);
        }
    }
}
