//! Input, as far as its echo can be guessed.

use protocol::keys::{ends_with_enter, is_report};

/// A phone's keyboard sends a word at once. More than this is a paste.
const MOST_LETTERS: usize = 32;

/// One press.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Key {
    /// Printable, and one cell wide.
    Letter(char),
    Backspace,
    Left,
    Right,
    /// It may make a shell run its line.
    Enter,
    Other,
}

impl Key {
    /// The keys of one write. A release, or a report of the mouse or the focus, is none.
    pub fn all_in(bytes: &[u8]) -> Vec<Self> {
        let text = String::from_utf8_lossy(bytes);
        let is_release =
            text.starts_with("\x1b[") && text.trim_end_matches(char::is_alphabetic).ends_with(":3");
        match &*text {
            _ if is_report(bytes) || is_release => Vec::new(),
            "\x7f" | "\x08" => vec![Self::Backspace],
            "\x1b[D" | "\x1bOD" => vec![Self::Left],
            "\x1b[C" | "\x1bOC" => vec![Self::Right],
            _ if text.chars().all(is_narrow) && text.chars().count() <= MOST_LETTERS => {
                text.chars().map(Self::Letter).collect()
            }
            // Ctrl+O runs a line too, and so can what follows Ctrl+X. Two stand for any more.
            _ => match text.matches(['\r', '\n', '\x0f', '\x18']).count() {
                0 if !ends_with_enter(bytes) => vec![Self::Other],
                0 | 1 => vec![Self::Enter],
                _ => vec![Self::Enter; 2],
            },
        }
    }

    pub(super) fn letter(self) -> Option<char> {
        match self {
            Self::Letter(letter) => Some(letter),
            _ => None,
        }
    }
}

/// Latin, Greek and Cyrillic. Other scripts are wide, join up or run from the right.
fn is_narrow(letter: char) -> bool {
    matches!(letter, ' '..='~' | '\u{a1}'..='\u{ac}' | '\u{ae}'..='\u{24f}' | '\u{386}'..='\u{481}')
}
