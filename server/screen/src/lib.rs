//! A terminal screen that ends up in the state xterm.js would, answers queries, and can write
//! itself out as a snapshot. It is pure: no I/O and no clock.
//!
//! Where xterm.js departs from a real VT, this follows xterm.js, because a viewer restored from a
//! snapshot must equal one that never left. `end2end/tests/exactness` holds the two together.

mod buffer;
mod cell;
mod charset;
mod colors;
mod decoder;
mod emulator;
mod modes;
mod paint;
mod reflow;
mod row;
mod runs;
mod scrollback;
mod simple_lines;
mod snapshot;
mod style;
mod tabs;
mod transcript;
mod width;
mod width_table;

use protocol::{GridSize, Progress, Theme};

use decoder::Decoder;
use emulator::Emulator;
use simple_lines::SimpleLines;
pub use snapshot::Snapshot;
pub use transcript::Transcript;

/// A few bytes can repaint a whole screen.
const STEP_BYTES: usize = 512;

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
    /// OSC 133 D, with the exit code if the shell gave it.
    CommandFinished(Option<i32>),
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

    /// Applies as much of the output as is sure to be quick. Returns how many bytes that was.
    pub fn feed_some(&mut self, bytes: &[u8]) -> (usize, impl Iterator<Item = Event> + '_) {
        let whole_characters = if self.decoder.is_inside_character() {
            &[]
        } else {
            bytes
        };
        let lines = SimpleLines::find(&self.emulator, whole_characters);
        let length = match lines.bytes() {
            0 if bytes.len() <= STEP_BYTES => bytes.len(),
            // Simple lines may start at the next line.
            0 => memchr::memrchr(b'\n', &bytes[..STEP_BYTES]).map_or(STEP_BYTES, |end| end + 1),
            length => length,
        };
        let scrolled = lines.scroll_past(&mut self.emulator);
        (length, self.feed(&bytes[scrolled..length]))
    }

    /// The grid, without the scrollback.
    pub fn size(&self) -> GridSize {
        self.emulator.size
    }

    /// Changes the grid and rewraps the main screen and the scrollback.
    pub fn resize(&mut self, size: GridSize) {
        self.emulator.resize(size);
    }

    /// Sets the colours that queries are answered with.
    pub fn set_theme(&mut self, theme: Theme) {
        self.emulator.colors.theme = theme;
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

    /// Whether the alternate screen, which full-screen programs use, is showing.
    pub fn is_alternate(&self) -> bool {
        self.emulator.is_alternate()
    }

    /// Whether arrows should be sent as `ESC O` sequences (DECCKM).
    pub fn has_application_cursor(&self) -> bool {
        self.emulator
            .modes
            .contains(modes::Modes::APPLICATION_CURSOR)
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
