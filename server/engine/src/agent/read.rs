//! Rendering shared output as text, a page at a time.

use std::time::{Duration, Instant};

use memchr::{memchr, memmem};
use protocol::GridSize;
use protocol::agent::{Display, Text};
use screen::Transcript;

use super::view::Excerpt;

/// Small enough that the costliest sequences cannot overrun the time limit by much.
pub const FEED_BYTES: usize = 512;
/// Output can be made to take minutes to render. A page ends early instead.
pub const RENDER_TIME: Duration = Duration::from_millis(500);
/// How far a page runs on to end at the end of a line.
const LINE_BYTES: usize = 4096;
const RAW_FOR_EACH_TEXT_BYTE: u64 = 16;
const TO_FULL_SCREEN: &[u8] = b"\x1b[?1049h";

/// How much of the end of the output to render, for this much text.
pub fn raw_bytes_for(text_bytes: usize) -> u64 {
    text_bytes.max(LINE_BYTES) as u64 * RAW_FOR_EACH_TEXT_BYTE
}

/// A page from the sequence `after`, at which the excerpt starts.
pub fn since(
    after: u64,
    excerpt: &Excerpt,
    display: &Display,
    size: GridSize,
    max_bytes: usize,
) -> Text {
    let mut text = page(excerpt, size, max_bytes);
    let is_all_that_is_new = after < excerpt.end && !text.truncated;
    // A range that holds the switch to a full-screen program renders all of its screen anyway.
    let has_switch = excerpt
        .pieces
        .iter()
        .any(|piece| memmem::find(&piece.bytes, TO_FULL_SCREEN).is_some());
    if display.alternate && is_all_that_is_new && !has_switch {
        show_screen(&mut text, display, max_bytes);
    }
    text
}

/// The end of the output, or a full-screen program's screen.
pub fn latest(excerpt: &Excerpt, display: &Display, size: GridSize, max_bytes: usize) -> Text {
    let mut text = tail(excerpt, size, max_bytes);
    if display.alternate {
        show_screen(&mut text, display, max_bytes);
    }
    text
}

/// The excerpt's text from its start, up to `max_bytes`.
pub fn page(excerpt: &Excerpt, size: GridSize, max_bytes: usize) -> Text {
    let deadline = Instant::now() + RENDER_TIME;
    let mut page = Text {
        sequence: excerpt.end,
        gap: excerpt.is_cut,
        ..Text::default()
    };
    for (index, piece) in excerpt.pieces.iter().enumerate() {
        let follows_pause = index > 0;
        page.gap |= follows_pause;
        if page.output.len() < max_bytes {
            end_line(&mut page.output);
        }
        let skipped = if excerpt.is_cut && !follows_pause {
            partial_line(&piece.bytes)
        } else {
            0
        };
        let room = Room {
            bytes: max_bytes.saturating_sub(page.output.len()),
            must_advance: page.output.is_empty(),
            deadline,
        };
        let fitted = room.fill(&piece.bytes[skipped..], piece.transcript(size));
        page.output += &fitted.text;
        page.sequence = piece.start + (skipped + fitted.raw_bytes) as u64;
        page.truncated = fitted.has_more;
        if page.truncated {
            break;
        }
    }
    page
}

/// The end of the excerpt's text, up to `max_bytes`.
pub fn tail(excerpt: &Excerpt, size: GridSize, max_bytes: usize) -> Text {
    let deadline = Instant::now() + RENDER_TIME;
    let starts_late = excerpt.pieces.first().is_some_and(|piece| piece.start > 0);
    let mut tail = Text {
        sequence: excerpt.end,
        gap: excerpt.pieces.len() > 1,
        truncated: starts_late,
        ..Text::default()
    };
    for (index, piece) in excerpt.pieces.iter().enumerate() {
        let mut transcript = piece.transcript(size);
        let mut fed = if index == 0 && starts_late {
            partial_line(&piece.bytes)
        } else {
            0
        };
        for slice in piece.bytes[fed..].chunks(FEED_BYTES) {
            if Instant::now() >= deadline {
                break;
            }
            transcript.feed(slice);
            transcript.keep_last(2 * max_bytes);
            fed += slice.len();
        }
        end_line(&mut tail.output);
        tail.output += &transcript.text();
        tail.sequence = piece.start + (fed - transcript.unfinished_bytes()) as u64;
        if fed < piece.bytes.len() {
            tail.truncated = true;
            break;
        }
    }
    keep_last(&mut tail, max_bytes);
    tail
}

/// A full-screen program only sends what changes, so its text is the screen as it stands.
pub fn show_screen(text: &mut Text, display: &Display, max_bytes: usize) {
    text.output = display.lines.join("\n").trim_end().into();
    keep_last(text, max_bytes);
}

pub fn keep_last(text: &mut Text, max_bytes: usize) {
    let excess = text.output.len().saturating_sub(max_bytes);
    text.truncated |= excess > 0;
    text.output.drain(..text.output.ceil_char_boundary(excess));
}

pub fn end_line(text: &mut String) {
    if !text.is_empty() && !text.ends_with('\n') {
        text.push('\n');
    }
}

/// The length of a first line whose start is missing, and which may begin inside a sequence.
pub fn partial_line(bytes: &[u8]) -> usize {
    let start = &bytes[..bytes.len().min(LINE_BYTES)];
    memchr(b'\n', start).map_or(0, |end| end + 1)
}

/// What is left of a page.
struct Room {
    bytes: usize,
    /// The page is empty, so a line that is too long is cut, and not left for the next page.
    must_advance: bool,
    deadline: Instant,
}

#[derive(Default)]
struct Fitted {
    text: String,
    /// How much output the text stands for.
    raw_bytes: usize,
    has_more: bool,
}

impl Room {
    /// Renders as many whole lines as fit. Rendering cannot be undone, so it goes in ever smaller
    /// steps and keeps the result of the last one that fitted.
    fn fill(&self, output: &[u8], mut transcript: Transcript) -> Fitted {
        let mut fitted = Fitted::default();
        let mut fed = 0;
        while fed < output.len() {
            let step = self.next_step(&output[fed..], fitted.text.len());
            fed += self.feed(&mut transcript, step);
            let mut text = transcript.text();
            let overflows = text.len() > self.bytes;
            if !overflows || self.must_advance && fitted.raw_bytes == 0 {
                text.truncate(text.floor_char_boundary(self.bytes));
                fitted.text = text;
                fitted.raw_bytes = fed - transcript.unfinished_bytes();
            }
            fitted.has_more = overflows || fed < output.len() && self.is_overdue();
            if fitted.has_more {
                break;
            }
        }
        fitted
    }

    /// The start of `output` that will probably still fit, up to the end of a line if one is near.
    fn next_step<'a>(&self, output: &'a [u8], used: usize) -> &'a [u8] {
        // A byte seldom makes more than a byte of text, so a quarter of the room seldom overfills.
        let least = (self.bytes.saturating_sub(used) / 4).min(output.len() - 1);
        let reach = self.bytes.saturating_sub(least).clamp(1, LINE_BYTES);
        let most = output.len().min(least + reach);
        let length = match memchr(b'\n', &output[least..most]) {
            Some(line_end) => least + line_end + 1,
            None if most == output.len() => most,
            None => least + 1,
        };
        &output[..length]
    }

    /// Returns how many bytes it fed before the room or the time ran out.
    fn feed(&self, transcript: &mut Transcript, step: &[u8]) -> usize {
        let mut fed = 0;
        for slice in step.chunks(FEED_BYTES) {
            transcript.feed(slice);
            fed += slice.len();
            if transcript.settled_bytes() > self.bytes || self.is_overdue() {
                break;
            }
        }
        fed
    }

    fn is_overdue(&self) -> bool {
        Instant::now() >= self.deadline
    }
}
