//! The bytes of on-screen keys, and their one-shot modifiers.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Modifiers {
    pub ctrl: bool,
    pub alt: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Key {
    /// An arrow, Home or End, by the letter that ends its sequence.
    Cursor(char),
    /// A key whose sequence is a number and `~`.
    Tilde(u8),
    Text(&'static str),
}

impl Key {
    pub const UP: Self = Self::Cursor('A');
    pub const DOWN: Self = Self::Cursor('B');

    pub fn encode(self, modifiers: Modifiers, application_cursor: bool) -> String {
        let code = 1 + 2 * u8::from(modifiers.alt) + 4 * u8::from(modifiers.ctrl);
        match (self, code) {
            (Self::Text(text), _) => modifiers.apply(text).unwrap_or_else(|| text.into()),
            (Self::Cursor(letter), 1) if application_cursor => format!("\x1bO{letter}"),
            (Self::Cursor(letter), 1) => format!("\x1b[{letter}"),
            (Self::Cursor(letter), _) => format!("\x1b[1;{code}{letter}"),
            (Self::Tilde(number), 1) => format!("\x1b[{number}~"),
            (Self::Tilde(number), _) => format!("\x1b[{number};{code}~"),
        }
    }
}

impl Modifiers {
    /// One typed character with these held. `None` for a word, a paste or a mouse report.
    pub fn apply(self, text: &str) -> Option<String> {
        let typed = text.parse::<char>().ok()?;
        let character = match typed.to_ascii_uppercase() {
            _ if !self.ctrl => typed,
            upper @ ('@'..='_' | ' ') => char::from(upper as u8 & 0x1f),
            '/' | '-' => '\x1f',
            '?' => '\x7f',
            _ => typed,
        };
        Some(self.alt.then_some('\x1b').into_iter().chain([character]).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const CTRL: Modifiers = Modifiers { ctrl: true, alt: false };

    #[test]
    fn arrows_follow_the_cursor_mode_and_the_modifiers() {
        assert_eq!(Key::UP.encode(Modifiers::default(), false), "\x1b[A");
        assert_eq!(Key::UP.encode(Modifiers::default(), true), "\x1bOA");
        assert_eq!(Key::UP.encode(CTRL, true), "\x1b[1;5A");
    }

    #[test]
    fn modifiers_apply_to_one_character_in_either_case() {
        assert_eq!(
            ["d", "D", " ", "é"].map(|key| CTRL.apply(key).unwrap()),
            ["\x04", "\x04", "\0", "é"]
        );
        assert_eq!(Modifiers { ctrl: false, alt: true }.apply(".").unwrap(), "\x1b.");
        assert_eq!(CTRL.apply("word"), None);
    }
}
