//! The commands that a shell has marked. A row holds only a number, so that a command can end after
//! its row has been packed away. `public/marks.mjs` keeps the same record in a page.

use std::collections::VecDeque;
use std::sync::Arc;

use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use protocol::limits::MARKED_COMMANDS;

use crate::paint::Painter;

/// With these, a mark fits one OSC string. A line is only a label here.
const LINE_BYTES: usize = 200;
const FOLDER_BYTES: usize = 1024;
const ESCAPED: &AsciiSet = &CONTROLS.add(b';').add(b'%');

#[derive(Clone, Debug, Default)]
pub struct Mark {
    pub number: u32,
    pub exit_code: Option<i32>,
    pub duration_ms: Option<u64>,
    pub line: String,
    pub folder: Arc<str>,
}

#[derive(Debug, Default)]
pub struct Marks {
    /// How many commands have started, and so the last one's number.
    pub count: u32,
    pub is_running: bool,
    /// The last mark was the end of a prompt.
    pub is_at_prompt: bool,
    /// Where the last prompt ended, as a count of rows scrolled and a row. A resize unsets it.
    pub prompt_end: Option<usize>,
    folder: Arc<str>,
    /// Oldest first.
    kept: VecDeque<Mark>,
}

impl Marks {
    /// A reset erases the rows, and the numbers go on.
    pub fn after_reset(self) -> Self {
        Self {
            kept: VecDeque::new(),
            ..self
        }
    }

    pub fn set_folder(&mut self, folder: &str) {
        self.folder = if folder.len() <= FOLDER_BYTES {
            folder
        } else {
            ""
        }
        .into();
    }

    /// Returns its number.
    pub fn start(&mut self, line: &str) -> u32 {
        self.count = self.count.wrapping_add(1);
        self.is_running = true;
        self.keep(Mark {
            number: self.count,
            line: line.into(),
            ..Mark::default()
        });
        self.count
    }

    /// In the present folder.
    pub fn keep(&mut self, mut mark: Mark) {
        mark.line
            .truncate(mark.line.floor_char_boundary(LINE_BYTES));
        if self.kept.len() == MARKED_COMMANDS {
            self.kept.pop_front();
        }
        self.kept.push_back(Mark {
            folder: self.folder.clone(),
            ..mark
        });
    }

    pub fn finish(&mut self, exit_code: Option<i32>) {
        if std::mem::take(&mut self.is_running)
            && let Some(last) = self.last_mut()
        {
            last.exit_code = exit_code;
        }
    }

    pub fn last_mut(&mut self) -> Option<&mut Mark> {
        self.kept.iter_mut().rfind(|mark| mark.number == self.count)
    }

    /// Marks the cursor's row. `folder` is the last one that was written, which is not repeated.
    pub fn write_mark<'a>(&'a self, number: u32, folder: &mut &'a str, painter: &mut Painter<'_>) {
        let Some(mark) = self.kept.iter().rfind(|mark| mark.number == number) else {
            return;
        };
        if std::mem::replace(folder, &mark.folder) != &*mark.folder {
            write_folder(&mark.folder, painter);
        }
        let exit_code = mark
            .exit_code
            .map(|code| code.to_string())
            .unwrap_or_default();
        let duration = mark
            .duration_ms
            .map(|time| time.to_string())
            .unwrap_or_default();
        let line = utf8_percent_encode(&mark.line, ESCAPED);
        painter.raw(&format!(
            "\x1b]7733;mark;{number};{exit_code};{duration};{line}\x07"
        ));
    }

    /// Comes before the rows, and leaves the folder unset for them.
    pub fn write_count(&self, painter: &mut Painter<'_>) {
        painter.raw(&format!(
            "\x1b]7733;marks;{};{}\x07",
            self.count,
            u8::from(self.is_running)
        ));
    }

    /// Comes after the rows.
    pub fn write_present(&self, painter: &mut Painter<'_>) {
        write_folder(&self.folder, painter);
        if self.is_at_prompt {
            painter.raw("\x1b]7733;ready\x07");
        }
    }
}

fn write_folder(folder: &str, painter: &mut Painter<'_>) {
    painter.raw(&format!(
        "\x1b]7733;folder;{}\x07",
        utf8_percent_encode(folder, ESCAPED)
    ));
}
