//! The terminal's state, and the table that says what each control and sequence does to it.

mod capabilities;
mod cursor;
mod edit;
mod marking;
mod notifications;
mod osc;
mod print;
mod queries;
mod settings;

use protocol::GridSize;
use vte::Params;

use crate::Event;
use crate::buffer::Buffer;
use crate::cell::{LinkCounter, Pen};
use crate::charset::Charsets;
use crate::clipboard;
use crate::colors::Colors;
use crate::keeping::Redraws;
use crate::kitty::Kitty;
use crate::marks::Marks;
use crate::modes::{Modes, MouseMode};
use crate::scrollback::Scrollback;

/// xterm.js loops over a repeat count, however large. Output may ask for this many repeats at
/// once, and earns more with each byte.
const REPEAT_ALLOWANCE: usize = 60_000;
const REPEATS_PER_BYTE: usize = 8;
/// Past this debt the server stops repeating characters too, so that one feed stays short.
const REPEAT_LIMIT: usize = 1_000_000;

/// No list of capabilities that a program asks for is longer.
const QUESTION_BYTES: usize = 256;

pub struct Emulator {
    pub size: GridSize,
    pub active: Buffer,
    pub inactive: Buffer,
    pub pen: Pen,
    pub charsets: Charsets,
    pub modes: Modes,
    pub mouse_tracking: MouseMode,
    pub mouse_encoding: MouseMode,
    /// DECSCUSR's parameter.
    pub cursor_shape: u16,
    pub kitty: Kitty,
    /// Where a prompt starts that its shell redraws after a resize, as a count of rows scrolled and a row.
    pub prompt_start: Option<usize>,
    pub marks: Marks,
    pub copy: clipboard::Request,
    pub title: Option<String>,
    pub colors: Colors,
    pub events: Vec<Event>,
    /// Set by the decoder at each ESC, and cleared here when the sequence ends.
    pub inside_sequence: bool,
    /// The width of the character just printed; 0 after anything else.
    printed_width: u8,
    links: LinkCounter,
    /// A DECRQSS or an XTGETTCAP in progress: the character that tells which, and what it asks for.
    question: Option<(u8, Vec<u8>)>,
    /// The parts so far of an OSC 99.
    notification: notifications::Draft,
    repeat_debt: usize,
}

impl Emulator {
    pub fn new(size: GridSize) -> Self {
        let cols = size.cols().into();
        let rows = size.rows().into();
        Self {
            size,
            active: Buffer::new(cols, rows, Some(Scrollback::default())),
            inactive: Buffer::new(cols, rows, None),
            pen: Pen::default(),
            charsets: Charsets::default(),
            modes: Modes::INITIAL,
            mouse_tracking: None,
            mouse_encoding: None,
            cursor_shape: 0,
            kitty: Kitty::default(),
            prompt_start: None,
            marks: Marks::default(),
            copy: Default::default(),
            title: None,
            colors: Colors::default(),
            events: Vec::new(),
            inside_sequence: false,
            printed_width: 0,
            links: LinkCounter::default(),
            question: None,
            notification: Default::default(),
            repeat_debt: 0,
        }
    }

    /// All that decides where later output lands, and nothing that a program has written.
    pub fn blank_copy(&self) -> Self {
        Self {
            active: self.active.blank_copy(),
            inactive: self.inactive.blank_copy(),
            charsets: self.charsets,
            modes: self.modes,
            ..Self::new(self.size)
        }
    }

    pub fn is_alternate(&self) -> bool {
        self.active.scrollback.is_none()
    }

    pub fn resize(&mut self, size: GridSize) {
        if size == self.size {
            return;
        }
        self.size = size;
        self.marks.prompt_end = None;
        self.printed_width = 0;
        for buffer in [&mut self.active, &mut self.inactive] {
            buffer.resize(size.cols().into(), size.rows().into());
        }
    }

    /// Returns whether the outcome differs from that of [`Self::resize`].
    pub fn resize_keeping_text(&mut self, size: GridSize, edits_line: bool) -> bool {
        if size == self.size || self.is_alternate() {
            self.resize(size);
            return false;
        }
        let cursor_row = |buffer: &Buffer| buffer.scrolled + buffer.y;
        let above = self
            .prompt_start
            .and_then(|start| cursor_row(&self.active).checked_sub(start));
        let redraws = match above {
            Some(above) => Redraws::Prompt(above),
            None if edits_line => Redraws::CursorLine,
            None => Redraws::Nothing,
        };
        let differs =
            self.active
                .resize_keeping_text(size.cols().into(), size.rows().into(), redraws);
        self.prompt_start = above.map(|above| cursor_row(&self.active).saturating_sub(above));
        self.inactive.resize(size.cols().into(), size.rows().into());
        self.size = size;
        self.marks.prompt_end = None;
        self.printed_width = 0;
        differs
    }

    pub fn clear(&mut self) {
        self.marks.prompt_end = None;
        self.prompt_start = None;
        self.active.clear_scrollback();
        self.inactive.clear_scrollback();
        if !self.is_alternate() {
            self.active.keep_only_cursor_line();
        }
    }

    pub fn settle_repeat_debt(&mut self, bytes: usize) {
        let may_have_skipped = self.repeat_debt > REPEAT_LIMIT;
        self.repeat_debt = self.repeat_debt.saturating_sub(bytes * REPEATS_PER_BYTE);
        if may_have_skipped || self.repeat_debt > REPEAT_ALLOWANCE {
            self.repeat_debt = 0;
            self.events.push(Event::TooCostlyToReplay);
        }
    }

    pub fn apply_sgr<'a>(&mut self, parameters: impl Iterator<Item = &'a [u16]>) {
        self.pen.style.apply_sgr(parameters);
        self.end_sequence();
    }

    fn end_sequence(&mut self) {
        self.inside_sequence = false;
        self.printed_width = 0;
    }
}

impl vte::Perform for Emulator {
    #[inline]
    fn print(&mut self, character: char) {
        self.inside_sequence = false;
        self.print_character(character);
    }

    #[inline]
    fn terminated(&self) -> bool {
        !self.inside_sequence
    }

    fn execute(&mut self, control: u8) {
        self.printed_width = 0;
        match control {
            0x07 => self.events.push(Event::Bell),
            0x08 => self.backspace(),
            0x09 => self.tab_forward(1),
            0x0a..=0x0c => self.line_feed(),
            0x0d => self.active.x = 0,
            0x0e => self.charsets.active_slot = 1,
            0x0f => self.charsets.active_slot = 0,
            0x18 | 0x1a => self.end_sequence(),
            _ => {}
        }
    }

    fn csi_dispatch(&mut self, params: &Params, intermediates: &[u8], _: bool, action: char) {
        let nth = |index| params.iter().nth(index).map_or(0, |parts| parts[0]);
        let first = nth(0);
        let count = usize::from(first.max(1));
        if matches!(action, 'b' | 'I' | 'L' | 'M' | 'S' | 'T' | 'Z' | '^') {
            self.repeat_debt += count;
        }
        match (intermediates, action) {
            (b"", 'm') => self.pen.style.apply_sgr(params.iter()),
            (b"", 'H' | 'f') => self.move_to(usize::from(nth(1).max(1)) - 1, count - 1),
            (b"", 'A') => self.move_up(count),
            (b"", 'B') => self.move_down(count),
            (b"", 'C' | 'a') => self.move_by(count as isize, 0),
            (b"", 'D') => self.move_by(-(count as isize), 0),
            (b"", 'E') => {
                self.move_down(count);
                self.active.x = 0;
            }
            (b"", 'F') => {
                self.move_up(count);
                self.active.x = 0;
            }
            (b"", 'G' | '`') => self.move_to(count - 1, self.active.y),
            (b"", 'd') => self.move_to(self.active.x, count - 1),
            (b"", 'e') => self.move_by(0, count as isize),
            (b"", 'I') => self.tab_forward(count),
            (b"", 'Z') => self.tab_backward(count),
            (b"", 'g') if first == 0 => self.active.tabs.set(self.active.x, false),
            (b"", 'g') if first == 3 => self.active.tabs.clear(),
            (b"", 's') => self.save_cursor(),
            (b"", 'u') => self.restore_cursor(),
            (b"", 'r') => self.set_region(count, nth(1).into()),

            (b"" | b"?", 'J') => self.erase_in_display(first, intermediates == b"?"),
            (b"" | b"?", 'K') => self.erase_in_line(first, intermediates == b"?"),
            (b"", 'X') => self.erase_characters(count),
            (b"", '@') => self.insert_characters(count),
            (b"", 'P') => self.delete_characters(count),
            (b"", 'L') => self.edit_rows(Buffer::insert_rows, count),
            (b"", 'M') => self.edit_rows(Buffer::delete_rows, count),
            (b"", 'S') => self.scroll_up(count),
            (b"", 'T' | '^') => self.scroll_down(count),
            (b" ", '@') => self.delete_columns(0, count),
            (b" ", 'A') => self.insert_columns(0, count),
            (b"'", '}') => self.insert_columns(self.active.x, count),
            (b"'", '~') => self.delete_columns(self.active.x, count),
            (b"", 'b') => self.repeat_last_printed(count),

            (b"", 'h' | 'l') => params
                .iter()
                .for_each(|p| self.set_mode(p[0], action == 'h')),
            (b"?", 'h' | 'l') => {
                params
                    .iter()
                    .for_each(|parts| self.set_private_mode(parts[0], action == 'h'));
            }
            (b" ", 'q') if first <= 6 => self.cursor_shape = first,
            (b"\"", 'q') => self.set_protection(first),
            (b"!", 'p') => self.soft_reset(),
            (b"=", 'u') => self.kitty.set(first, nth(1)),
            (b">", 'u') => self.kitty.push(first, self.is_alternate()),
            (b"<", 'u') => self.kitty.pop(count, self.is_alternate()),
            _ => self.answer_csi(intermediates, action, first),
        }
        self.end_sequence();
    }

    fn esc_dispatch(&mut self, intermediates: &[u8], _: bool, action: u8) {
        match (intermediates, action) {
            (b"", b'7') => self.save_cursor(),
            (b"", b'8') => self.restore_cursor(),
            (b"", b'D') => self.index(),
            (b"", b'E') => {
                self.active.x = 0;
                self.index();
            }
            (b"", b'M') => self.reverse_index(),
            (b"", b'H') => self.active.tabs.set(self.active.x, true),
            (b"", b'=' | b'>') => self.modes.set(Modes::APPLICATION_KEYPAD, action == b'='),
            (b"", b'c') => self.full_reset(),
            (b"", b'~') => self.charsets.active_slot = 1,
            (b"", b'n' | b'}') => self.charsets.active_slot = 2,
            (b"", b'o' | b'|') => self.charsets.active_slot = 3,
            (b"(", name) => self.charsets.designate(0, name),
            (b")" | b"-", name) => self.charsets.designate(1, name),
            (b"*" | b".", name) => self.charsets.designate(2, name),
            (b"+", name) => self.charsets.designate(3, name),
            (b"%", b'@' | b'G') => {
                self.charsets.active_slot = 0;
                self.charsets.designate_ascii(0);
            }
            (b"#", b'8') => self.fill_with_alignment_pattern(),
            _ => {}
        }
        self.end_sequence();
    }

    fn osc_dispatch(&mut self, fields: &[&[u8]], bell_terminated: bool) {
        self.operating_system_command(fields, if bell_terminated { "\x07" } else { "\x1b\\" });
        self.end_sequence();
    }

    fn hook(&mut self, _: &Params, intermediates: &[u8], _: bool, action: char) {
        self.question = match (intermediates, action) {
            ([kind @ (b'$' | b'+')], 'q') => Some((*kind, Vec::new())),
            _ => None,
        };
    }

    fn put(&mut self, byte: u8) {
        if let Some((_, asked)) = self
            .question
            .as_mut()
            .filter(|(_, asked)| asked.len() < QUESTION_BYTES)
        {
            asked.push(byte);
        }
    }

    fn unhook(&mut self) {
        match self.question.take() {
            Some((b'$', name)) => self.answer_setting(&name),
            Some((_, names)) => self.answer_capabilities(&names),
            None => {}
        }
        self.end_sequence();
    }
}
