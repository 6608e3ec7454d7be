//! Compresses large frames, each by itself, so that no frame's size depends on another's secrets.

use std::io::Write;

use axum::body::Bytes;
use flate2::Compression;
use flate2::write::DeflateEncoder;
use protocol::Frame;

/// A smaller one fits a packet or two as it is, and an echo must not wait.
const SMALLEST_BYTES: usize = 2048;
/// The next level takes twice as long to gain a few percent.
const LEVEL: Compression = Compression::new(2);

pub fn compressed(frame: Bytes) -> Bytes {
    let smaller = || {
        let plain = Frame::decode(&frame).filter(|plain| plain.bytes.len() >= SMALLEST_BYTES)?;
        let mut encoder = DeflateEncoder::new(plain.deflated_header(), LEVEL);
        encoder.write_all(plain.bytes).ok()?;
        encoder
            .finish()
            .ok()
            .filter(|deflated| deflated.len() < frame.len())
    };
    smaller().map_or(frame, Bytes::from)
}

#[cfg(test)]
mod tests {
    use protocol::FrameKind;

    use super::*;

    #[test]
    fn only_a_large_frame_that_gains_is_compressed() {
        let frame = |bytes: &[u8]| Bytes::from(Frame::encode(FrameKind::BackfillEnd, 7, &[bytes]));
        let text = "line\n".repeat(1000);
        let mut sent = compressed(frame(text.as_bytes())).to_vec();
        let deflated = Frame::take_deflated(&mut sent).unwrap();
        assert!(deflated.len() < 100);
        std::io::copy(
            &mut flate2::read::DeflateDecoder::new(&deflated[..]),
            &mut sent,
        )
        .unwrap();
        assert_eq!(sent, frame(text.as_bytes()));

        let noise: Vec<_> = (0..200)
            .flat_map(|n: u32| hex::decode(crate::secret::digest(&n.to_string())).unwrap())
            .collect();
        for bytes in [&text.as_bytes()[..SMALLEST_BYTES - 1], &noise] {
            assert_eq!(compressed(frame(bytes)), frame(bytes));
        }
    }
}
