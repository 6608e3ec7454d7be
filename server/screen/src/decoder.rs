//! Hands output to vte's parser as xterm.js would see it, and remembers what is still unfinished.

use crate::emulator::Emulator;
use crate::runs;

pub const ESC: u8 = 0x1b;
const CAN: u8 = 0x18;
const SUB: u8 = 0x1a;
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
        if bytes.is_ascii() && memchr::memchr2(CAN, SUB, bytes).is_none() {
            return self.advance(emulator, bytes);
        }
        if let Ok(text) = str::from_utf8(bytes) {
            return self.feed_text(emulator, text);
        }
        // xterm.js drops invalid UTF-8, where vte would print U+FFFD.
        let mut chunks = bytes.utf8_chunks().peekable();
        while let Some(chunk) = chunks.next() {
            self.feed_text(emulator, chunk.valid());
            let Err(error) = str::from_utf8(chunk.invalid()) else {
                continue;
            };
            if chunks.peek().is_none() && error.error_len().is_none() {
                self.partial_character = chunk.invalid().to_vec();
            } else {
                self.sequence_is_edited = true;
            }
        }
    }

    pub fn is_inside_character(&self) -> bool {
        !self.partial_character.is_empty()
    }

    pub fn unfinished(&self) -> Unfinished {
        Unfinished {
            bytes: [&self.partial_sequence[..], &self.partial_character].concat(),
            verbatim: self.partial_sequence.is_empty() || !self.sequence_is_edited,
        }
    }

    /// Picks out the characters that vte would treat otherwise than xterm.js does.
    fn feed_text(&mut self, emulator: &mut Emulator, text: &str) {
        let mut start = 0;
        let mut may_be_inside = emulator.inside_sequence;
        for (at, character) in text.char_indices() {
            match character {
                '\x1b' => may_be_inside = true,
                '\x18' | '\x1a' | '\u{80}'.. if may_be_inside || character < '\u{a0}' => {
                    self.advance(emulator, &text.as_bytes()[start..at]);
                    start = if self.intercept(emulator, character) {
                        self.sequence_is_edited = true;
                        at + character.len_utf8()
                    } else {
                        at
                    };
                    may_be_inside = emulator.inside_sequence;
                }
                _ => {}
            }
        }
        self.advance(emulator, &text.as_bytes()[start..]);
    }

    /// Returns false for a character that vte can have as it is.
    fn intercept(&mut self, emulator: &mut Emulator, character: char) -> bool {
        match character {
            // xterm.js obeys C1 controls, and vte knows only their seven-bit forms.
            '\u{9c}' => self.advance(emulator, b"\x1b\\"),
            '\u{84}' | '\u{85}' | '\u{88}' | '\u{90}' | '\u{98}' | '\u{9b}'..='\u{9f}' => {
                self.abandon_sequence(emulator);
                self.advance(emulator, &[ESC, character as u8 - 0x40]);
            }
            ..'\u{a0}' => {
                self.abandon_sequence(emulator);
                self.advance(emulator, &[CAN]);
            }
            '\u{feff}' => {}
            _ => match &self.partial_sequence[..] {
                [] | [_, b']', ..] => return false,
                [_, b'[', rest @ ..] if is_malformed(rest) => return false,
                // vte would take a 0x9c inside the character for the end of these strings.
                [_, b'P', rest @ ..] if is_malformed(rest) || rest.iter().any(|b| *b >= b'@') => {}
                [_, b'_', rest @ ..] if rest.iter().any(|byte| *byte >= b'0') => {}
                _ => self.abandon_sequence(emulator),
            },
        }
        true
    }

    /// vte has no way to drop a string without acting on it.
    fn abandon_sequence(&mut self, emulator: &mut Emulator) {
        self.parser = Parser::default();
        self.partial_sequence.clear();
        emulator.inside_sequence = false;
    }

    fn advance(&mut self, emulator: &mut Emulator, mut bytes: &[u8]) {
        runs::advance(&mut self.parser, emulator, bytes);
        if let Some(last_escape) = memchr::memrchr(ESC, bytes) {
            bytes = &bytes[last_escape + 1..];
            self.partial_sequence.clear();
            self.partial_sequence.push(ESC);
            self.sequence_is_edited = false;
        }
        if !emulator.inside_sequence {
            return self.partial_sequence.clear();
        }
        let kept = self.partial_sequence.len();
        let room = OSC_BYTES.saturating_sub(kept);
        self.partial_sequence
            .extend(bytes.iter().filter(|byte| **byte >= b' ').take(room));
        self.sequence_is_edited |= self.partial_sequence.len() != kept + bytes.len();
    }
}

/// Whether a private marker or a parameter comes too late, which has the sequence ignored.
fn is_malformed(header: &[u8]) -> bool {
    header
        .windows(2)
        .any(|pair| matches!(pair, [_, b'<'..=b'?'] | [b' '..=b'/', b'0'..=b';']))
}
