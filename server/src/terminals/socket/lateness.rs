//! Refusing what a stalled link held up. A command that runs long after it was typed meets a
//! terminal, and a person, that have moved on.

use std::time::Duration;

use protocol::limits::{FRAME_BYTES, INPUT_AGE};
use protocol::{ApiError, ErrorCode};

#[derive(Default)]
pub struct Lateness {
    pub is_checked: bool,
    /// The last frame was a full one, and was taken. A long paste is late only by its own length.
    is_inside_paste: bool,
}

impl Lateness {
    pub fn check(&mut self, age: Duration, bytes: usize) -> Result<(), ApiError> {
        if self.is_checked && age > INPUT_AGE && !self.is_inside_paste {
            let problem =
                "The connection stalled, and what you typed came too late, so it was dropped.";
            return Err(ErrorCode::TooLate.with(problem));
        }
        self.is_inside_paste = bytes == FRAME_BYTES;
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_paste_that_began_in_time_is_finished_and_the_keys_behind_it_are_dropped() {
        let mut lateness = Lateness { is_checked: true, ..Lateness::default() };
        let frames =
            [(9, FRAME_BYTES), (11, FRAME_BYTES), (12, 7), (12, 1), (12, FRAME_BYTES), (1, 1)];
        let taken =
            frames.map(|(age, bytes)| lateness.check(Duration::from_secs(age), bytes).is_ok());
        assert_eq!(taken, [true, true, true, false, false, true]);
        assert!(Lateness::default().check(Duration::MAX, 1).is_ok());
    }
}
