//! OSC 52, which asks to set the clipboard. Its text can be far longer than the parser's buffer.

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use protocol::limits::COPY_BYTES;

use crate::Event;

const START: &[u8] = b"]52;";
/// The text in Base64, with room for line breaks and the name of the selection.
const MOST_BYTES: usize = COPY_BYTES * 3 / 2;

/// Gathers the sequence that is being parsed, for as long as it may be an OSC 52.
#[derive(Default)]
pub struct Request {
    is_gathering: bool,
    bytes: Vec<u8>,
}

impl Request {
    /// At each ESC.
    #[inline]
    pub fn begin(&mut self) {
        self.is_gathering = true;
        if !self.bytes.is_empty() {
            self.bytes = Vec::new();
        }
    }

    /// Takes what follows the ESC, before the parser does.
    #[inline]
    pub fn gather(&mut self, more: &[u8]) {
        if !self.is_gathering {
            return;
        }
        let expected = START.get(self.bytes.len()..).unwrap_or_default();
        self.is_gathering = more
            .iter()
            .zip(expected)
            .all(|(byte, wanted)| byte == wanted);
        if self.is_gathering {
            let end = memchr::memchr(b'\x07', more).unwrap_or(more.len());
            let room = (MOST_BYTES + 1).saturating_sub(self.bytes.len());
            self.bytes.extend_from_slice(&more[..end.min(room)]);
        }
    }

    /// At its end. A question, or text that is empty or not Base64, asks for nothing.
    pub fn finish(&mut self) -> Option<Event> {
        self.is_gathering = false;
        let bytes = std::mem::take(&mut self.bytes);
        if bytes.len() > MOST_BYTES {
            return Some(Event::Copy(None));
        }
        let mut encoded = bytes.splitn(3, |byte| *byte == b';').nth(2)?.to_vec();
        encoded.retain(|byte| *byte != b'=' && !byte.is_ascii_whitespace());
        let text = STANDARD_NO_PAD
            .decode(encoded)
            .ok()
            .filter(|text| !text.is_empty())?;
        let text = String::from_utf8_lossy(&text).into_owned();
        Some(Event::Copy((text.len() <= COPY_BYTES).then_some(text)))
    }
}
