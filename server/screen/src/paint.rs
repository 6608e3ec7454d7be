//! Writes the bytes that make an emulator draw given cells.

use std::io::Write;
use std::ops::Range;
use std::sync::Arc;

use crate::cell::{Cell, Link};
use crate::row::Row;
use crate::style::Style;

/// Link targets written for one row. Without a bound, one long link cut into many pieces would
/// turn a screen into hundreds of megabytes.
const LINK_BYTES_PER_ROW: usize = 32 * 1024;
const WIDE_SPACE: &str = "\u{3000}";

/// Starts from a plain pen, and tracks the pen to write only its changes.
pub struct Painter<'a> {
    pub out: &'a mut Vec<u8>,
    style: Style,
    link: Option<Arc<Link>>,
    link_bytes_left: usize,
}

impl<'a> Painter<'a> {
    pub fn new(out: &'a mut Vec<u8>) -> Self {
        Self {
            out,
            style: Style::PLAIN,
            link: None,
            link_bytes_left: LINK_BYTES_PER_ROW,
        }
    }

    pub fn raw(&mut self, text: &str) {
        self.out.extend_from_slice(text.as_bytes());
    }

    pub fn csi(&mut self, rest: std::fmt::Arguments<'_>) {
        // Writing to a vector cannot fail.
        let _ = write!(self.out, "\x1b[{rest}");
    }

    pub fn move_to_column(&mut self, column: usize) {
        self.csi(format_args!("{}G", column + 1));
    }

    /// Paints a blank row from its first column, and leaves the pen plain.
    pub fn row(&mut self, row: &Row, cols: usize) {
        self.link_bytes_left = LINK_BYTES_PER_ROW;
        let start = self.out.len();
        if self.all_but_remnants(row, cols) {
            // They are rare, and must come first.
            self.out.truncate(start);
            self.link_bytes_left = LINK_BYTES_PER_ROW;
            self.remnants(row, cols);
            self.all_but_remnants(row, cols);
        }
    }

    /// Returns whether the row has remnants.
    fn all_but_remnants(&mut self, row: &Row, cols: usize) -> bool {
        let mut has_remnants = false;
        let mut cursor = 0;
        let mut column = 0;
        while let Some(cell) = row.cells.get(column) {
            let mut end = column + 1;
            if cell.has_text() {
                if cursor == cols {
                    self.over_right_half(cell);
                } else {
                    // A mark that has a cell to itself must not join the character before it.
                    if cursor != column || cell.width == 0 {
                        self.move_to_column(column);
                    }
                    self.cell(cell);
                }
                cursor = column + usize::from(cell.width.max(1));
                if cell.is_plain_ascii() {
                    end += self.more_like(cell, &row.cells[end..]);
                    cursor = end;
                }
            } else if cell.is_erased() && !cell.is_blank() {
                let same = |other: &&Cell| other.is_erased() && other.style == cell.style;
                end += row.cells[end..].iter().take_while(same).count();
                self.erase(column..end, cell);
                cursor = column;
            } else {
                has_remnants |= is_remnant(cell);
            }
            column = end;
        }
        self.pen_of(&Cell::BLANK);
        has_remnants
    }

    #[inline]
    pub fn cell(&mut self, cell: &Cell) {
        self.pen_of(cell);
        self.text_of(cell);
    }

    /// Writes the ASCII at the start of `cells` that needs no change of pen. Returns its length.
    fn more_like(&mut self, first: &Cell, cells: &[Cell]) -> usize {
        let style = first.style.bits();
        let length = cells
            .iter()
            .take_while(|cell| cell.is_plain_ascii() & (cell.style.bits() == style))
            .count();
        self.out
            .extend(cells[..length].iter().map(|cell| cell.character as u8));
        length
    }

    /// With wrapping off, text at the right edge lands on top of a wide character's right half.
    pub fn over_right_half(&mut self, cell: &Cell) {
        self.raw("\x1b[?7l");
        self.cell(cell);
        self.raw("\x1b[?7h");
    }

    #[inline]
    pub fn text_of(&mut self, cell: &Cell) {
        if cell.character.is_ascii() {
            self.out.push(cell.character as u8);
        } else {
            self.raw(cell.character.encode_utf8(&mut [0; 4]));
        }
        if !cell.marks().is_empty() {
            self.raw(cell.marks());
        }
    }

    #[inline]
    pub fn pen_of(&mut self, cell: &Cell) {
        if cell.style.bits() != self.style.bits() {
            self.set_style(cell.style);
        }
        if cell.link() != self.link.as_ref() {
            self.set_link(cell.link());
        }
    }

    pub fn set_style(&mut self, style: Style) {
        self.style = style;
        self.raw("\x1b[");
        style.write_sgr_parameters(self.out);
        self.raw(if style.is_protected() {
            "m\x1b[1\"q"
        } else {
            "m"
        });
    }

    fn set_link(&mut self, link: Option<&Arc<Link>>) {
        self.link = link.cloned();
        let target = link.map(|link| &*link.target);
        let target = target
            .filter(|target| target.len() <= self.link_bytes_left)
            .unwrap_or(b";");
        self.link_bytes_left = self.link_bytes_left.saturating_sub(target.len());
        self.raw("\x1b]8;");
        self.out.extend_from_slice(target);
        self.raw("\x07");
    }

    fn erase(&mut self, columns: Range<usize>, fill: &Cell) {
        self.pen_of(fill);
        self.move_to_column(columns.start);
        self.csi(format_args!("{}X", columns.len()));
    }

    /// Remnants are empty cells with a full style, which erasing cannot make. Each is made the way
    /// it first was, by overwriting half of a wide character, using a neighbour not yet painted.
    fn remnants(&mut self, row: &Row, cols: usize) {
        let first_other = (0..cols - 1)
            .find(|x| !is_remnant(row.get(*x)))
            .unwrap_or(cols - 1);
        let from_left = (0..first_other).map(|x| (x, x + 1));
        let from_right = (first_other + 1..cols).rev().map(|x| (x, x - 1));
        for (x, neighbour) in from_left
            .chain(from_right)
            .filter(|(x, _)| is_remnant(row.get(*x)))
        {
            self.pen_of(row.get(x));
            self.move_to_column(x.min(neighbour));
            self.raw(WIDE_SPACE);
            self.move_to_column(neighbour);
            self.raw(" ");
            self.erase(neighbour..neighbour + 1, &Cell::BLANK);
        }
        self.raw("\r");
    }
}

fn is_remnant(cell: &Cell) -> bool {
    !cell.has_text() && cell.width == 1 && !cell.is_erased()
}
