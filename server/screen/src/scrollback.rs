//! Lines above the screen, kept as the bytes that paint them: about a thirtieth of their size as
//! cells, and ready for a snapshot.

use std::collections::VecDeque;

use protocol::GridSize;
use protocol::limits::SCROLLBACK_LINES;

use crate::decoder::Parser;
use crate::emulator::Emulator;
use crate::paint::Painter;
use crate::row::Row;
use crate::runs;

/// Ordinary lines take about 1 MiB in all. Only output with a colour for each cell gets here.
const SCROLLBACK_BYTES: usize = 8 * 1024 * 1024;

#[derive(Debug)]
pub struct PackedRow {
    pub bytes: Box<[u8]>,
    pub width: u16,
    pub wrapped: bool,
    pub mark: u32,
}

impl PackedRow {
    pub fn new(row: &Row, cols: usize, scratch: &mut Vec<u8>) -> Self {
        scratch.clear();
        Painter::new(scratch).row(row, cols);
        Self {
            bytes: scratch[..].into(),
            width: row.cells.len() as u16,
            wrapped: row.wrapped,
            mark: row.mark,
        }
    }
}

/// Turns packed rows back into cells by playing them on a small screen of its own.
pub struct Unpacker {
    parser: Parser,
    emulator: Emulator,
}

impl Unpacker {
    pub fn new(cols: usize) -> Self {
        let size = GridSize::clamped(cols as i64, 0);
        Self {
            parser: Parser::default(),
            emulator: Emulator::new(size),
        }
    }

    pub fn unpack(&mut self, packed: &PackedRow) -> Row {
        runs::advance(&mut self.parser, &mut self.emulator, b"\x1b[H");
        runs::advance(&mut self.parser, &mut self.emulator, &packed.bytes);
        Row {
            wrapped: packed.wrapped,
            mark: packed.mark,
            ..std::mem::take(&mut self.emulator.active.rows[0])
        }
    }
}

#[derive(Debug, Default)]
pub struct Scrollback {
    rows: VecDeque<PackedRow>,
    bytes: usize,
    scratch: Vec<u8>,
}

impl Scrollback {
    pub fn len(&self) -> usize {
        self.rows.len()
    }

    pub fn push(&mut self, row: &Row, cols: usize) {
        let packed = PackedRow::new(row, cols, &mut self.scratch);
        self.push_packed(packed);
    }

    pub fn push_packed(&mut self, packed: PackedRow) {
        self.bytes += packed.bytes.len();
        self.rows.push_back(packed);
        while self.rows.len() > SCROLLBACK_LINES || self.bytes > SCROLLBACK_BYTES {
            self.bytes -= self.rows.pop_front().map_or(0, |oldest| oldest.bytes.len());
        }
    }

    pub fn pop_newest(&mut self) -> Option<PackedRow> {
        self.rows
            .pop_back()
            .inspect(|newest| self.bytes -= newest.bytes.len())
    }

    pub fn wrapped_mut(&mut self, line: usize) -> Option<&mut bool> {
        self.rows.get_mut(line).map(|row| &mut row.wrapped)
    }

    pub fn into_rows(self) -> Vec<PackedRow> {
        self.rows.into()
    }

    /// The newest rows that fit in `budget` bytes with their line ends, oldest first.
    pub fn newest(&self, mut budget: usize) -> impl ExactSizeIterator<Item = &PackedRow> {
        let fits = |row: &&PackedRow| {
            budget
                .checked_sub(row.bytes.len() + 2)
                .map(|left| budget = left)
                .is_some()
        };
        let count = self.rows.iter().rev().take_while(fits).count();
        self.rows.range(self.rows.len() - count..)
    }
}
