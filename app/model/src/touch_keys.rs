//! The keys that a phone's keyboard lacks or buries, and their order in the row.

use protocol::keys::Key;
use serde::{Deserialize, Serialize};

/// What a touch key does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Does {
    Press(Key),
    HoldCtrl,
    HoldAlt,
}

/// One key of the row. Its name is what a browser stores.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TouchKey {
    pub name: &'static str,
    pub does: Does,
}

const FIRST: [(&str, Does); 12] = [
    ("Esc", Does::Press(Key::Text("\x1b"))),
    ("Ctrl", Does::HoldCtrl),
    ("Tab", Does::Press(Key::Text("\t"))),
    ("Up", Does::Press(Key::UP)),
    ("Down", Does::Press(Key::DOWN)),
    ("Enter", Does::Press(Key::Text("\r"))),
    ("Ctrl+C", Does::Press(Key::Text("\x03"))),
    ("Left", Does::Press(Key::Cursor('D'))),
    ("Right", Does::Press(Key::Cursor('C'))),
    ("Backspace", Does::Press(Key::Text("\x7f"))),
    ("Shift+Tab", Does::Press(Key::Text("\x1b[Z"))),
    ("Alt", Does::HoldAlt),
];
const SYMBOLS: &str = "| ~ / : - _ $ & * > < = ! ; ' \" ` \\ # { } [ ] ( ) % ^ @";
const LAST: [(&str, Does); 4] = [
    ("Home", Does::Press(Key::Cursor('H'))),
    ("End", Does::Press(Key::Cursor('F'))),
    ("PgUp", Does::Press(Key::Tilde(5))),
    ("PgDn", Does::Press(Key::Tilde(6))),
];

impl TouchKey {
    /// Whether holding it presses it again and again.
    pub fn repeats(self) -> bool {
        matches!(self.name, "Up" | "Down" | "Left" | "Right" | "Backspace")
    }
}

/// The names of keys, as the person has arranged them. Empty for the usual order.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct KeyOrder(Vec<String>);

impl KeyOrder {
    /// Every key once. Those that the order does not name come last.
    pub fn keys(&self) -> Vec<TouchKey> {
        let symbol =
            |name: &'static str| Some((name, Does::Press(Key::Character(name.parse().ok()?))));
        let all = FIRST
            .into_iter()
            .chain(SYMBOLS.split(' ').filter_map(symbol))
            .chain(LAST);
        let mut keys: Vec<_> = all.map(|(name, does)| TouchKey { name, does }).collect();
        keys.sort_by_key(|key| {
            self.0
                .iter()
                .position(|name| name == key.name)
                .unwrap_or(usize::MAX)
        });
        keys
    }

    /// Puts a key where another is, which moves along.
    pub fn place(&mut self, moved: TouchKey, at: TouchKey) {
        let mut keys = self.keys();
        let position = |wanted| keys.iter().position(|key| *key == wanted);
        if let Some((from, to)) = position(moved).zip(position(at)) {
            keys.remove(from);
            keys.insert(to, moved);
            self.0 = keys.iter().map(|key| key.name.into()).collect();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn start(order: &KeyOrder) -> Vec<&str> {
        order.keys().iter().take(3).map(|key| key.name).collect()
    }

    #[test]
    fn a_key_moves_either_way() {
        let mut order = KeyOrder::default();
        let keys = order.keys();
        order.place(keys[12], keys[0]);
        assert_eq!(start(&order), ["|", "Esc", "Ctrl"]);
        order.place(keys[12], keys[1]);
        assert_eq!(start(&order), ["Esc", "Ctrl", "|"]);
    }

    #[test]
    fn a_stored_order_with_gaps_repeats_and_strangers_still_has_every_key_once() {
        let order: KeyOrder = serde_json::from_str(r#"["Hyper","Enter","Enter","/"]"#).unwrap();
        assert_eq!(start(&order), ["Enter", "/", "Esc"]);
        assert_eq!(order.keys().len(), KeyOrder::default().keys().len());
    }
}
