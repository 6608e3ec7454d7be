//! The line that the kernel gathers for a program that reads whole lines. Linux silently drops
//! what does not fit in it.

use crate::input::InputError;

const CANONICAL_LINE_BYTES: usize = 4095;

/// Its length so far.
#[derive(Default)]
pub struct OpenLine(usize);

impl OpenLine {
    /// Refuses all of `input` if any of it would be dropped.
    pub fn add(
        &mut self,
        input: &[u8],
        is_canonical: impl FnOnce() -> bool,
    ) -> Result<(), InputError> {
        let mut length = self.0;
        let mut longest = 0;
        for byte in input {
            length = match byte {
                // Enter, Ctrl+C, Ctrl+D, Ctrl+U and Ctrl+Z.
                b'\r' | b'\n' | 0x03 | 0x04 | 0x15 | 0x1a => 0,
                // Backspace and Ctrl+W.
                0x7f | 0x17 => length.saturating_sub(1),
                _ => length + 1,
            };
            longest = longest.max(length);
        }
        let overflows = longest > CANONICAL_LINE_BYTES;
        if overflows && is_canonical() {
            return Err(InputError::LineTooLong);
        }
        self.0 = if overflows { 0 } else { length };
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_full_line_takes_only_what_ends_or_shortens_it() {
        let mut line = OpenLine::default();
        assert_eq!(
            line.add(&[b'x'; 4096], || true),
            Err(InputError::LineTooLong)
        );
        assert_eq!(line.add(&[b'x'; 4095], || true), Ok(()));
        assert_eq!(line.add(b"y", || true), Err(InputError::LineTooLong));
        assert_eq!(line.add(b"\x7fy\rmore", || true), Ok(()));
        assert_eq!(line.add(&[b'x'; 10_000], || false), Ok(()));
    }
}
