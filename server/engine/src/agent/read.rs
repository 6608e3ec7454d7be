//! Rendering shared output as text, a page at a time.

use std::time::{Duration, Instant};

use protocol::GridSize;
use protocol::agent::{Display, Text};
use screen::Transcript;

use super::view::{Excerpt, Piece};

/// Small enough that the costliest sequences cannot overrun the time limit by much.
pub const FEED_BYTES: usize = 512;
/// Output can be made to take minutes to render. A page ends early instead.
pub const RENDER_TIME: Duration = Duration::from_millis(500);
/// How far a page runs on to end at the end of a line.
const LINE_BYTES: usize = 4096;
/// Raw bytes rendered for each byte of text wanted from the end of the output.
pub const RAW_FOR_EACH_TEXT_BYTE: u64 = 16;

/// The excerpt's text from its start, up to `max_bytes`.
pub fn page(excerpt: &Excerpt, size: GridSize, max_bytes: usize) -> Text {
    let deadline = Instant::now() + RENDER_TIME;
    let mut page = Text { sequence: excerpt.end, gap: excerpt.is_cut, ..Text::default() };
    for (index, piece @ Piece { start, bytes, .. }) in excerpt.pieces.iter().enumerate() {
        page.gap |= index > 0;
        if page.output.len() < max_bytes {
            end_line(&mut page.output);
        }
        let skipped = if index == 0 && excerpt.is_cut { partial_line(bytes) } else { 0 };
        let room = max_bytes.saturating_sub(page.output.len());
        let fitted =
            fit(&bytes[skipped..], piece.transcript(size), room, page.output.is_empty(), deadline);
        page.output += &fitted.output;
        page.sequence = start + skipped as u64 + fitted.sequence;
        page.truncated = fitted.truncated;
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
    for (index, piece @ Piece { start, bytes, .. }) in excerpt.pieces.iter().enumerate() {
        let mut transcript = piece.transcript(size);
        let mut fed = if index == 0 && starts_late { partial_line(bytes) } else { 0 };
        for slice in bytes[fed..].chunks(FEED_BYTES).take_while(|_| Instant::now() < deadline) {
            transcript.feed(slice);
            transcript.keep_last(2 * max_bytes);
            fed += slice.len();
        }
        end_line(&mut tail.output);
        tail.output += &transcript.text();
        tail.sequence = start + (fed - transcript.unfinished_bytes()) as u64;
        if fed < bytes.len() {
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
    memchr::memchr(b'\n', &bytes[..bytes.len().min(LINE_BYTES)]).map_or(0, |end| end + 1)
}

/// Renders as many whole lines as fit in `room`. The result's sequence counts from `bytes`.
fn fit(
    bytes: &[u8],
    mut transcript: Transcript,
    room: usize,
    must_advance: bool,
    deadline: Instant,
) -> Text {
    let (mut fitted, mut fed) = (Text::default(), 0);
    while fed < bytes.len() {
        // A byte seldom makes more than a byte of text, so a quarter of the room seldom overfills.
        let least = (fed + room.saturating_sub(fitted.output.len()) / 4).min(bytes.len() - 1);
        let reach = &bytes[least
            ..bytes.len().min(least + LINE_BYTES.min(room.saturating_sub(least - fed).max(1)))];
        let end = least
            + memchr::memchr(b'\n', reach)
                .map_or(if least + reach.len() == bytes.len() { reach.len() } else { 1 }, |at| {
                    at + 1
                });
        for slice in bytes[fed..end].chunks(FEED_BYTES) {
            transcript.feed(slice);
            fed += slice.len();
            if transcript.settled_bytes() > room || Instant::now() >= deadline {
                break;
            }
        }
        let (mut output, sequence) =
            (transcript.text(), (fed - transcript.unfinished_bytes()) as u64);
        let overflows = output.len() > room;
        if !overflows || must_advance && fitted.sequence == 0 {
            output.truncate(output.floor_char_boundary(room));
            fitted = Text { output, sequence, ..fitted };
        }
        if overflows || fed < bytes.len() && Instant::now() >= deadline {
            return Text { truncated: true, ..fitted };
        }
    }
    fitted
}
