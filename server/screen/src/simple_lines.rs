//! A shortcut for floods of log lines. One that is only text and colours, fits on a row and leaves
//! the pen plain already is the bytes that paint it, so it can go to the scrollback without ever
//! being cells.

use crate::cell::Cell;
use crate::decoder::ESC;
use crate::emulator::Emulator;
use crate::scrollback::PackedRow;
use crate::sgr::PlainSgr;
use crate::style::Style;
use crate::width::{is_dropped, width};

/// A line with more colour changes than this allows is better packed from its cells.
const BYTES_PER_COLUMN: usize = 3;
const LINE_END: &[u8] = b"\r\n";

/// The simple lines at the start of some output, without their ends, and each one's width.
pub struct SimpleLines<'a>(Vec<(&'a [u8], usize)>);

impl<'a> SimpleLines<'a> {
    /// None, unless the cursor is at the start of an empty last row that scrolls into the scrollback.
    pub fn find(emulator: &Emulator, mut bytes: &'a [u8]) -> Self {
        let buffer = &emulator.active;
        let mut lines = Vec::new();
        let row = &buffer.rows[buffer.y];
        let is_ready = (buffer.x, buffer.y) == (0, buffer.last_row())
            && (buffer.top, buffer.bottom) == (0, buffer.last_row())
            && buffer.scrollback.is_some()
            && row.cells.is_empty()
            && !row.wrapped
            && row.mark == 0
            && !emulator.inside_sequence
            && emulator.charsets.is_ascii()
            && emulator.pen.style == Style::PLAIN
            && emulator.pen.remnant().link().is_none();
        while is_ready && let Some((line, width)) = first_line(bytes, buffer.cols) {
            lines.push((line, width));
            bytes = &bytes[line.len() + LINE_END.len()..];
        }
        Self(lines)
    }

    pub fn bytes(&self) -> usize {
        self.0
            .iter()
            .map(|(line, _)| line.len() + LINE_END.len())
            .sum()
    }

    /// Scrolls past all but the last screenful, and leaves the cursor at the top of a blank screen
    /// for that. Returns how many bytes are dealt with.
    pub fn scroll_past(mut self, emulator: &mut Emulator) -> usize {
        let buffer = &mut emulator.active;
        self.0
            .truncate(self.0.len().saturating_sub(buffer.last_row()));
        let Some(scrollback) = buffer.scrollback.as_mut().filter(|_| !self.0.is_empty()) else {
            return 0;
        };
        for row in buffer.rows.range_mut(..buffer.y) {
            scrollback.push(row, buffer.cols);
            row.reset(buffer.cols, &Cell::BLANK);
        }
        for &(line, width) in &self.0 {
            scrollback.push_packed(PackedRow {
                bytes: line.into(),
                width: width as u16,
                wrapped: false,
                mark: 0,
            });
        }
        buffer.y = 0;
        self.bytes()
    }
}

fn first_line(bytes: &[u8], cols: usize) -> Option<(&[u8], usize)> {
    let end = memchr::memchr(b'\r', &bytes[..bytes.len().min(cols * BYTES_PER_COLUMN)])?;
    bytes[end..].starts_with(LINE_END).then_some(())?;
    let line = &bytes[..end];
    let mut width = width_with_escapes(line)?;
    let mut leaves_pen_plain = true;
    for escape in memchr::memchr_iter(ESC, line) {
        let sgr = PlainSgr::at_start_of(&line[escape..])?;
        leaves_pen_plain = sgr.is_reset();
        width -= sgr.length;
    }
    (leaves_pen_plain && width <= cols).then_some((line, width))
}

/// Counts each byte of a sequence as a column. `None` if a character is not simply put in cells of its own.
fn width_with_escapes(line: &[u8]) -> Option<usize> {
    // Without an early exit, this compiles to vector instructions.
    let is_ascii = line.iter().fold(true, |all, byte| {
        all & (matches!(byte, b' '..=b'~') | (*byte == ESC))
    });
    if is_ascii {
        return Some(line.len());
    }
    let columns = |character| match character {
        '\x1b' | ' '..='~' => Some(1),
        _ if character.is_control() || is_dropped(character) => None,
        _ => Some(usize::from(width(character))).filter(|width| *width > 0),
    };
    str::from_utf8(line).ok()?.chars().map(columns).sum()
}
