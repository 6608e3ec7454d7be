//! Keeping the place of someone who has scrolled back, when a resize is followed by a snapshot.

use protocol::FrameKind;

/// One for each connection. Places are in lines from the end.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum ReadingPlace {
    #[default]
    Free,
    Resized(f64),
    /// The snapshot may have come without the lines that were being read.
    Redrawn(f64),
}

impl ReadingPlace {
    /// Follows every frame, and returns the place to go back to once that has been written.
    pub fn follow(&mut self, kind: FrameKind) -> Option<f64> {
        let (next, place) = match (*self, kind) {
            (Self::Resized(place), FrameKind::SnapshotEnd) => (Self::Redrawn(place), Some(place)),
            (Self::Redrawn(place), FrameKind::BackfillEnd) => (Self::Free, Some(place)),
            (Self::Resized(_), FrameKind::Output) | (Self::Redrawn(_), FrameKind::SnapshotEnd) => {
                (Self::Free, None)
            }
            (same, _) => (same, None),
        };
        *self = next;
        place.filter(|lines| *lines > 0.0)
    }
}

#[cfg(test)]
mod tests {
    use FrameKind::*;

    use super::*;

    #[test]
    fn only_the_snapshot_of_the_resize_and_its_backfill_go_back() {
        let places = |kinds: [FrameKind; 4]| {
            let mut place = ReadingPlace::Resized(7.0);
            kinds.map(|kind| place.follow(kind))
        };
        assert_eq!(
            places([SnapshotPart, SnapshotEnd, Output, BackfillEnd]),
            [None, Some(7.0), None, Some(7.0)]
        );
        assert_eq!(
            places([Output, SnapshotEnd, Output, BackfillEnd]),
            [None; 4]
        );
        assert_eq!(
            places([SnapshotEnd, Output, SnapshotEnd, BackfillEnd]),
            [Some(7.0), None, None, None]
        );
    }
}
