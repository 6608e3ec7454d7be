//! How many cells a character takes, by the same tables as the page.

use crate::width_table::{WIDE, ZERO_WIDTH};

/// Nearly all text is in the first plane, where it is spared a search for each character.
static FIRST_PLANE: [u8; 0x10000] = {
    let mut widths = [1; 0x10000];
    fill(&mut widths, ZERO_WIDTH, 0);
    fill(&mut widths, WIDE, 2);
    widths
};

const fn fill(widths: &mut [u8], mut ranges: &[(u32, u32)], width: u8) {
    while let [(first, last), rest @ ..] = ranges {
        let mut code = *first as usize;
        while code <= *last as usize && code < widths.len() {
            widths[code] = width;
            code += 1;
        }
        ranges = rest;
    }
}

/// xterm.js shows nothing for DEL, a soft hyphen or a byte order mark.
#[inline]
pub fn is_dropped(character: char) -> bool {
    matches!(character, '\x7f' | '\u{ad}' | '\u{feff}')
}

#[inline]
pub fn width(character: char) -> u8 {
    let known = FIRST_PLANE.get(character as usize).copied();
    known.unwrap_or_else(|| search(character.into()))
}

fn search(code: u32) -> u8 {
    let is_in = |ranges: &[(u32, u32)]| {
        let candidate = ranges.partition_point(|(_, last)| *last < code);
        ranges
            .get(candidate)
            .is_some_and(|(first, _)| *first <= code)
    };
    match code {
        _ if is_in(WIDE) => 2,
        _ if is_in(ZERO_WIDTH) => 0,
        _ => 1,
    }
}

#[test]
fn the_first_plane_agrees_with_the_ranges() {
    for character in '\0'..='\u{ffff}' {
        assert_eq!(width(character), search(character.into()), "{character:?}");
    }
}
