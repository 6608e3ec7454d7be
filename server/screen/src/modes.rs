//! The modes that programs set and reset.

/// Mouse reports are off, or of the kind with this private mode number.
pub type MouseMode = Option<u16>;

pub const MOUSE_TRACKING: [u16; 4] = [9, 1000, 1002, 1003];
pub const MOUSE_ENCODINGS: [u16; 2] = [1006, 1016];

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Modes: u16 {
        const APPLICATION_CURSOR = 1;
        const ORIGIN = 1 << 1;
        const WRAP = 1 << 2;
        const CURSOR_VISIBLE = 1 << 3;
        const REVERSE_WRAP = 1 << 4;
        const APPLICATION_KEYPAD = 1 << 5;
        const FOCUS_REPORTS = 1 << 6;
        const BRACKETED_PASTE = 1 << 7;
        const SYNCHRONIZED = 1 << 8;
        const INSERT = 1 << 9;
        const NEWLINE = 1 << 10;
        const THEME_REPORTS = 1 << 11;
    }
}

/// The private modes that are plain switches, by number.
pub const PRIVATE: [(u16, Modes); 10] = [
    (1, Modes::APPLICATION_CURSOR),
    (6, Modes::ORIGIN),
    (7, Modes::WRAP),
    (25, Modes::CURSOR_VISIBLE),
    (45, Modes::REVERSE_WRAP),
    (66, Modes::APPLICATION_KEYPAD),
    (1004, Modes::FOCUS_REPORTS),
    (2004, Modes::BRACKETED_PASTE),
    (2026, Modes::SYNCHRONIZED),
    (2031, Modes::THEME_REPORTS),
];

impl Modes {
    pub const INITIAL: Self = Self::WRAP.union(Self::CURSOR_VISIBLE);

    pub fn private(number: u16) -> Option<Self> {
        PRIVATE
            .iter()
            .find(|(known, _)| *known == number)
            .map(|(_, mode)| *mode)
    }

    pub fn ansi(number: u16) -> Option<Self> {
        match number {
            4 => Some(Self::INSERT),
            20 => Some(Self::NEWLINE),
            _ => None,
        }
    }

    /// The initial modes, with those in `kept` left as they are.
    pub fn reset_keeping(self, kept: Self) -> Self {
        (Self::INITIAL - kept) | (self & kept)
    }
}
