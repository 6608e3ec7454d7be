//! Refusing what a stalled link held up. A command that runs long after it was typed meets a
//! terminal, and a person, that have moved on.

use std::time::Duration;

use protocol::limits::{FRAME_BYTES, INPUT_AGE};
use protocol::{ApiError, ErrorCode};

/// After a drop, input is taken again only once it is this fresh, so that the end of a command
/// does not run without its start. It is a ping's interval and a slow round trip.
const CAUGHT_UP: Duration = Duration::from_secs(4);

#[derive(Default)]
pub struct Lateness {
    pub is_checked: bool,
    is_dropping: bool,
    /// The last frame was a full one. The rest of a paste shares the fate of its start.
    is_inside_paste: bool,
}

impl Lateness {
    pub fn check(&mut self, age: Duration, bytes: usize) -> Result<(), ApiError> {
        if !std::mem::replace(&mut self.is_inside_paste, bytes == FRAME_BYTES) {
            let oldest_taken = if self.is_dropping {
                CAUGHT_UP
            } else {
                INPUT_AGE
            };
            self.is_dropping = self.is_checked && age > oldest_taken;
        }
        match self.is_dropping {
            true => Err(ErrorCode::TooLate.with(
                "The connection stalled, and what you typed came too late, so it was dropped.",
            )),
            false => Ok(()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Takes each frame's age in seconds and its length.
    fn taken<const N: usize>(frames: [(u64, usize); N]) -> [bool; N] {
        let mut lateness = Lateness {
            is_checked: true,
            ..Lateness::default()
        };
        frames.map(|(age, bytes)| lateness.check(Duration::from_secs(age), bytes).is_ok())
    }

    #[test]
    fn a_paste_is_taken_or_dropped_whole() {
        assert_eq!(
            taken([(9, FRAME_BYTES), (11, FRAME_BYTES), (12, 7), (12, 1)]),
            [true, true, true, false]
        );
        assert_eq!(
            taken([(11, FRAME_BYTES), (1, FRAME_BYTES), (1, 7), (1, 1)]),
            [false, false, false, true]
        );
    }

    #[test]
    fn the_keys_behind_a_late_one_are_dropped_until_the_link_has_caught_up() {
        assert_eq!(
            taken([(11, 1), (9, 1), (6, 1), (2, 1), (9, 1)]),
            [false, false, false, true, true]
        );
        assert!(Lateness::default().check(Duration::MAX, 1).is_ok());
    }
}
