//! The cursor's row, and what a line editor would make of a key there.

use super::Key;

/// A colour of the palette, or `0x100_0000` plus RGB, or -1 for the default.
pub type Colour = i32;
const DEFAULT: Colour = -1;
/// The letters among what prompts print in place of a secret. No other sign counts as an echo either.
const MASKS: &str = "xX";

/// One cell of the grid.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cell {
    /// A space if it is empty, and NUL if it is wide or holds several characters.
    pub letter: char,
    pub foreground: Colour,
    pub background: Colour,
    /// Dim or grey, as a suggestion or a placeholder is.
    pub is_faint: bool,
}

impl Cell {
    /// In the default colours.
    pub fn plain(letter: char) -> Self {
        Self {
            letter,
            foreground: DEFAULT,
            background: DEFAULT,
            is_faint: false,
        }
    }

    fn holding(self, letter: char) -> Self {
        Self {
            background: self.background,
            ..Self::plain(letter)
        }
    }
}

/// The row that the cursor is in.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Line {
    /// From the top of the scrollback.
    pub row: i32,
    pub cursor: usize,
    pub cells: Vec<Cell>,
    /// It is the screen of a full-screen program.
    pub is_alternate: bool,
    /// The row below has text, and is no bar or border.
    pub has_text_below: bool,
    /// Present while the shell's marks say that it is at its prompt.
    pub prompt: Option<Prompt>,
}

/// The shell's own prompt.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Prompt {
    /// How many commands have run before it.
    pub commands: u32,
    /// The column where it ends, if that is known to be on this row.
    pub end: Option<usize>,
}

impl Line {
    fn letters(&self, until: usize) -> impl DoubleEndedIterator<Item = char> + Clone {
        self.cells.iter().take(until).map(|cell| cell.letter)
    }

    /// The cursor and all before it are the same. What follows may be a suggestion.
    pub fn agrees_with(&self, other: &Self) -> bool {
        (self.row, self.cursor) == (other.row, other.cursor)
            && self.letters(self.cursor).eq(other.letters(other.cursor))
    }

    /// How many cells the cursor has moved on since `before`, if nothing else before it has changed.
    pub fn advance_since(&self, before: &Self) -> Option<usize> {
        let start = before.cursor;
        let is_same_line = self.row == before.row && self.letters(start).eq(before.letters(start));
        self.cursor
            .checked_sub(start)
            .filter(|count| *count > 0 && is_same_line)
    }

    /// Whether that advance wrote something that is no mask, and was not there already.
    pub fn has_written_since(&self, before: &Self) -> bool {
        let cells = self.cells.iter().zip(&before.cells);
        let mut passed = cells.take(self.cursor).skip(before.cursor);
        passed.any(|(now, was)| {
            now != was && now.letter.is_alphanumeric() && !MASKS.contains(now.letter)
        })
    }

    /// Whether the text before the cursor ends so.
    pub fn ends_with(&self, text: &[char]) -> bool {
        let before = self.letters(self.cursor).rev().take(text.len());
        before.eq(text.iter().rev().copied())
    }

    /// Whether what starts at this column has neither a prompt before it nor a document around it.
    /// The kernel echoes so what is typed ahead, until a program turns that off to read a password.
    pub fn is_bare_from(&self, column: usize) -> bool {
        let is_in_document = self.is_alternate && self.has_text_below;
        !is_in_document && self.letters(column).all(|letter| letter == ' ')
    }

    /// Where the text that an edit would push along ends: at a gap, before a right-hand prompt or a border.
    fn end_of_text(&self) -> usize {
        let is_blank = |index: usize| self.cells.get(index).is_none_or(|cell| cell.letter == ' ');
        (self.cursor..)
            .find(|index| is_blank(*index) && is_blank(index + 1))
            .unwrap_or(self.cursor)
    }

    /// `None` if the outcome is in doubt. Nothing before the column `floor` is known to be editable.
    pub fn after(&self, key: Key, floor: usize) -> Option<Self> {
        let cursor = self.cursor;
        let end = self.end_of_text();
        let under = *self.cells.get(cursor)?;
        let is_suggested = end > cursor
            && self.cells[cursor..end]
                .iter()
                .all(|cell| cell.is_faint || cell.letter == ' ');
        let has_odd_cell = self.cells[cursor.saturating_sub(1)..end]
            .iter()
            .any(|cell| cell.letter == '\0');
        if has_odd_cell || end + 1 >= self.cells.len() {
            return None;
        }
        let mut next = self.clone();
        let cells = &mut next.cells;
        match key {
            Key::Letter(letter) => {
                if !is_suggested {
                    cells[cursor..=end].rotate_right(1);
                } else if under.letter != letter {
                    cells[cursor..end].fill(under.holding(' '));
                }
                cells[cursor] = under.holding(letter);
                next.cursor += 1;
            }
            Key::Backspace if cursor > floor => {
                let moved = if is_suggested { cursor } else { end };
                cells[cursor - 1..moved].rotate_left(1);
                cells[moved - 1] = under.holding(' ');
                next.cursor -= 1;
            }
            Key::Left if cursor > floor => next.cursor -= 1,
            Key::Right if end > cursor && !is_suggested => next.cursor += 1,
            _ => return None,
        }
        Some(next)
    }
}
