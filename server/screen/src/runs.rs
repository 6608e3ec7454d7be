//! Feeds vte the sequences, and the emulator plain text and colours directly: vte takes those one
//! character at a time, which is several times slower.

use vte::Perform;

use crate::decoder::{ESC, Parser};
use crate::emulator::Emulator;
use crate::sgr::PlainSgr;

pub fn advance(parser: &mut Parser, emulator: &mut Emulator, bytes: &[u8]) {
    let mut start = 0;
    for escape in memchr::memchr_iter(ESC, bytes) {
        between_escapes(parser, emulator, &bytes[start..escape]);
        if !emulator.inside_sequence
            && let Some(sgr) = PlainSgr::at_start_of(&bytes[escape..])
        {
            emulator.apply_sgr(sgr.parameters());
            start = escape + sgr.length;
            continue;
        }
        parser.advance(emulator, &[ESC]);
        // vte keeps its state private, but every sequence starts here and ends in a dispatch.
        emulator.inside_sequence = true;
        emulator.copy.begin();
        start = escape + 1;
    }
    between_escapes(parser, emulator, &bytes[start..]);
}

fn between_escapes(parser: &mut Parser, emulator: &mut Emulator, mut bytes: &[u8]) {
    if emulator.inside_sequence {
        emulator.copy.gather(bytes);
        bytes = &bytes[parser.advance_until_terminated(emulator, bytes)..];
    }
    while let Some(first) = bytes.first() {
        let length_of = |is_in: fn(&u8) -> bool| {
            bytes
                .iter()
                .position(|byte| !is_in(byte))
                .unwrap_or(bytes.len())
        };
        let length = match first {
            b' '..0x7f => {
                let length = length_of(|byte| (b' '..0x7f).contains(byte));
                emulator.print_ascii(&bytes[..length]);
                length
            }
            ..b' ' => {
                emulator.execute(*first);
                1
            }
            _ => {
                let length = length_of(|byte| *byte >= 0x7f);
                parser.advance(emulator, &bytes[..length]);
                length
            }
        };
        bytes = &bytes[length..];
    }
}
