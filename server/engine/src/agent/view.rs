//! What an agent may know of a terminal. Output produced during a pause never enters it.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Instant;

use protocol::agent::{Cursor, Display};
use protocol::{Activity, GridSize};
use screen::{Event, Screen, Transcript};

use crate::activity::Tracker;
use crate::output::Output;

/// Older stretches are given up, as if they had left the log.
const MOST_SPANS: usize = 256;

/// A stretch of shared output. An agent's sequences count shared bytes only.
struct Span {
    sequence: u64,
    log_start: u64,
    length: u64,
    /// After a pause, a blank screen with the true cursor and modes.
    origin: Option<Arc<Screen>>,
}

/// Shared output with no pause in it.
pub struct Piece {
    pub start: u64,
    pub bytes: Vec<u8>,
    /// Known for a piece that starts at a resume.
    origin: Option<Arc<Screen>>,
}

impl Piece {
    /// An empty transcript to play the bytes on.
    pub fn transcript(&self, size: GridSize) -> Transcript {
        match &self.origin {
            Some(origin) => Transcript::continuing(origin, size),
            None => Transcript::new(size),
        }
    }
}

/// Shared output, copied out so that it is rendered without holding the terminal.
#[derive(Default)]
pub struct Excerpt {
    /// A pause lies between any two.
    pub pieces: Vec<Piece>,
    /// Output after the sequence asked for has left the log.
    pub is_cut: bool,
    pub end: u64,
}

pub struct AgentView {
    spans: VecDeque<Span>,
    is_paused: bool,
    /// How many times a pause has been asked for.
    pub pauses: u64,
    /// The agents of those to whom the terminal was shared read nothing before this sequence.
    pub outsiders_start: u64,
    /// Until the first pause the terminal's own screen and activity serve.
    own: Option<(Screen, Tracker)>,
}

impl AgentView {
    pub fn starting_at(sequence: u64) -> Self {
        Self {
            spans: [Span {
                sequence,
                log_start: sequence,
                length: 0,
                origin: None,
            }]
            .into(),
            is_paused: false,
            pauses: 0,
            outsiders_start: sequence,
            own: None,
        }
    }
    pub fn is_paused(&self) -> bool {
        self.is_paused
    }

    pub fn end(&self) -> u64 {
        self.spans
            .back()
            .map_or(0, |span| span.sequence + span.length)
    }

    /// Follows bytes that have just been added to the log.
    pub fn observe(&mut self, bytes: &[u8], now: Instant) {
        let Some(span) = self.spans.back_mut().filter(|_| !self.is_paused) else {
            return;
        };
        span.length += bytes.len() as u64;
        if let Some((screen, tracker)) = &mut self.own {
            screen
                .feed(bytes)
                .for_each(|event: Event| _ = tracker.observe(event, now));
            screen.forget_scrollback();
        }
    }

    /// Applies a change that is not in the byte stream, such as a resize.
    pub fn change_screen(&mut self, change: impl FnOnce(&mut Screen)) {
        if let Some((screen, _)) = &mut self.own {
            change(screen);
        }
    }

    /// The view goes blank, and stays so until output after the resume fills it.
    pub fn pause(&mut self, output: &Output) {
        self.pauses += 1;
        if !std::mem::replace(&mut self.is_paused, true) {
            self.own = Some((Screen::new(output.screen.size()), Tracker::default()));
        }
    }

    /// Programs draw and erase relative to the cursor, so the view takes up the true one.
    pub fn resume(&mut self, output: &Output) {
        if std::mem::take(&mut self.is_paused) {
            self.change_screen(|screen| *screen = output.screen.blank_copy());
            self.spans.push_back(Span {
                sequence: self.end(),
                log_start: output.log.end(),
                length: 0,
                origin: Some(output.screen.blank_copy().into()),
            });
            self.spans
                .drain(..self.spans.len().saturating_sub(MOST_SPANS));
        }
    }

    /// `None` while the terminal's own activity may be shown.
    pub fn activity(&self) -> Option<&Activity> {
        self.own.as_ref().map(|(_, tracker)| tracker.activity())
    }

    pub fn display(&self, output: &Output) -> Display {
        if self.is_paused {
            return Display {
                sequence: self.end(),
                ..Display::default()
            };
        }
        let screen = self
            .own
            .as_ref()
            .map_or(&output.screen, |(screen, _)| screen);
        let (col, row) = screen.cursor();
        Display {
            lines: screen.lines(),
            cursor: Cursor { row, col },
            alternate: screen.is_alternate(),
            sequence: self.end(),
        }
    }

    /// Nothing while paused, not even what was shared before.
    pub fn excerpt(&self, output: &Output, after: u64) -> Excerpt {
        let after = after.min(self.end());
        if self.is_paused {
            return Excerpt {
                end: after,
                ..Excerpt::default()
            };
        }
        let mut excerpt = Excerpt {
            end: self.end(),
            ..Excerpt::default()
        };
        for span in self
            .spans
            .iter()
            .filter(|span| span.sequence + span.length >= after)
        {
            let evicted = output.log.start().saturating_sub(span.log_start);
            let skipped = after.saturating_sub(span.sequence).max(evicted);
            if skipped <= span.length {
                let bytes = output
                    .log
                    .read(span.log_start + skipped..span.log_start + span.length)
                    .concat();
                let origin = span.origin.clone().filter(|_| skipped == 0);
                excerpt.pieces.push(Piece {
                    start: span.sequence + skipped,
                    bytes,
                    origin,
                });
            }
        }
        excerpt.is_cut = excerpt
            .pieces
            .first()
            .is_none_or(|piece| piece.start > after);
        excerpt
    }
}
