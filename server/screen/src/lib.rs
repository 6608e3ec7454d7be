//! A terminal screen that ends up in the state xterm.js would, answers queries, and can write
//! itself out as a snapshot. It is pure: no I/O and no clock.
//!
//! Where xterm.js departs from a real VT, this follows xterm.js, because a viewer restored from a
//! snapshot must equal one that never left. `end2end/tests/exactness` holds the two together.

mod buffer;
mod cell;
mod charset;
mod clipboard;
mod colors;
mod decoder;
mod emulator;
mod keeping;
mod kitty;
mod marks;
mod modes;
mod paint;
mod reflow;
mod row;
mod runs;
mod scrollback;
mod sgr;
mod simple_lines;
mod snapshot;
mod style;
mod tabs;
mod transcript;
mod width;
mod width_table;

use protocol::keys::KeyModes;
use protocol::{GridSize, Look, Progress, Theme};

use decoder::Decoder;
use emulator::Emulator;
use simple_lines::SimpleLines;
pub use snapshot::Snapshot;
pub use transcript::Transcript;

/// A few bytes can repaint a whole screen.
const STEP_BYTES: usize = 512;

/// Turns off all that can make a terminal unusable, and leaves the modes that a shell sets for itself.
const RECOVERY: &[u8] = b"\x1b[<16u\x1b7\x1b[?1049l\x1b[<16u\x1b7\x1b[r\x1b8\x1b[?9;1000;1004;1006;2026;2031;45l\
    \x1b[?7;25h\x1b[4;20l\x1b(B\x0f\x1b[m\x1b[ q\x1b]8;;\x07\x1b]104\x07\x1b]110\x07\x1b]111\x07\x1b]112\x07";

/// Something in the output that matters beyond the cells.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Event {
    /// The answer to a query, for the program's input.
    Reply(Vec<u8>),
    Bell,
    /// OSC 9, 99 or 777: a message for the person, as the program gave it.
    Notification(String),
    /// OSC 9;4. `None` takes it down.
    Progress(Option<Progress>),
    /// OSC 133 A.
    Prompt,
    /// OSC 133 C, with the command line if the shell gave it.
    CommandStarted(Option<String>),
    /// From the profile: more of a long command line than OSC 133 C gave.
    CommandLine(String),
    /// OSC 133 D, with the exit code if the shell gave it.
    CommandFinished(Option<i32>),
    /// OSC 52: text for the clipboard, or `None` if it was too long.
    Copy(Option<String>),
    /// From `neural-terminal open`: a path or an address.
    Open(String),
    /// OSC 0 or 2.
    Title(String),
    /// OSC 7.
    Folder(String),
    /// Repeat counts so large that they would freeze a browser: send a snapshot instead.
    TooCostlyToReplay,
}

/// The line that holds the cursor, with its wrapped rows joined.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct CursorLine {
    pub before_cursor: String,
    /// Without trailing blanks.
    pub whole: String,
}

/// The state of one terminal.
pub struct Screen {
    decoder: Decoder,
    emulator: Emulator,
}

impl Screen {
    /// A blank screen with the cursor at the top left, as after a reset.
    pub fn new(size: GridSize) -> Self {
        Self {
            decoder: Decoder::default(),
            emulator: Emulator::new(size),
        }
    }

    /// An empty screen with this one's cursor and modes, on which later output lands as it does here.
    pub fn blank_copy(&self) -> Self {
        Self {
            decoder: Decoder::default(),
            emulator: self.emulator.blank_copy(),
        }
    }

    /// Applies output, which may be cut anywhere.
    pub fn feed(&mut self, bytes: &[u8]) -> impl Iterator<Item = Event> + '_ {
        self.decoder.feed(&mut self.emulator, bytes);
        self.emulator.settle_repeat_debt(bytes.len());
        self.emulator.events.drain(..)
    }

    /// Applies as much of the output as is sure to be quick, and nothing past one of the shell's marks.
    /// Returns how many bytes that was.
    pub fn feed_some(&mut self, bytes: &[u8]) -> (usize, impl Iterator<Item = Event> + '_) {
        let whole_characters = if self.decoder.is_inside_character() {
            &[]
        } else {
            bytes
        };
        let lines = SimpleLines::find(&self.emulator, whole_characters);
        let length = match lines.bytes() {
            0 => self.step(bytes),
            length => length,
        };
        let scrolled = lines.scroll_past(&mut self.emulator);
        (length, self.feed(&bytes[scrolled..length]))
    }

    fn step(&self, bytes: &[u8]) -> usize {
        let length = match bytes.len() {
            length @ ..=STEP_BYTES => length,
            // Simple lines may start at the next line.
            _ => memchr::memrchr(b'\n', &bytes[..STEP_BYTES]).map_or(STEP_BYTES, |end| end + 1),
        };
        let step = &bytes[..length];
        let mark = match self.emulator.inside_sequence {
            true => Some(0),
            false => memchr::memmem::find(step, b"\x1b]133;"),
        };
        let end = |start: usize| Some(start + memchr::memchr2(0x07, b'\\', &step[start..])? + 1);
        mark.and_then(end).unwrap_or(length)
    }

    /// The number of the last command that the shell has marked.
    pub fn command_number(&self) -> u32 {
        self.emulator.marks.count
    }

    /// How long that one took.
    pub fn note_duration(&mut self, duration_ms: u64) {
        if let Some(mark) = self.emulator.marks.last_mut() {
            mark.duration_ms = Some(duration_ms);
        }
    }

    /// The grid, without the scrollback.
    pub fn size(&self) -> GridSize {
        self.emulator.size
    }

    /// Changes the grid and rewraps the main screen and the scrollback, exactly as xterm.js does.
    pub fn resize(&mut self, size: GridSize) {
        self.emulator.resize(size);
    }

    /// As [`Self::resize`], but it loses no text and leaves a prompt fit to be redrawn. `edits_line`
    /// if the program will redraw the cursor's line. Returns whether viewers now need a snapshot.
    pub fn resize_keeping_text(&mut self, size: GridSize, edits_line: bool) -> bool {
        self.emulator.resize_keeping_text(size, edits_line)
    }

    /// Other output has come since the prompt, and is not the shell's to redraw.
    pub fn forget_prompt(&mut self) {
        self.emulator.prompt_start = None;
    }

    /// Whether the cursor is in a prompt that its shell would redraw after a resize.
    pub fn has_prompt(&self) -> bool {
        self.emulator.prompt_start.is_some()
    }

    /// Sets what queries are answered with. Returns the report of a change, if the program asked for those.
    pub fn set_look(&mut self, theme: Theme, look: Look) -> Option<String> {
        let colors = &mut self.emulator.colors;
        let is_change = (colors.theme, colors.look.scheme) != (theme, look.scheme);
        (colors.theme, colors.look) = (theme, look);
        let is_wanted = self.emulator.modes.contains(modes::Modes::THEME_REPORTS);
        (is_change && is_wanted).then(|| self.emulator.theme_report())
    }

    /// Undoes what a program left behind, an unfinished sequence included. The text stays.
    pub fn recover(&mut self) {
        self.feed(b"\x18").for_each(drop);
        self.feed(RECOVERY).for_each(drop);
    }

    /// Drops the scrollback and, on the main screen, all but the line that holds the cursor.
    pub fn clear(&mut self) {
        self.emulator.clear();
    }

    /// Describes this state, with as many of the newest scrollback lines as fit the given bytes.
    pub fn snapshot(&self, scrollback_bytes: usize) -> Snapshot {
        snapshot::take(&self.emulator, self.decoder.unfinished(), scrollback_bytes)
    }

    /// Drops the scrollback. Unlike [`Self::clear`], it leaves the screen as it is.
    pub fn forget_scrollback(&mut self) {
        self.emulator.active.clear_scrollback();
        self.emulator.inactive.clear_scrollback();
    }

    /// Erases the main screen, if it lies under a full-screen program.
    pub fn forget_covered(&mut self) {
        if self.is_alternate() {
            self.emulator.inactive = self.emulator.inactive.blank_copy();
        }
    }

    /// Whether the alternate screen, which full-screen programs use, is showing.
    pub fn is_alternate(&self) -> bool {
        self.emulator.is_alternate()
    }

    /// How the program wants its keys.
    pub fn key_modes(&self) -> KeyModes {
        let application_cursor = self
            .emulator
            .modes
            .contains(modes::Modes::APPLICATION_CURSOR);
        KeyModes::new(application_cursor, self.emulator.kitty.flags())
    }

    /// Whether the program wants pastes marked at both ends (mode 2004).
    pub fn has_bracketed_paste(&self) -> bool {
        self.emulator.modes.contains(modes::Modes::BRACKETED_PASTE)
    }

    /// Reads the screen that is showing, as for telling what a prompt asks.
    pub fn cursor_line(&self) -> CursorLine {
        let buffer = &self.emulator.active;
        let mut line = CursorLine::default();
        for y in buffer.cursor_rows() {
            let row = &buffer.rows[y];
            if y == buffer.y {
                line.before_cursor = line.whole.clone() + &row.text_before(buffer.x);
            }
            line.whole += &row.text_before(buffer.cols);
        }
        line.whole.truncate(line.whole.trim_end().len());
        line
    }

    /// The cursor's column and row, from 0.
    pub fn cursor(&self) -> (usize, usize) {
        let buffer = &self.emulator.active;
        (buffer.x.min(buffer.cols - 1), buffer.y)
    }

    /// The text of each row of the screen, without trailing blanks.
    pub fn lines(&self) -> Vec<String> {
        self.emulator
            .active
            .rows
            .iter()
            .map(row::Row::text)
            .collect()
    }
}
