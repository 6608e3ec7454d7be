//! Putting together scrollback that arrives in the background, between frames of output.

use protocol::limits::OUTPUT_BEHIND_BACKFILL_BYTES;
use protocol::{Frame, FrameKind};

struct Underway {
    cut: u64,
    snapshot: Vec<u8>,
    output_since: Vec<u8>,
}

/// One for each connection. It holds at most one snapshot, and a bounded amount of output.
#[derive(Default)]
pub struct Backfill(Option<Underway>);

impl Backfill {
    /// At a change of layout. The server starts again too.
    pub fn abandon(&mut self) {
        self.0 = None;
    }

    /// Follows every frame. At a backfill's end it returns the bytes that bring an emulator to the
    /// present with all of its scrollback.
    pub fn follow(&mut self, frame: Frame<'_>) -> Option<Vec<u8>> {
        match frame.kind {
            FrameKind::SnapshotPart | FrameKind::SnapshotEnd => self.abandon(),
            FrameKind::Output => {
                self.0.as_mut()?.output_since.extend_from_slice(frame.bytes);
                self.0
                    .take_if(|underway| underway.output_since.len() > OUTPUT_BEHIND_BACKFILL_BYTES);
            }
            FrameKind::BackfillPart | FrameKind::BackfillEnd => {
                self.0.take_if(|underway| underway.cut != frame.sequence);
                let empty = Underway {
                    cut: frame.sequence,
                    snapshot: Vec::new(),
                    output_since: Vec::new(),
                };
                self.0
                    .get_or_insert(empty)
                    .snapshot
                    .extend_from_slice(frame.bytes);
            }
        }
        let whole = self.0.take_if(|_| frame.kind == FrameKind::BackfillEnd)?;
        Some([whole.snapshot, whole.output_since].concat())
    }
}

#[cfg(test)]
mod tests {
    use FrameKind::*;

    use super::*;

    fn last_result(frames: &[(FrameKind, u64, &str)]) -> Option<Vec<u8>> {
        let mut backfill = Backfill::default();
        let follow = |&(kind, sequence, text): &(_, _, &str)| {
            backfill.follow(Frame {
                kind,
                sequence,
                bytes: text.as_bytes(),
            })
        };
        frames.iter().map(follow).collect::<Vec<_>>().pop()?
    }

    #[test]
    fn the_output_since_the_cut_follows_the_snapshot() {
        let frames = [
            (Output, 1, "x"),
            (BackfillPart, 1, "A"),
            (Output, 2, "y"),
            (BackfillEnd, 1, "B"),
        ];
        assert_eq!(last_result(&frames).unwrap(), b"ABy");
    }

    #[test]
    fn a_snapshot_or_a_new_cut_starts_it_again() {
        assert_eq!(
            last_result(&[
                (BackfillPart, 1, "A"),
                (SnapshotEnd, 1, "s"),
                (BackfillEnd, 1, "B")
            ])
            .unwrap(),
            b"B"
        );
        assert_eq!(
            last_result(&[
                (BackfillPart, 1, "A"),
                (Output, 2, "y"),
                (BackfillEnd, 2, "B")
            ])
            .unwrap(),
            b"B"
        );
    }
}
