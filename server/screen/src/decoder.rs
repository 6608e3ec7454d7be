//! Hands output to vte's parser as xterm.js would see it, and remembers what is still unfinished.

use crate::emulator::Emulator;

const ESC: u8 = 0x1b;
const CAN: u8 = 0x18;
/// The longest OSC string that is kept. It fits any title and any link that browsers open.
const OSC_BYTES: usize = 4096;

pub type Parser = vte::Parser<OSC_BYTES>;

/// The end of the output, when that is the beginning of a sequence or a character.
pub struct Unfinished {
    pub bytes: Vec<u8>,
    /// The bytes are the output's last ones exactly. Otherwise they only lead a parser to the
    /// same state: controls that already took effect, or an overlong string's tail, are left out.
    pub verbatim: bool,
}

#[derive(Default)]
pub struct Decoder {
    parser: Parser,
    partial_character: Vec<u8>,
    partial_sequence: Vec<u8>,
    sequence_is_edited: bool,
}

impl Decoder {
    pub fn feed(&mut self, emulator: &mut Emulator, bytes: &[u8]) {
        if !self.partial_character.is_empty() {
            let mut joined = std::mem::take(&mut self.partial_character);
            joined.extend_from_slice(bytes);
            return self.feed(emulator, &joined);
        }
        if bytes.is_ascii() {
            return self.advance(emulator, bytes);
        }
        // xterm.js drops invalid UTF-8, where vte would print U+FFFD.
        let mut chunks = bytes.utf8_chunks().peekable();
        while let Some(chunk) = chunks.next() {
            self.feed_text(emulator, chunk.valid().as_bytes());
            let Err(error) = str::from_utf8(chunk.invalid()) else { continue };
            if chunks.peek().is_none() && error.error_len().is_none() {
                self.partial_character = chunk.invalid().to_vec();
            } else {
                self.sequence_is_edited = true;
            }
        }
    }

    pub fn unfinished(&self) -> Unfinished {
        Unfinished {
            bytes: [&self.partial_sequence[..], &self.partial_character].concat(),
            verbatim: self.partial_sequence.is_empty() || !self.sequence_is_edited,
        }
    }

    /// xterm.js obeys C1 controls, and vte knows only their seven-bit forms.
    fn feed_text(&mut self, emulator: &mut Emulator, text: &[u8]) {
        let mut start = 0;
        for at in memchr::memchr_iter(0xc2, text) {
            let Some(&control @ 0x80..=0x9f) = text.get(at + 1) else { continue };
            self.advance(emulator, &text[start..at]);
            match control {
                0x84 | 0x85 | 0x88 | 0x90 | 0x98 | 0x9b..=0x9f => {
                    self.advance(emulator, &[ESC, control - 0x40]);
                }
                _ => self.advance(emulator, &[CAN]),
            }
            self.sequence_is_edited = true;
            start = at + 2;
        }
        self.advance(emulator, &text[start..]);
    }

    /// vte keeps its state private, but every sequence starts at an ESC and ends in a dispatch.
    fn advance(&mut self, emulator: &mut Emulator, mut bytes: &[u8]) {
        if let Some(last_escape) = memchr::memrchr(ESC, bytes) {
            self.parser.advance(emulator, &bytes[..=last_escape]);
            bytes = &bytes[last_escape + 1..];
            emulator.inside_sequence = true;
            self.partial_sequence.clear();
            self.partial_sequence.push(ESC);
            self.sequence_is_edited = false;
        }
        self.parser.advance(emulator, bytes);
        if !emulator.inside_sequence {
            return self.partial_sequence.clear();
        }
        let kept = self.partial_sequence.len();
        let room = OSC_BYTES.saturating_sub(kept);
        self.partial_sequence.extend(bytes.iter().filter(|byte| **byte >= b' ').take(room));
        self.sequence_is_edited |= self.partial_sequence.len() != kept + bytes.len();
    }
}
