//! A reply or a thought that is being written, and how often it is shown.

use std::time::Duration;

use protocol::RowId;
use protocol::chat::{Body, Reply};
use tokio::time::Instant;

use crate::markdown;

/// Showing a reply costs as much as it is long, so a long one is shown less often. The cost of a
/// second of streaming is then the same however long the reply, and however small its chunks.
const SHOW_INTERVAL: Duration = Duration::from_millis(30);
const SHOW_INTERVAL_PER_BYTE: Duration = Duration::from_micros(1);

pub struct Prose {
    pub is_thought: bool,
    pub row_id: Option<RowId>,
    pub text: String,
    shown_bytes: usize,
    next_showing: Instant,
}

impl Prose {
    pub fn new(is_thought: bool) -> Self {
        Self {
            is_thought,
            row_id: None,
            text: String::new(),
            shown_bytes: 0,
            next_showing: Instant::now(),
        }
    }

    /// When to show the text that people have not seen, if there is any.
    pub fn due(&self) -> Option<Instant> {
        (self.shown_bytes < self.text.len()).then_some(self.next_showing)
    }

    pub async fn rendered(&self) -> Body {
        let reply = Reply {
            html: markdown::render(self.text.clone()).await,
            text: self.text.clone(),
        };
        match self.is_thought {
            true => Body::Thought(reply),
            false => Body::Reply(reply),
        }
    }

    pub fn note_shown(&mut self, now: Instant) {
        self.shown_bytes = self.text.len();
        self.next_showing = now + SHOW_INTERVAL + SHOW_INTERVAL_PER_BYTE * self.shown_bytes as u32;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The bytes rendered for a reply that comes in 4-byte chunks, one each millisecond.
    fn rendered_for(bytes: usize) -> usize {
        let mut reply = Prose::new(false);
        let mut now = Instant::now();
        let mut rendered = 0;
        while reply.text.len() < bytes {
            now += Duration::from_millis(1);
            reply.text.push_str("word");
            if reply.due().is_some_and(|due| now >= due) {
                rendered += reply.text.len();
                reply.note_shown(now);
            }
        }
        rendered
    }

    #[test]
    fn rendering_grows_no_faster_than_the_stream() {
        for bytes in [64_000, 640_000, 6_400_000] {
            assert!(rendered_for(bytes) < 250 * bytes, "{bytes}");
        }
    }
}
