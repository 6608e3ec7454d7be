//! Following shared output until a command ends.

use std::time::Instant;

use protocol::GridSize;
use protocol::agent::Text;
use screen::{Event, Transcript};

use super::read::{FEED_BYTES, RENDER_TIME, end_line, keep_last, partial_line};
use super::view::{Excerpt, Piece};

/// The text that a wait returns, and that is kept for patterns to match across steps.
pub const WAIT_BYTES: usize = 32 * 1024;
/// Rendered before a pattern is tried again, so that no text scrolls past it untried.
const STEP_BYTES: usize = 64 * 1024;

pub struct Watch {
    size: GridSize,
    transcript: Transcript,
    /// The text before the last pause.
    earlier: String,
    /// The next byte to render.
    pub sequence: u64,
    pub gap: bool,
    truncated: bool,
    /// A command has started, and the text is now its own.
    pub has_command: bool,
    /// The exit code of the command that ended, if its mark gave one.
    pub finished: Option<Option<i32>>,
}

impl Watch {
    pub fn new(after: u64, size: GridSize) -> Self {
        let transcript = Transcript::new(size);
        Self {
            size,
            transcript,
            earlier: String::new(),
            sequence: after,
            gap: false,
            truncated: false,
            has_command: false,
            finished: None,
        }
    }

    /// Renders the next part of an excerpt that starts at `self.sequence`, and stops just after a
    /// command's end mark.
    pub fn step(&mut self, excerpt: &Excerpt) {
        self.truncated |= self.transcript.settled_bytes() > WAIT_BYTES;
        self.transcript.keep_last(WAIT_BYTES);
        let deadline = Instant::now() + RENDER_TIME;
        let mut budget = STEP_BYTES;
        for (index, piece @ Piece { start, bytes, .. }) in excerpt.pieces.iter().enumerate() {
            let skipped = if index == 0 && excerpt.is_cut {
                partial_line(bytes)
            } else {
                0
            };
            // A pause at the very sequence is seen by every step, and only breaks the text once.
            if (index > 0 || excerpt.is_cut) && (!bytes.is_empty() || !self.gap) {
                self.earlier = self.text().output;
                end_line(&mut self.earlier);
                self.transcript = piece.transcript(self.size);
                self.gap = true;
            }
            self.sequence = start + skipped as u64;
            // A mark ends at BEL or at the backslash of ST, so one is always last in its slice.
            let marks = bytes[skipped..].split_inclusive(|byte| matches!(byte, 0x07 | b'\\'));
            for slice in marks.flat_map(|part| part.chunks(FEED_BYTES)) {
                self.feed(slice);
                budget = budget.saturating_sub(slice.len());
                if self.finished.is_some() || budget == 0 || Instant::now() >= deadline {
                    return;
                }
            }
        }
    }

    fn feed(&mut self, slice: &[u8]) {
        self.sequence += slice.len() as u64;
        for event in self.transcript.feed(slice) {
            match event {
                // Only the first: later ones are a shell inside the command.
                Event::CommandStarted(_) if !self.has_command => {
                    *self = Self {
                        has_command: true,
                        gap: self.gap,
                        ..Self::new(self.sequence, self.size)
                    };
                }
                Event::CommandFinished(exit_code) => self.finished = Some(exit_code),
                _ => {}
            }
        }
    }

    /// All the text that is held, for a pattern.
    pub fn whole_text(&self) -> String {
        self.earlier.clone() + &self.transcript.text()
    }

    pub fn text(&self) -> Text {
        let sequence = self.sequence - self.transcript.unfinished_bytes() as u64;
        let mut text = Text {
            output: self.whole_text(),
            sequence,
            gap: self.gap,
            truncated: self.truncated,
        };
        keep_last(&mut text, WAIT_BYTES);
        text
    }
}
