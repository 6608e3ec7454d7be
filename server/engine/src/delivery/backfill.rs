//! The whole scrollback on its way to a viewer that was skipped ahead. It takes only the room
//! that output leaves, so an echo never waits for more than one window of it.

use protocol::limits::OUTPUT_BEHIND_BACKFILL_BYTES;
use protocol::{Frame, FrameKind, ServerMessage};

use crate::output::Output;

struct Underway {
    bytes: Vec<u8>,
    sent: usize,
    cut: u64,
}

#[derive(Default)]
pub struct Backfill {
    underway: Option<Underway>,
    /// What the viewer was last told.
    is_known_short: Option<bool>,
}

impl Backfill {
    /// The viewer drops its part too, at a snapshot or a layout.
    pub fn abandon(&mut self) {
        self.underway = None;
    }

    pub fn news(&mut self, is_short: bool) -> Option<ServerMessage> {
        (self.is_known_short.replace(is_short) != Some(is_short)).then_some(
            ServerMessage::Scrollback {
                complete: !is_short,
            },
        )
    }

    pub fn is_underway(&self) -> bool {
        self.underway.is_some()
    }

    /// For a viewer that has been sent all of the output. Also returns whether it is the last.
    pub fn next_frame(&mut self, output: &Output, max_bytes: usize) -> (Vec<u8>, bool) {
        let end = output.log.end();
        self.underway
            .take_if(|old| end - old.cut > OUTPUT_BEHIND_BACKFILL_BYTES as u64);
        let Underway { bytes, sent, cut } = self.underway.get_or_insert_with(|| {
            let snapshot = output.screen.snapshot(usize::MAX);
            let [front, back] = output.log.read(end - snapshot.rewind as u64..end);
            Underway {
                bytes: [&snapshot.bytes, front, back].concat(),
                sent: 0,
                cut: end,
            }
        });
        let start = std::mem::replace(sent, bytes.len().min(*sent + max_bytes));
        let is_last = *sent == bytes.len();
        let kind = if is_last {
            FrameKind::BackfillEnd
        } else {
            FrameKind::BackfillPart
        };
        let frame = Frame::encode(kind, *cut, &[&bytes[start..*sent]]);
        self.underway.take_if(|_| is_last);
        (frame, is_last)
    }
}
