//! The key chords that the page takes. Terminals send nothing for Ctrl+Shift with a letter, so
//! these take no key from a program.

/// An action that a chord asks of the page. [`SHORTCUTS`] has their letters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shortcut {
    NewTab,
    ClosePane,
    PreviousTab,
    NextTab,
    SplitBeside,
    SplitBelow,
    NextPane,
    Zoom,
    Palette,
    Search,
    LeaveTerminal,
    Help,
    Copy,
    Paste,
}

/// Each with its letter and its description. Browsers keep N, T, W, Q and P for themselves, and
/// Linux input methods E and U.
pub const SHORTCUTS: [(Shortcut, char, &str); 14] = [
    (Shortcut::Palette, 'G', "Go to anything"),
    (Shortcut::NewTab, 'A', "Add a tab"),
    (Shortcut::ClosePane, 'X', "Close the pane"),
    (Shortcut::PreviousTab, 'H', "Previous tab"),
    (Shortcut::NextTab, 'L', "Next tab"),
    (Shortcut::SplitBeside, 'D', "Split beside"),
    (Shortcut::SplitBelow, 'B', "Split below"),
    (Shortcut::NextPane, 'O', "Other pane"),
    (Shortcut::Zoom, 'Z', "Zoom the pane"),
    (Shortcut::Search, 'F', "Search"),
    (Shortcut::Copy, 'C', "Copy"),
    (Shortcut::Paste, 'V', "Paste"),
    (
        Shortcut::LeaveTerminal,
        'M',
        "Move focus to the toolbar, or back",
    ),
    (Shortcut::Help, 'K', "Show these shortcuts"),
];

/// A key event, as the DOM describes it.
#[derive(Clone, Debug, Default)]
pub struct Chord {
    pub key: String,
    pub code: String,
    pub ctrl: bool,
    pub shift: bool,
    pub alt: bool,
    pub meta: bool,
}

impl Chord {
    /// The layout's letter, or on a layout that is not Latin, the letter at that place.
    fn letter(&self) -> Option<char> {
        let typed = self.key.parse::<char>().ok()?;
        match typed.is_ascii() {
            true => Some(typed.to_ascii_uppercase()),
            false => self.code.strip_prefix("Key")?.parse().ok(),
        }
    }

    /// Whether it should act as if no program had asked for kitty's protocol: it is the page's or
    /// the browser's, or xterm.js would encode it as no program understands.
    pub fn bypasses_kitty(&self, covers_all_keys: bool, is_alternate: bool) -> bool {
        let typed = self.key.parse::<char>().ok();
        let scrolls =
            self.shift && !is_alternate && matches!(self.key.as_str(), "PageUp" | "PageDown");
        let zooms = self.ctrl && typed.is_some_and(|typed| "+-=0".contains(typed));
        let is_beyond_ascii = self.key == "Dead" || typed.is_some_and(|typed| !typed.is_ascii());
        let is_keypad_text = self.code.starts_with("Numpad") && typed.is_some() && !covers_all_keys;
        self.meta || scrolls || zooms || is_beyond_ascii || is_keypad_text
    }

    /// Ctrl+Shift or Meta with Up or Down: whether it asks for the command before, or the one after.
    pub fn jumps_back(&self) -> Option<bool> {
        let is_held = matches!(
            (self.ctrl, self.shift, self.alt, self.meta),
            (true, true, false, false) | (false, false, false, true)
        );
        (is_held && matches!(self.key.as_str(), "ArrowUp" | "ArrowDown"))
            .then(|| self.key == "ArrowUp")
    }

    /// Ctrl+Shift with a letter, Ctrl or Shift with Insert, or Meta with C, V, F or K.
    pub fn shortcut(&self) -> Option<Shortcut> {
        // AltGr arrives as Ctrl and Alt, and types characters.
        match (self.ctrl, self.shift, self.alt, self.meta) {
            // What editors use, in the browsers that let a page have it.
            (true, true, false, false) | (false, true, false, true)
                if self.letter() == Some('P') =>
            {
                Some(Shortcut::Palette)
            }
            (true, true, false, false) => {
                let letter = self.letter()?;
                SHORTCUTS
                    .iter()
                    .find(|(_, own, _)| *own == letter)
                    .map(|(shortcut, ..)| *shortcut)
            }
            (true, false, false, false) if self.key == "Insert" => Some(Shortcut::Copy),
            (false, true, false, false) if self.key == "Insert" => Some(Shortcut::Paste),
            (false, false, false, true) => match self.letter()? {
                'C' => Some(Shortcut::Copy),
                'V' => Some(Shortcut::Paste),
                'F' => Some(Shortcut::Search),
                'K' => Some(Shortcut::Palette),
                _ => None,
            },
            _ => None,
        }
    }
}

impl Shortcut {
    /// Whether holding its keys down does it again.
    pub fn repeats(self) -> bool {
        matches!(self, Self::PreviousTab | Self::NextTab | Self::NextPane)
    }
    /// Such as `Ctrl+Shift+F`.
    pub fn keys(self) -> String {
        let letters = SHORTCUTS.iter().filter(|(shortcut, ..)| *shortcut == self);
        letters
            .map(|(_, letter, _)| format!("Ctrl+Shift+{letter}"))
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ctrl_shift(key: &str, code: &str) -> Chord {
        Chord {
            key: key.into(),
            code: code.into(),
            ctrl: true,
            shift: true,
            ..Chord::default()
        }
    }

    #[test]
    fn kittys_protocol_leaves_the_page_its_keys_and_other_layouts_their_interrupt() {
        let bypasses =
            |key, code, is_alternate| ctrl_shift(key, code).bypasses_kitty(false, is_alternate);
        assert!(
            bypasses("с", "KeyC", false)
                && bypasses("PageUp", "PageUp", false)
                && bypasses("+", "Equal", true)
        );
        assert!(!bypasses("c", "KeyC", false) && !bypasses("PageUp", "PageUp", true));
    }

    #[test]
    fn letters_follow_a_latin_layout_and_the_position_on_others() {
        assert_eq!(ctrl_shift("C", "KeyI").shortcut(), Some(Shortcut::Copy));
        assert_eq!(ctrl_shift("С", "KeyC").shortcut(), Some(Shortcut::Copy));
    }

    #[test]
    fn keys_that_programs_use_or_that_type_characters_are_left_alone() {
        assert_eq!(
            Chord {
                shift: false,
                ..ctrl_shift("c", "KeyC")
            }
            .shortcut(),
            None
        );
        assert_eq!(
            Chord {
                alt: true,
                ..ctrl_shift("Ć", "KeyC")
            }
            .shortcut(),
            None
        );
        assert_eq!(ctrl_shift("_", "Minus").shortcut(), None);
        assert_eq!(ctrl_shift("Dead", "KeyA").shortcut(), None);
    }
}
