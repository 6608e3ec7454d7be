//! The bytes of keys that are pressed on screen or named by an agent.

/// What [`named`] takes, for a message.
pub const NAMES: &str = "Enter, Tab, Escape, Backspace, Delete, Insert, Space, Up, Down, Left, Right, Home, End, \
    PageUp, PageDown, F1 to F12 or one character, each with any of Ctrl+, Alt+ and Shift+ before it";

/// The keys that are held while another is pressed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Modifiers {
    pub ctrl: bool,
    pub alt: bool,
    pub shift: bool,
}

/// What a program has asked of the keyboard.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct KeyModes {
    /// It changes unmodified arrows, Home and End.
    pub application_cursor: bool,
    /// Kitty's protocol, in which Esc and modified keys have sequences of their own.
    pub is_kitty: bool,
    /// Even keys that type text have them.
    pub covers_all_keys: bool,
    pub reports_releases: bool,
}

impl KeyModes {
    /// Takes kitty's flags. Either of two asks for those sequences.
    pub fn new(application_cursor: bool, kitty_flags: u16) -> Self {
        Self {
            application_cursor,
            is_kitty: kitty_flags & 0b1001 != 0,
            covers_all_keys: kitty_flags & 0b1000 != 0,
            reports_releases: kitty_flags & 0b10 != 0,
        }
    }
}

/// A key, by the form of the bytes that it sends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Key {
    /// An arrow, Home or End, by the letter that ends its sequence.
    Cursor(char),
    /// A key whose sequence is a number and `~`.
    Tilde(u8),
    /// F1 to F4, by the letter that ends their sequences.
    Function(char),
    Character(char),
    Text(&'static str),
}

impl Key {
    /// The up arrow.
    pub const UP: Self = Self::Cursor('A');
    /// The down arrow.
    pub const DOWN: Self = Self::Cursor('B');

    /// What the program reads.
    pub fn encode(self, modifiers: Modifiers, modes: KeyModes) -> String {
        let code = 1
            + u8::from(modifiers.shift)
            + 2 * u8::from(modifiers.alt)
            + 4 * u8::from(modifiers.ctrl);
        match (self, code) {
            (Self::Text("\x03"), _) if modes.is_kitty => Self::Character('c').encode(
                Modifiers {
                    ctrl: true,
                    ..modifiers
                },
                modes,
            ),
            (Self::Text("\x1b[Z"), _) if modes.is_kitty => Self::Character('\t').encode(
                Modifiers {
                    shift: true,
                    ..modifiers
                },
                modes,
            ),
            (Self::Text(text), _) if let Ok(character) = text.parse() => {
                Self::Character(character).encode(modifiers, modes)
            }
            (Self::Character('\x1b'), 1) if modes.is_kitty => "\x1b[27u".into(),
            (Self::Character(character), 2..)
                if modes.is_kitty && (code > 2 || character.is_control()) =>
            {
                format!("\x1b[{};{code}u", u32::from(character.to_ascii_lowercase()))
            }
            (Self::Character('\t'), 2) => "\x1b[Z".into(),
            (Self::Character(character), _) => {
                let character = if modifiers.shift {
                    character.to_ascii_uppercase()
                } else {
                    character
                };
                modifiers
                    .apply(character.encode_utf8(&mut [0; 4]))
                    .unwrap_or_default()
            }
            (Self::Function(letter), 1) => format!("\x1bO{letter}"),
            (Self::Text(text), _) => text.into(),
            (Self::Cursor(letter), 1) if modes.application_cursor => format!("\x1bO{letter}"),
            (Self::Cursor(letter), 1) => format!("\x1b[{letter}"),
            (Self::Cursor(letter) | Self::Function(letter), _) => format!("\x1b[1;{code}{letter}"),
            (Self::Tilde(number), 1) => format!("\x1b[{number}~"),
            (Self::Tilde(number), _) => format!("\x1b[{number};{code}~"),
        }
    }
}

/// A key by a name such as `Ctrl+C` or `page up`, in any letter case.
pub fn named(name: &str) -> Option<(Key, Modifiers)> {
    let mut name = if name == " " { name } else { name.trim() };
    let mut held = Modifiers::default();
    while let Some((modifier, rest)) = name
        .split_once(['+', '-'])
        .filter(|(_, rest)| !rest.is_empty())
    {
        match modifier.trim().to_lowercase().as_str() {
            "ctrl" | "control" => held.ctrl = true,
            "alt" | "meta" | "option" => held.alt = true,
            "shift" => held.shift = true,
            _ => return None,
        }
        name = rest.trim();
    }
    let key = match name
        .to_lowercase()
        .replace([' ', '_'], "")
        .trim_start_matches("arrow")
    {
        // In `Alt+B` the capital is how the key is labelled, not Shift.
        _ if name.chars().count() == 1 => Key::Character(
            if held.alt {
                name.to_ascii_lowercase()
            } else {
                name.into()
            }
            .parse()
            .ok()?,
        ),
        "enter" | "return" => Key::Character('\r'),
        "tab" => Key::Character('\t'),
        "escape" | "esc" => Key::Character('\x1b'),
        "backspace" => Key::Character('\x7f'),
        "space" => Key::Character(' '),
        "up" => Key::UP,
        "down" => Key::DOWN,
        "right" => Key::Cursor('C'),
        "left" => Key::Cursor('D'),
        "home" => Key::Cursor('H'),
        "end" => Key::Cursor('F'),
        "insert" => Key::Tilde(2),
        "delete" | "del" => Key::Tilde(3),
        "pageup" | "pgup" => Key::Tilde(5),
        "pagedown" | "pgdn" => Key::Tilde(6),
        other => match other.strip_prefix('f')?.parse::<usize>().ok()? {
            number @ 1..=4 => Key::Function(['P', 'Q', 'R', 'S'][number - 1]),
            number @ 5..=12 => Key::Tilde([15, 17, 18, 19, 20, 21, 23, 24][number - 5]),
            _ => return None,
        },
    };
    Some((key, held))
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
        Some(
            self.alt
                .then_some('\x1b')
                .into_iter()
                .chain([character])
                .collect(),
        )
    }
}

/// Whether the input is exactly a terminal's report that it gained or lost the focus.
pub fn is_focus_report(input: &[u8]) -> bool {
    matches!(input, b"\x1b[I" | b"\x1b[O")
}

/// A browser sends focus and mouse reports without anyone typing, and letting go of a key types nothing.
pub fn is_report(input: &[u8]) -> bool {
    is_focus_report(input)
        || is_key_release(input)
        || matches!(input, [0x1b, b'[', b'<' | b'M', ..])
}

/// In kitty's protocol.
pub fn is_key_release(input: &[u8]) -> bool {
    matches!(
        input,
        [0x1b, b'[', .., b':', b'3', b'A'..=b'Z' | b'u' | b'~']
    )
}

/// Whether it ends with Enter, with or without kitty's protocol.
pub fn ends_with_enter(input: &[u8]) -> bool {
    input.ends_with(b"\r") || input.ends_with(b"\x1b[13u")
}

/// Whether it is the end of a click or a drag, which in tmux copies.
pub fn is_mouse_release(input: &[u8]) -> bool {
    matches!(
        input,
        [0x1b, b'[', b'<', .., b'm'] | [0x1b, b'[', b'M', b'#', _, _]
    )
}

/// Ctrl+C, with or without kitty's protocol.
pub fn is_interrupt(input: &[u8]) -> bool {
    matches!(input, b"\x03" | b"\x1b[99;5u")
}

#[cfg(test)]
mod tests {
    use super::*;

    const CTRL: Modifiers = Modifiers {
        ctrl: true,
        alt: false,
        shift: false,
    };

    #[test]
    fn keys_are_named_in_any_case_with_any_modifiers() {
        let bytes = |name| named(name).map(|(key, held)| key.encode(held, KeyModes::default()));
        let names = [
            " ENTER ",
            "ctrl-c",
            "Alt+B",
            "Shift+Tab",
            "Ctrl+Shift+Left",
            "F1",
            "f12",
            "page up",
            "+",
            "Q",
        ];
        let expected = [
            "\r",
            "\x03",
            "\x1bb",
            "\x1b[Z",
            "\x1b[1;6D",
            "\x1bOP",
            "\x1b[24~",
            "\x1b[5~",
            "+",
            "Q",
        ];
        assert_eq!(names.map(|name| bytes(name).unwrap()), expected);
        assert_eq!(
            ["", "F13", "Hyper+a", "Ctrl+", "Entre"].map(bytes),
            [const { None }; 5]
        );
    }

    #[test]
    fn arrows_follow_the_cursor_mode_and_the_modifiers() {
        let application = KeyModes::new(true, 0);
        assert_eq!(
            Key::UP.encode(Modifiers::default(), KeyModes::default()),
            "\x1b[A"
        );
        assert_eq!(Key::UP.encode(Modifiers::default(), application), "\x1bOA");
        assert_eq!(Key::UP.encode(CTRL, application), "\x1b[1;5A");
    }

    #[test]
    fn only_a_program_that_asked_gets_kittys_sequences() {
        let bytes = |flags| {
            [
                "Shift+Enter",
                "Enter",
                "Esc",
                "Ctrl+C",
                "Shift+Tab",
                "Shift+a",
            ]
            .map(|name| {
                let (key, held) = named(name).unwrap();
                key.encode(held, KeyModes::new(false, flags))
            })
        };
        assert_eq!(bytes(0), ["\r", "\r", "\x1b", "\x03", "\x1b[Z", "A"]);
        assert_eq!(
            bytes(1),
            [
                "\x1b[13;2u",
                "\r",
                "\x1b[27u",
                "\x1b[99;5u",
                "\x1b[9;2u",
                "A"
            ]
        );
        assert!(is_report(b"\x1b[97;1:3u") && !is_report(b"\x1b[97;3u"));
    }

    #[test]
    fn modifiers_apply_to_one_character_in_either_case() {
        assert_eq!(
            ["d", "D", " ", "é"].map(|key| CTRL.apply(key).unwrap()),
            ["\x04", "\x04", "\0", "é"]
        );
        assert_eq!(
            Modifiers {
                alt: true,
                ..Modifiers::default()
            }
            .apply(".")
            .unwrap(),
            "\x1b."
        );
        assert_eq!(CTRL.apply("word"), None);
    }
}
