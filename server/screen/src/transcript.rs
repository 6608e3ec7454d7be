//! Output as a person would have read it: a progress bar is its last state, and a wrapped line is
//! one line.

use protocol::GridSize;

use crate::buffer::Buffer;
use crate::row::Row;
use crate::scrollback::{Scrollback, Unpacker};
use crate::{Event, Screen};

/// Plays output on a blank screen, and keeps the text that scrolls off it.
pub struct Transcript {
    screen: Screen,
    scrolled_off: Lines,
    unpacker: Unpacker,
    /// The empty lines and columns before the cursor at the start, which are not output.
    lead: (usize, usize),
}

#[derive(Clone, Default)]
struct Lines {
    text: String,
    has_row: bool,
    /// Blank cells at the end of the last row, which count if the next one continues it.
    blanks: usize,
}

impl Lines {
    fn push(&mut self, row: &Row) {
        match (self.has_row, row.wrapped) {
            (true, true) => self.text.extend(std::iter::repeat_n(' ', self.blanks)),
            (true, false) => self.text.push('\n'),
            (false, _) => self.has_row = true,
        }
        self.text.push_str(&row.text());
        self.blanks = row
            .cells
            .iter()
            .rev()
            .take_while(|cell| cell.character == ' ')
            .count();
    }
}

impl Transcript {
    /// For output that starts at the top left, in the default modes.
    pub fn new(size: GridSize) -> Self {
        Self {
            screen: Screen::new(size),
            scrolled_off: Lines::default(),
            unpacker: Unpacker::new(size.cols().into()),
            lead: (0, 0),
        }
    }

    /// For output that carries on from `origin`'s cursor and modes.
    pub fn continuing(origin: &Screen, size: GridSize) -> Self {
        let mut transcript = Self {
            screen: origin.blank_copy(),
            ..Self::new(size)
        };
        transcript.screen.resize(size);
        transcript.lead = (transcript.text().len(), transcript.screen.emulator.active.x);
        transcript
    }

    /// Feed at most a few KiB at a time, so that no line leaves the scrollback unread.
    pub fn feed(&mut self, bytes: &[u8]) -> Vec<Event> {
        let events = self.screen.feed(bytes).collect();
        let emulator = &mut self.screen.emulator;
        let scrollback = emulator
            .active
            .scrollback
            .as_mut()
            .or(emulator.inactive.scrollback.as_mut());
        for packed in scrollback
            .map(std::mem::take)
            .map(Scrollback::into_rows)
            .unwrap_or_default()
        {
            self.scrolled_off.push(&self.unpacker.unpack(&packed));
        }
        events
    }

    /// Up to the cursor's row or the last with text, whichever is lower. A full-screen program's
    /// rows follow the main screen's.
    pub fn text(&self) -> String {
        let emulator = &self.screen.emulator;
        let main = emulator.is_alternate().then_some(&emulator.inactive);
        let mut text = self.text_with(main.into_iter().chain([&emulator.active]));
        for (blank, most) in [(b'\n', self.lead.0), (b' ', self.lead.1)] {
            text.drain(
                ..text
                    .bytes()
                    .take(most)
                    .take_while(|byte| *byte == blank)
                    .count(),
            );
        }
        text
    }

    /// Without the rows of a full-screen program.
    pub fn main_text(&self) -> String {
        let emulator = &self.screen.emulator;
        self.text_with([if emulator.is_alternate() {
            &emulator.inactive
        } else {
            &emulator.active
        }])
    }

    fn text_with<'a>(&self, buffers: impl IntoIterator<Item = &'a Buffer>) -> String {
        let mut lines = self.scrolled_off.clone();
        for buffer in buffers {
            let last = buffer
                .rows
                .iter()
                .rposition(|row| row.text_width() > 0)
                .unwrap_or(0)
                .max(buffer.y);
            buffer.rows.range(..=last).for_each(|row| lines.push(row));
        }
        lines.text
    }

    /// The bytes of text that have scrolled off.
    pub fn settled_bytes(&self) -> usize {
        self.scrolled_off.text.len()
    }

    /// Forgets all but the last `bytes` of what has scrolled off.
    pub fn keep_last(&mut self, bytes: usize) {
        let text = &mut self.scrolled_off.text;
        text.drain(..text.ceil_char_boundary(text.len().saturating_sub(bytes)));
    }

    /// How many of the last bytes fed are the start of an unfinished sequence or character.
    pub fn unfinished_bytes(&self) -> usize {
        Some(self.screen.decoder.unfinished())
            .filter(|tail| tail.verbatim)
            .map_or(0, |tail| tail.bytes.len())
    }
}
