//! The lines that are being written in a phone's Compose box, one for each terminal.

use std::collections::HashMap;
use std::ops::Range;

use protocol::TerminalId;
use protocol::keys::Key;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Line {
    text: String,
    /// It was written at a password prompt.
    is_secret: bool,
}

/// Only terminals with something written have an entry.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Lines(HashMap<TerminalId, Line>);

impl Lines {
    /// Empty if nothing is written.
    pub fn text(&self, id: &TerminalId) -> &str {
        self.0.get(id).map_or("", |line| &line.text)
    }

    /// Whether any of it was written at a password prompt.
    pub fn is_secret(&self, id: &TerminalId) -> bool {
        self.0.get(id).is_some_and(|line| line.is_secret)
    }

    /// A secret stays one until the box is empty.
    pub fn write(&mut self, id: &TerminalId, text: String, is_secret: bool) {
        let is_secret = is_secret || self.is_secret(id);
        match text.is_empty() {
            true => self.0.remove(id),
            false => self.0.insert(id.clone(), Line { text, is_secret }),
        };
    }

    /// A fresh shell has taken a terminal's place. A secret was for the old one alone.
    pub fn pass_on(&mut self, old: &TerminalId, new: &TerminalId) {
        let line = self.0.remove(old).filter(|line| !line.is_secret);
        self.0.extend(line.map(|line| (new.clone(), line)));
    }

    /// Puts text before what has been written since, on a line of its own. A password is left as it is.
    pub fn give_back(&mut self, id: &TerminalId, text: &str) {
        match self.text(id) {
            _ if self.is_secret(id) || text.is_empty() => {}
            "" => self.write(id, text.into(), false),
            since => self.write(id, format!("{text}\n{since}"), false),
        }
    }

    /// Keeps the lines for which `keeps`, given the terminal and whether the line is secret, is true.
    pub fn retain(&mut self, keeps: impl Fn(&TerminalId, bool) -> bool) {
        self.0.retain(|id, line| keeps(id, line.is_secret));
    }
}

/// Text that a keyboard could not type as it stands, such as several lines, goes as a paste.
pub fn is_typed(text: &str) -> bool {
    !text.contains(char::is_control)
}

/// The one character that was added to `before`, if that is all that changed.
pub fn added_character(before: &str, after: &str) -> Option<char> {
    let same = before
        .chars()
        .zip(after.chars())
        .take_while(|(old, new)| old == new);
    let start: usize = same.map(|(old, _)| old.len_utf8()).sum();
    after[start..].strip_suffix(&before[start..])?.parse().ok()
}

/// What a touch key does while the box has the focus.
#[derive(Debug, PartialEq, Eq)]
pub enum Route {
    Terminal,
    /// The line is typed first.
    AfterLine,
    Edit(Edit),
}

/// A change to the box's text or caret.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Edit {
    Insert(char),
    DeleteBack,
    Left,
    Right,
}

impl Edit {
    /// Returns the new text and caret. Positions count UTF-16 units, as the DOM's do.
    pub fn apply(self, text: &str, selection: Range<usize>) -> (String, usize) {
        let units: Vec<_> = text.encode_utf16().collect();
        let part =
            |range: Range<usize>| String::from_utf16_lossy(units.get(range).unwrap_or_default());
        let mut before = part(0..selection.start);
        let after = part(selection.end..units.len());
        let units_of = |character: Option<char>| character.map_or(0, char::len_utf16);
        match self {
            Self::Left => return (text.into(), selection.start - units_of(before.pop())),
            Self::Right => return (text.into(), selection.end + units_of(after.chars().next())),
            Self::Insert(symbol) => before.push(symbol),
            Self::DeleteBack if selection.is_empty() => _ = before.pop(),
            Self::DeleteBack => {}
        }
        let caret = before.encode_utf16().count();
        (before + &after, caret)
    }
}

/// For a key with no modifier. One that backs out, such as Esc or Ctrl+C, never types the line.
pub fn route(key: Key, has_line: bool) -> Route {
    match key {
        Key::Character(symbol) => Route::Edit(Edit::Insert(symbol)),
        _ if !has_line => Route::Terminal,
        Key::Text("\r" | "\t") => Route::AfterLine,
        Key::Text("\x7f") => Route::Edit(Edit::DeleteBack),
        Key::Cursor('D') => Route::Edit(Edit::Left),
        Key::Cursor('C') => Route::Edit(Edit::Right),
        _ => Route::Terminal,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_terminal_has_its_own_line_and_a_secret_stays_one() {
        let (shell, sudo) = ("shell".into(), "sudo".into());
        let mut lines = Lines::default();
        lines.write(&shell, "ls".into(), false);
        lines.write(&sudo, "hunt".into(), true);
        lines.write(&sudo, "hunter2".into(), false);
        assert!(lines.is_secret(&sudo));
        lines.retain(|_, is_secret| !is_secret);
        assert_eq!([lines.text(&shell), lines.text(&sudo)], ["ls", ""]);
    }

    #[test]
    fn a_line_that_comes_back_replaces_nothing() {
        let mut lines = Lines::default();
        let id = "shell".into();
        ["two", "", "one"]
            .iter()
            .for_each(|text| lines.give_back(&id, text));
        assert_eq!(lines.text(&id), "one\ntwo");
    }

    #[test]
    fn only_one_added_character_takes_a_modifier() {
        assert_eq!(added_character("", "x"), Some('x'));
        assert_eq!(added_character("éa", "éxa"), Some('x'));
        assert_eq!(added_character("aa", "aaa"), Some('a'));
        assert_eq!(added_character("ab", "a"), None);
        assert_eq!(added_character("teh", "the "), None);
    }

    #[test]
    fn edits_go_by_whole_characters() {
        assert_eq!(Edit::DeleteBack.apply("a🎉b", 3..3), ("ab".into(), 1));
        assert_eq!(Edit::Insert('|').apply("a🎉b", 1..3), ("a|b".into(), 2));
        assert_eq!(Edit::Right.apply("a🎉b", 1..1).1, 3);
        assert_eq!(Edit::Left.apply("a", 0..0).1, 0);
    }

    #[test]
    fn a_key_that_backs_out_never_types_the_line() {
        assert_eq!(route(Key::Text("\x03"), true), Route::Terminal);
        assert_eq!(route(Key::Text("\t"), true), Route::AfterLine);
        assert_eq!(route(Key::Text("\x7f"), false), Route::Terminal);
    }
}
