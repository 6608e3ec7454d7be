//! Writes a whole terminal state as the bytes that bring any emulator to it.

use crate::buffer::{Buffer, SavedCursor};
use crate::cell::Cell;
use crate::decoder::Unfinished;
use crate::emulator::Emulator;
use crate::marks::Marks;
use crate::modes::{Modes, PRIVATE};
use crate::paint::Painter;
use crate::scrollback::PackedRow;
use crate::style::Style;
use crate::tabs::Tabs;

/// Bytes that reset an emulator and restore a state.
#[derive(Debug)]
pub struct Snapshot {
    pub bytes: Vec<u8>,
    /// The cut is this many bytes before the end of the output, at the start of an unfinished
    /// sequence or character. Those bytes must follow as output.
    pub rewind: usize,
    /// Whether every line of the scrollback is in it.
    pub is_complete: bool,
}

pub fn take(emulator: &Emulator, unfinished: Unfinished, scrollback_bytes: usize) -> Snapshot {
    let mut bytes = Vec::new();
    let mut painter = Painter::new(&mut bytes);
    // CAN ends a half-parsed sequence, newline mode outlives a reset, and a synchronized update
    // keeps the browser from drawing the empty screen.
    painter.raw("\x18\x1bc\x1b[20l\x1b[?2026h");
    let marks = &emulator.marks;
    marks.write_count(&mut painter);
    if emulator.is_alternate() {
        buffer(&mut painter, &emulator.inactive, marks, scrollback_bytes);
        // A resize goes by the hidden screen's cursor.
        painter.csi(format_args!("{}H", emulator.inactive.y + 1));
        switch_screen(&mut painter, true);
        if emulator.kitty.has_kept() {
            painter.raw("\x1b[?1047l");
            emulator.kitty.write_kept(&mut painter);
            painter.csi(format_args!("{}H", emulator.inactive.y + 1));
            painter.raw("\x1b[?1047h\x1b[H");
        }
    } else {
        if emulator.inactive.saved != SavedCursor::default() {
            switch_screen(&mut painter, true);
            saved_cursor(&mut painter, &emulator.inactive);
            switch_screen(&mut painter, false);
        }
        if emulator.kitty.has_kept() {
            emulator.kitty.write_kept(&mut painter);
        }
    }
    buffer(&mut painter, &emulator.active, marks, scrollback_bytes);
    marks.write_present(&mut painter);
    settings(&mut painter, emulator);
    cursor(&mut painter, emulator);

    if !unfinished.verbatim {
        bytes.extend_from_slice(&unfinished.bytes);
    }
    let rewind = if unfinished.verbatim {
        unfinished.bytes.len()
    } else {
        0
    };
    let is_complete = [&emulator.active, &emulator.inactive]
        .iter()
        .flat_map(|buffer| &buffer.scrollback)
        .all(|scrollback| scrollback.newest(scrollback_bytes).len() == scrollback.len());
    Snapshot {
        bytes,
        rewind,
        is_complete,
    }
}

/// The soft reset forgets which character set slots the other screen's saved cursor used.
fn switch_screen(painter: &mut Painter<'_>, to_alternate: bool) {
    private_mode(painter, 1047, to_alternate);
    painter.raw("\x1b[!p\x1b[?2026h\x1b[H");
}

fn buffer(painter: &mut Painter<'_>, buffer: &Buffer, marks: &Marks, scrollback_bytes: usize) {
    let mut scratch = Vec::new();
    let screen: Vec<_> = buffer
        .rows
        .iter()
        .map(|row| PackedRow::new(row, buffer.cols, &mut scratch))
        .collect();
    let above = buffer
        .scrollback
        .iter()
        .flat_map(|scrollback| scrollback.newest(scrollback_bytes));
    rows(
        painter,
        &above.chain(&screen).collect::<Vec<_>>(),
        buffer,
        marks,
    );

    if !buffer
        .tabs
        .before(buffer.cols)
        .eq(Tabs::new(buffer.cols).before(buffer.cols))
    {
        painter.raw("\x1b[3g");
        for column in buffer.tabs.before(buffer.cols) {
            painter.move_to_column(column);
            painter.raw("\x1bH");
        }
    }
    painter.csi(format_args!("{};{}r", buffer.top + 1, buffer.bottom + 1));
}

fn rows(painter: &mut Painter<'_>, rows: &[&PackedRow], buffer: &Buffer, marks: &Marks) {
    let mut folder = "";
    let cols = buffer.cols;
    let height = buffer.rows.len();
    // A cursor saved on a line that is now scrollback is saved while that line is the top row.
    let lines_since_save = buffer.scrollback_lines().saturating_sub(buffer.saved.line);
    let save_at = (rows.len() - 1)
        .saturating_sub(lines_since_save)
        .max(height - 1);
    // Only wrapping marks a row as wrapped. This wraps spaces out of a row that is still blank,
    // erases them and comes back, so it works whatever the two rows will hold.
    let mark_next_as_wrapped = format!("\x1b[{cols}G  \r\x1b[X\x1b[A\x1b[{cols}X");
    if rows[0].wrapped {
        painter.raw(&mark_next_as_wrapped);
        painter.raw("\x1b[M");
    }
    for (index, row) in rows.iter().enumerate() {
        if index == save_at {
            saved_cursor(painter, buffer);
            painter.csi(format_args!("{height}H"));
        }
        let line_end = match rows.get(index + 1) {
            Some(next) if next.wrapped => {
                painter.raw(&mark_next_as_wrapped);
                "\r\x1b[B"
            }
            Some(_) => "\r\n",
            None => "",
        };
        if row.mark != 0 {
            marks.write_mark(row.mark, &mut folder, painter);
        }
        painter.out.extend_from_slice(&row.bytes);
        painter.raw(line_end);
    }
}

fn private_mode(painter: &mut Painter<'_>, number: u16, is_set: bool) {
    painter.csi(format_args!("?{number}{}", if is_set { 'h' } else { 'l' }));
}

fn saved_cursor(painter: &mut Painter<'_>, buffer: &Buffer) {
    let saved = &buffer.saved;
    private_mode(painter, 6, saved.modes.contains(Modes::ORIGIN));
    private_mode(painter, 7, saved.modes.contains(Modes::WRAP));
    painter.csi(format_args!(
        "{};{}H",
        buffer.saved_row() + 1,
        buffer.cols.min(saved.x + 1)
    ));
    painter.set_style(saved.style);
    saved.charsets.write_sequences(painter.out);
    painter.raw("\x1b7\x1b[?6l\x1b[?7h");
    painter.set_style(Style::PLAIN);
    saved.charsets.as_ascii().write_sequences(painter.out);
}

/// What has no bearing on how the cursor is put in place.
fn settings(painter: &mut Painter<'_>, emulator: &Emulator) {
    if let Some(title) = &emulator.title {
        painter.raw(&format!("\x1b]2;{title}\x07"));
    }
    emulator.colors.write_sequences(painter.out);
    emulator.kitty.write_flags(painter);
    painter.csi(format_args!("{} q", emulator.cursor_shape));
    for mode in [emulator.mouse_tracking, emulator.mouse_encoding]
        .into_iter()
        .flatten()
    {
        private_mode(painter, mode, true);
    }
    if emulator.modes.contains(Modes::NEWLINE) {
        painter.raw("\x1b[20h");
    }
    for (number, mode) in PRIVATE.into_iter().filter(|(_, mode)| *mode != Modes::WRAP) {
        private_mode(painter, number, emulator.modes.contains(mode));
    }
}

/// Two parts of the state come only from printing: a pending wrap, and the character that a
/// combining mark or REP would act on. For those, the cell before the cursor is printed again.
fn cursor(painter: &mut Painter<'_>, emulator: &Emulator) {
    let Buffer {
        cols, x, y, top, ..
    } = emulator.active;
    let row = &emulator.active.rows[y];
    let line = if emulator.modes.contains(Modes::ORIGIN) {
        y.saturating_sub(top)
    } else {
        y
    };
    let move_to = |painter: &mut Painter<'_>, column: usize| {
        painter.csi(format_args!("{};{}H", line + 1, column + 1));
    };
    let is_pending = x == cols;
    let last_printed = emulator.last_printed();
    let start = x.saturating_sub(if row.get(x.saturating_sub(1)).is_right_half() {
        2
    } else {
        1
    });
    let previous = row.get(start);

    if is_pending && start > 0 && row.get(start - 1).width == 2 && previous.has_text() {
        move_to(painter, start - 1);
        painter.cell(row.get(start - 1));
        painter.over_right_half(previous);
    } else if let Some(cell) = last_printed {
        move_to(painter, start);
        if emulator.modes.contains(Modes::INSERT) {
            painter.csi(format_args!("{}P", cell.width));
        }
    } else if is_pending && previous.has_text() {
        move_to(painter, start);
        painter.cell(previous);
    } else if is_pending && (0..cols).all(|column| is_same_fill(row.get(column), previous)) {
        move_to(painter, start);
        painter.pen_of(previous);
        painter.raw(" \x1b[1K");
    } else {
        move_to(painter, x.min(cols - 1));
    }

    painter.pen_of(&emulator.pen.remnant());
    emulator.charsets.write_sequences(painter.out);
    if emulator.modes.contains(Modes::INSERT) {
        painter.raw("\x1b[4h");
    }
    private_mode(painter, 7, emulator.modes.contains(Modes::WRAP));
    if let Some(cell) = last_printed {
        painter.text_of(cell);
    }
}

fn is_same_fill(cell: &Cell, other: &Cell) -> bool {
    cell.is_erased() && cell.style == other.style
}
