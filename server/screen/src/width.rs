//! How many cells a character takes, by the same tables as the page.

use crate::width_table::{WIDE, ZERO_WIDTH};

pub fn width(character: char) -> u8 {
    let code = u32::from(character);
    let is_in = |ranges: &[(u32, u32)]| {
        let candidate = ranges.partition_point(|(_, last)| *last < code);
        ranges
            .get(candidate)
            .is_some_and(|(first, _)| *first <= code)
    };
    match code {
        ..0x300 => 1,
        _ if is_in(WIDE) => 2,
        _ if is_in(ZERO_WIDTH) => 0,
        _ => 1,
    }
}
