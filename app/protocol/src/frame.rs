//! The binary frames that carry terminal bytes to a client.

const HEADER_BYTES: usize = 9;
/// Added to the kind of a frame whose bytes are raw DEFLATE.
const DEFLATED: u8 = 0x80;

/// What a frame's bytes are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FrameKind {
    Output = 0,
    SnapshotPart = 1,
    SnapshotEnd = 2,
    /// A snapshot with the whole scrollback, sent between frames of output. Once it is complete,
    /// an emulator plays it and then the output since its cut again.
    BackfillPart = 3,
    BackfillEnd = 4,
}

/// A view of one encoded frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Frame<'a> {
    pub kind: FrameKind,
    /// How many bytes the PTY had produced at the end of this output, or at the snapshot's cut.
    pub sequence: u64,
    pub bytes: &'a [u8],
}

impl<'a> Frame<'a> {
    /// Encodes a frame whose bytes are `parts`, in order.
    pub fn encode(kind: FrameKind, sequence: u64, parts: &[&[u8]]) -> Vec<u8> {
        let length: usize = parts.iter().map(|part| part.len()).sum();
        let mut frame = Vec::with_capacity(HEADER_BYTES + length);
        frame.push(kind as u8);
        frame.extend_from_slice(&sequence.to_be_bytes());
        parts.iter().for_each(|part| frame.extend_from_slice(part));
        frame
    }

    /// What goes before this frame's bytes once they are deflated.
    pub fn deflated_header(&self) -> Vec<u8> {
        let mut header = Self::encode(self.kind, self.sequence, &[]);
        header[0] |= DEFLATED;
        header
    }

    /// If a frame's bytes are deflated, takes them, and leaves the plain header for them to follow.
    pub fn take_deflated(frame: &mut Vec<u8>) -> Option<Vec<u8>> {
        (frame.len() >= HEADER_BYTES && frame[0] & DEFLATED != 0).then(|| {
            frame[0] ^= DEFLATED;
            frame.split_off(HEADER_BYTES)
        })
    }

    /// `None` for a frame that is too short or of an unknown kind.
    pub fn decode(frame: &'a [u8]) -> Option<Self> {
        let ([kind, sequence @ ..], bytes) = frame.split_first_chunk::<HEADER_BYTES>()?;
        let kind = match kind {
            0 => FrameKind::Output,
            1 => FrameKind::SnapshotPart,
            2 => FrameKind::SnapshotEnd,
            3 => FrameKind::BackfillPart,
            4 => FrameKind::BackfillEnd,
            _ => return None,
        };
        Some(Self {
            kind,
            sequence: u64::from_be_bytes(*sequence),
            bytes,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_header_is_a_kind_and_a_big_endian_sequence() {
        let encoded = Frame::encode(FrameKind::SnapshotEnd, 258, &[b"a", b"b"]);
        assert_eq!(encoded, [2, 0, 0, 0, 0, 0, 0, 1, 2, b'a', b'b']);
        let expected = Frame {
            kind: FrameKind::SnapshotEnd,
            sequence: 258,
            bytes: b"ab",
        };
        assert_eq!(Frame::decode(&encoded), Some(expected));
    }

    #[test]
    fn short_and_unknown_frames_are_refused() {
        assert_eq!(Frame::decode(&[0; 8]), None);
        assert_eq!(Frame::decode(&[9; 9]), None);
    }
}
