//! One cell of the grid, and the pen that writes cells.

use std::sync::Arc;

use crate::style::{Color, Style};

/// Combining marks kept on one cell. The longest real clusters, subdivision flags, take 24.
const MARK_BYTES: usize = 64;
/// Links alive on one terminal's grids. Text past that is shown without its link.
const LIVE_LINKS: usize = 4096;

/// An OSC 8 hyperlink.
#[derive(Debug, PartialEq, Eq)]
pub struct Link {
    /// The sequence's payload: `PARAMETERS;URI`.
    pub target: Box<[u8]>,
    _counted: LinkCounter,
}

/// Counts the links that hold a clone of it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct LinkCounter(Arc<()>);

impl LinkCounter {
    fn new_link(&self, target: Vec<u8>) -> Option<Arc<Link>> {
        (Arc::strong_count(&self.0) <= LIVE_LINKS).then(|| {
            Arc::new(Link {
                target: target.into(),
                _counted: self.clone(),
            })
        })
    }
}

/// What few cells have, kept behind a pointer so that the rest stay small.
#[derive(Clone, Debug, Default)]
pub struct Rare {
    marks: String,
    link: Option<Arc<Link>>,
}

#[derive(Clone, Debug)]
pub struct Cell {
    /// NUL where nothing is written, and in the right half of a wide character.
    pub character: char,
    /// 2 in the left half of a wide character; 0 in its right half and for a mark on its own.
    pub width: u8,
    pub style: Style,
    rare: Option<Arc<Rare>>,
}

impl Cell {
    pub const BLANK: Self = Self::erased(Color::DEFAULT);

    pub const fn erased(background: Color) -> Self {
        Self {
            character: '\0',
            width: 1,
            style: Style::erased_with(background),
            rare: None,
        }
    }

    pub fn has_text(&self) -> bool {
        self.character != '\0'
    }

    #[inline]
    pub fn is_plain_ascii(&self) -> bool {
        ('\x01'..'\x7f').contains(&self.character) & self.rare.is_none()
    }

    pub fn is_right_half(&self) -> bool {
        self.width == 0 && !self.has_text()
    }

    /// Whether erasing could have made this cell.
    pub fn is_erased(&self) -> bool {
        !self.has_text()
            && self.width == 1
            && self.rare.is_none()
            && self.style == Style::erased_with(self.style.background)
    }

    pub fn is_blank(&self) -> bool {
        self.is_erased() && self.style.background == Color::DEFAULT
    }

    pub fn marks(&self) -> &str {
        self.rare.as_ref().map_or("", |rare| &rare.marks)
    }

    pub fn link(&self) -> Option<&Arc<Link>> {
        self.rare.as_ref()?.link.as_ref()
    }

    pub fn add_mark(&mut self, mark: char) {
        if self.marks().len() < MARK_BYTES {
            Arc::make_mut(self.rare.get_or_insert_default())
                .marks
                .push(mark);
        }
    }
}

/// The style and link that the next character gets.
#[derive(Clone, Debug, Default)]
pub struct Pen {
    pub style: Style,
    rare: Option<Arc<Rare>>,
}

impl Pen {
    #[inline]
    pub fn cell(&self, character: char, width: u8) -> Cell {
        Cell {
            character,
            width,
            style: self.style,
            rare: self.rare.clone(),
        }
    }

    #[inline]
    pub fn append(&self, character: char, width: u8, cells: &mut Vec<Cell>) {
        let halves = [(character, width), ('\0', 0)];
        let used = halves[..usize::from(width)].iter();
        cells.extend(used.map(|&(character, width)| self.cell(character, width)));
    }

    pub fn append_ascii(&self, text: &[u8], cells: &mut Vec<Cell>) {
        let characters = text.iter().map(|byte| char::from(*byte));
        let style = self.style;
        // Apart, the usual case compiles to plain stores.
        match self.rare {
            None => cells.extend(characters.map(|character| Cell {
                character,
                width: 1,
                style,
                rare: None,
            })),
            Some(_) => cells.extend(characters.map(|character| self.cell(character, 1))),
        }
    }

    /// What is left where this pen overwrote half of a wide character.
    pub fn remnant(&self) -> Cell {
        self.cell('\0', 1)
    }

    pub fn erased(&self) -> Cell {
        Cell::erased(self.style.background)
    }

    pub fn open_link(&mut self, target: Vec<u8>, counter: &LinkCounter) {
        let link = counter.new_link(target);
        self.rare = link.map(|link| {
            Arc::new(Rare {
                marks: String::new(),
                link: Some(link),
            })
        });
    }

    pub fn close_link(&mut self) {
        self.rare = None;
    }
}
