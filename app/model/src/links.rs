//! Finding web addresses in a grid. A program may break one across rows itself, in a box or beside
//! another pane, and then the terminal does not know that the rows belong together.

use std::ops::Range;

/// No longer address is followed.
pub const MOST_CELLS: usize = 8192;
/// Stands in the second cell of a wide character.
pub const FILLER: char = '\0';
/// How many cells a program may leave between its text and the edge.
const PADDING: usize = 2;
/// Short of the very edge, a narrower piece is taken for a whole address.
const NARROWEST_PIECE: usize = 30;
/// What editors put before the rest of a line.
const WRAP_MARKS: &str = "↪↳⤷…";

/// One row of the grid.
pub struct Row {
    pub cells: Vec<char>,
    /// The terminal wrapped the row above onto it.
    pub is_wrapped: bool,
}

/// An address, and where it is.
#[derive(Debug, PartialEq, Eq)]
pub struct Link {
    pub url: String,
    pub first_row: usize,
    /// Its cells on that row and on each that follows.
    pub pieces: Vec<Range<usize>>,
}

fn is_border(cell: char) -> bool {
    "│┃║|▌▐▏▕".contains(cell)
}

fn belongs(cell: char) -> bool {
    !cell.is_whitespace()
        && !"\"'<>`\\^|".contains(cell)
        && !matches!(cell, '\u{2012}'..='\u{27ff}' | '\u{3001}'..='\u{301f}' | '\u{ff01}'..='\u{ff1f}')
}

impl Row {
    fn word_at(&self, start: usize) -> Range<usize> {
        let is_in_word = |column: &usize| match self.cells[*column..] {
            // Markdown, and a list of addresses.
            [']', '(', ..] => false,
            [',' | ';', ..] => !self.starts_address(column + 1),
            _ => belongs(self.cells[*column]),
        };
        start..start + (start..self.cells.len()).take_while(is_in_word).count()
    }

    /// Where its text starts, past a wrap mark, or a line number that the row `above` has too.
    fn skip_gutter(&self, start: usize, above: &Self) -> usize {
        let word = self.word_at(self.skip_blanks(start));
        let cells = &self.cells[word.clone()];
        let is_number = cells.iter().all(char::is_ascii_digit)
            && above.word_at(word.start) == word
            && above.cells[word.clone()] == *cells;
        match self.cells.get(word.start) {
            Some(cell) if WRAP_MARKS.contains(*cell) => self.skip_blanks(word.start + 1),
            _ if is_number => self.skip_blanks(word.end),
            _ => word.start,
        }
    }

    fn starts_address(&self, column: usize) -> bool {
        ["http://", "https://"].iter().any(|scheme| {
            let cells = self.cells.get(column..column + scheme.len());
            cells.is_some_and(|cells| {
                cells
                    .iter()
                    .map(char::to_ascii_lowercase)
                    .eq(scheme.chars())
            })
        })
    }

    /// The next cell that is not blank, or else the row's end.
    fn skip_blanks(&self, start: usize) -> usize {
        start
            + self
                .cells
                .iter()
                .skip(start)
                .take_while(|cell| **cell == ' ')
                .count()
    }

    /// The blanks between a column and the edge or a border. `None` if text follows it.
    fn room_after(&self, column: usize) -> Option<usize> {
        let next = self.skip_blanks(column);
        self.cells
            .get(next)
            .is_none_or(|cell| is_border(*cell))
            .then_some(next - column)
    }
}

/// The cells of `below` that carry on from a piece of `row`.
fn continuation(url: &str, row: &Row, piece: &Range<usize>, below: &Row) -> Option<Range<usize>> {
    let room = row.room_after(piece.end)?;
    let border = row.cells[..piece.start]
        .iter()
        .rposition(|cell| is_border(*cell));
    let border = border.filter(|column| below.cells.get(*column) == row.cells.get(*column));
    let start = below.skip_gutter(border.map_or(0, |column| column + 1), row);
    if border.is_none() && below.is_wrapped && start == 0 && piece.end + room == row.cells.len() {
        // A wide character that does not fit leaves a blank.
        let gap = usize::from(below.cells.get(1) == Some(&FILLER));
        return Some(below.word_at(0)).filter(|word| room <= gap && !word.is_empty());
    }
    let word = below.word_at(start);
    if word.is_empty()
        || word.start > piece.start.max(PADDING)
        || word.end > piece.end + room.min(PADDING)
        || below.starts_address(word.start)
    {
        return None;
    }
    let text = String::from_iter(&below.cells[word.clone()]);
    let is_alone = below.room_after(word.end).is_some();
    let is_table = row.cells.iter().filter(|cell| is_border(**cell)).count() > 2;
    let is_in_query = ["&", "%2", "%3"].iter().any(|sign| text.contains(sign));
    let is_later_piece = word.start == piece.start && !row.starts_address(piece.start);
    let joins = match room {
        // Unless a sentence starts there.
        0 => {
            is_alone
                || below.is_wrapped
                || !text.chars().all(char::is_alphabetic)
                || !text.starts_with(char::is_uppercase)
        }
        _ if piece.len() < NARROWEST_PIECE => false,
        1..=PADDING => is_in_query || is_alone && !is_table,
        // Broken for a narrower window than this, so only its looks can tell.
        _ => {
            is_alone
                && word.end <= piece.end
                && url.contains('?')
                && (is_in_query || word.end == piece.end || is_later_piece)
        }
    };
    joins.then_some(word)
}

/// Takes off the punctuation of the sentence around it.
fn trim(mut link: Link) -> Link {
    let is_unopened =
        |url: &str, open, close| url.matches(open).count() < url.matches(close).count();
    while let Some(last) = link
        .url
        .chars()
        .last()
        .zip(link.pieces.last_mut())
        .filter(|(last, _)| match last {
            ')' => is_unopened(&link.url, '(', ')'),
            ']' => is_unopened(&link.url, '[', ']'),
            '}' => is_unopened(&link.url, '{', '}'),
            _ => ".,;:!?*".contains(*last),
        })
        .map(|(_, piece)| piece)
    {
        link.url.pop();
        last.end -= 1;
        link.pieces.pop_if(|piece| piece.start == piece.end);
    }
    link
}

fn follow(rows: &[Row], first_row: usize, column: usize) -> Link {
    let mut link = Link {
        url: String::new(),
        first_row,
        pieces: Vec::new(),
    };
    let mut next = Some(rows[first_row].word_at(column));
    while let Some(piece) = next.filter(|_| link.url.len() < MOST_CELLS) {
        let index = first_row + link.pieces.len();
        link.url.extend(
            rows[index].cells[piece.clone()]
                .iter()
                .filter(|cell| **cell != FILLER),
        );
        // A row that stops short of the one above it was the last.
        let is_short = link
            .pieces
            .last()
            .is_some_and(|above| piece.end + 1 < above.end);
        next = rows
            .get(index + 1)
            .filter(|_| !is_short)
            .and_then(|below| continuation(&link.url, &rows[index], &piece, below));
        link.pieces.push(piece);
    }
    link
}

/// Every http and https address, from the top.
pub fn find(rows: &[Row]) -> Vec<Link> {
    let mut links = Vec::new();
    let mut taken: Vec<Vec<Range<usize>>> = vec![Vec::new(); rows.len()];
    for (index, row) in rows.iter().enumerate() {
        for column in (0..row.cells.len()).filter(|column| row.starts_address(*column)) {
            if taken[index].iter().any(|piece| piece.contains(&column)) {
                continue;
            }
            let link = follow(rows, index, column);
            for (pieces, piece) in taken[index..].iter_mut().zip(&link.pieces) {
                pieces.push(piece.clone());
            }
            links.extend(Some(trim(link)).filter(|link| !link.url.ends_with("://")));
        }
    }
    links
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A row that starts with `+` was wrapped onto.
    fn urls(cols: usize, rows: &[&str]) -> Vec<String> {
        let row = |text: &&str| Row {
            cells: format!("{:cols$}", text.trim_start_matches('+'))
                .chars()
                .collect(),
            is_wrapped: text.starts_with('+'),
        };
        find(&rows.iter().map(row).collect::<Vec<_>>())
            .into_iter()
            .map(|link| link.url)
            .collect()
    }

    #[test]
    fn an_address_is_whole_whoever_broke_it() {
        let whole = ["https://a.test/x?b=1&c=22&d=3"];
        assert_eq!(
            urls(20, &["See https://a.test/x", "+?b=1&c=22&d=3 now"]),
            whole
        );
        assert_eq!(
            urls(20, &["See https://a.test/x", "?b=1&c=22&d=3", "next"]),
            whole
        );
        assert_eq!(
            urls(22, &["  1 https://a.test/x?b", "+    =1&c=22&d=3"]),
            whole
        );
        assert_eq!(
            urls(22, &["  1 https://a.test/x?b", "  1 =1&c=22&d=3"]),
            whole
        );
        assert_eq!(urls(18, &["https://a.test/x?b", "+↪=1&c=22&d=3"]), whole);
        let (start, long) = (
            "https://login.example.test/x?b",
            ["https://login.example.test/x?b=1&c=2"],
        );
        assert_eq!(urls(33, &[&format!("  {start}"), "  =1&c=2."]), long);
        assert_eq!(
            urls(
                34,
                &[
                    &format!("│ {start} │"),
                    &format!("│ {:30} │", "=1&c=2"),
                    &format!("│ {:30} │", "Paste")
                ]
            ),
            long
        );
        assert_eq!(urls(80, &[start, "=1&c=2", "done"]), long);
        assert_eq!(
            urls(24, &["https://a.test/x│left", "?b=1&c=22&d=3   │alone"]),
            whole
        );
        assert_eq!(
            urls(24, &["one    │https://a.test/x", "two    │?b=1&c=22&d=3"]),
            whole
        );
        assert_eq!(
            urls(20, &["https://a.test/?to=", "https://b.test/"]).len(),
            2
        );
        assert_eq!(
            urls(19, &["https://a.test/?to=", "+https://b.test/"]),
            ["https://a.test/?to=https://b.test/"]
        );
    }

    #[test]
    fn the_lines_and_punctuation_around_an_address_stay_out_of_it() {
        let url = "https://login.example.test/s?q=1";
        for below in ["PORT=3000", "100%"] {
            assert_eq!(urls(99, &[url, below]), [url]);
        }
        assert_eq!(urls(32, &[url, "Done in 3s"]), [url]);
        assert_eq!(
            urls(
                40,
                &[&format!("| a | {url} |"), &format!("| b | {:32} |", "none")]
            ),
            [url]
        );
        assert_eq!(
            urls(
                36,
                &[
                    &format!("│ {url} │"),
                    &format!("│ {:32} │", "v1.2 released")
                ]
            ),
            [url]
        );
        assert_eq!(
            urls(200, &[&format!("[{url}]({url}) “{url}” {url},{url}，")]),
            [url; 5]
        );
        assert_eq!(
            urls(40, &["https://a.test/docs", "/usr/local/bin"]),
            ["https://a.test/docs"]
        );
        assert_eq!(
            urls(40, &["https://a.test/?q=1", "me@box:~/x$"]),
            ["https://a.test/?q=1"]
        );
        assert_eq!(
            urls(20, &["See https://a.test/", "for more words"]),
            ["https://a.test/"]
        );
        assert_eq!(
            urls(
                60,
                &["(https://a.test/Rust_(language)), <HTTP://b.test>. http://"]
            ),
            ["https://a.test/Rust_(language)", "HTTP://b.test"]
        );
    }
}
