//! Whether a person is in the middle of a line. Keys alone cannot say, since a program may take
//! one as a command and any of several erase a line, so the screen has the last word.

use memchr::memmem;
use protocol::keys::is_report;
use screen::{CursorLine, Screen};

use crate::activity::Tracker;
use crate::input::{PASTE_END, PASTE_START};
use crate::output::Output;

/// Enter, Ctrl+C and Ctrl+D.
const LINE_ENDS: &[u8] = b"\r\n\x03\x04";
/// Only this much of the end of a line is remembered.
const KEPT_BYTES: usize = 256;

/// The terminal at one moment.
pub struct Scene<'a> {
    screen: &'a Screen,
    sequence: u64,
    /// Which of the shell's prompts it is waiting at, if it is.
    prompt: Option<u64>,
}

impl<'a> Scene<'a> {
    pub fn of(output: &'a Output, activity: &Tracker) -> Self {
        Self {
            screen: &output.screen,
            sequence: output.log.end(),
            prompt: activity.prompt(),
        }
    }
}

struct Line {
    /// The cursor's line before the first key. Empty for keys that came in one go with an Enter.
    start: CursorLine,
    /// What was typed since the last key that is not a character.
    text: Vec<u8>,
    /// The sequence of the output at the last key.
    last_key_at: u64,
    /// The shell's prompt at which it was begun.
    prompt: Option<u64>,
    has_pasted_lines: bool,
    /// Its last key usually ends a line. In a completion menu, or as Delete, it does not.
    seems_ended: bool,
}

#[derive(Default)]
pub struct Typing {
    line: Option<Line>,
    /// The prompt at which a person last pressed Enter. A shell that is still there wants more.
    entered_at: Option<u64>,
    by_agent: String,
}

impl Typing {
    pub fn note_person(&mut self, input: &[u8], scene: &Scene<'_>) {
        if is_report(input) {
            return;
        }
        self.by_agent.clear();
        if input == b"\x1b" && scene.screen.is_alternate() {
            // It leaves an editor's insert mode.
            self.line = None;
            return;
        }
        // Earlier keys that have been answered and left no line were commands, or were erased.
        self.line.take_if(|line| {
            (line.seems_ended || line.last_key_at != scene.sequence) && !line.shows_in(scene)
        });
        let last_end = input.iter().rposition(|byte| LINE_ENDS.contains(byte));
        match last_end.filter(|_| memmem::find(input, PASTE_END).is_none()) {
            None => {
                let line = self
                    .line
                    .get_or_insert_with(|| Line::new(scene.screen.cursor_line(), scene.prompt));
                line.has_pasted_lines |= last_end.is_some();
                line.add(input.strip_suffix(PASTE_END).unwrap_or(input), scene);
            }
            Some(end) if end + 1 < input.len() => {
                self.entered_at = scene.prompt;
                self.line
                    .insert(Line::new(CursorLine::default(), None))
                    .add(&input[end + 1..], scene);
            }
            Some(_) => {
                self.entered_at = scene.prompt;
                if let Some(line) = &mut self.line {
                    line.seems_ended = true;
                    line.last_key_at = scene.sequence;
                }
            }
        }
    }

    pub fn note_agent(&mut self, input: &[u8]) {
        self.line = None;
        self.entered_at = None;
        self.by_agent.push_str(&String::from_utf8_lossy(input));
        let line_start = self
            .by_agent
            .rfind(['\r', '\n', '\x03'])
            .map_or(0, |end| end + 1);
        let oldest_kept = line_start.max(self.by_agent.len().saturating_sub(KEPT_BYTES));
        self.by_agent
            .drain(..self.by_agent.ceil_char_boundary(oldest_kept));
    }

    /// The line that an agent has begun.
    pub fn by_agent(&self) -> &str {
        &self.by_agent
    }

    pub fn is_unfinished(&self, scene: &Scene<'_>) -> bool {
        let is_continued = self.entered_at.is_some()
            && self.entered_at == scene.prompt
            && scene.screen.cursor_line().before_cursor.ends_with("> ");
        is_continued || self.line.as_ref().is_some_and(|line| line.shows_in(scene))
    }
}

impl Line {
    fn new(start: CursorLine, prompt: Option<u64>) -> Self {
        Self {
            start,
            prompt,
            text: Vec::new(),
            last_key_at: 0,
            has_pasted_lines: false,
            seems_ended: false,
        }
    }

    fn add(&mut self, keys: &[u8], scene: &Scene<'_>) {
        self.seems_ended = false;
        self.last_key_at = scene.sequence;
        match keys.iter().rposition(u8::is_ascii_control) {
            // What follows ESC is the rest of a key's sequence, or of a paste's marker.
            Some(at) if keys[at] == 0x1b => {
                self.text = keys[at..]
                    .strip_prefix(PASTE_START)
                    .unwrap_or_default()
                    .into();
            }
            Some(at) => self.text = keys[at + 1..].into(),
            None => self.text.extend(keys),
        }
        self.text
            .drain(..self.text.len().saturating_sub(KEPT_BYTES));
    }

    fn shows_in(&self, scene: &Scene<'_>) -> bool {
        let now = scene.screen.cursor_line();
        let prompt = &self.start.before_cursor;
        let has_grown = !prompt.trim().is_empty()
            && now.whole != self.start.whole
            && now
                .whole
                .strip_prefix(prompt)
                .is_some_and(|rest| !rest.is_empty());
        let is_same_prompt = self.prompt.is_some() && self.prompt == scene.prompt;
        let is_answered = self.last_key_at != scene.sequence;
        if self.seems_ended {
            return is_same_prompt && is_answered && has_grown;
        }
        // As after a paste that ends in a line break, or in a search of the history.
        let is_still_editing =
            is_same_prompt || self.has_pasted_lines && scene.screen.has_bracketed_paste();
        let has_moved = is_still_editing && now.before_cursor != *prompt;
        let is_echoed = now.before_cursor.as_bytes().ends_with(&self.text);
        let awaits_echo = scene.prompt.is_some() && !is_answered;
        has_grown || has_moved || !self.text.trim_ascii().is_empty() && (is_echoed || awaits_echo)
    }
}

#[cfg(test)]
mod tests {
    use protocol::GridSize;

    use super::*;

    /// Takes what the terminal shows at first, and then keys with what each brings.
    fn is_unfinished(first: &str, steps: &[(&str, &str)]) -> bool {
        let mut output = Output::new(GridSize::clamped(20, 5), 0);
        let mut typing = Typing::default();
        let mut activity = Tracker::default();
        let mut rest = first.as_bytes();
        while !rest.is_empty() {
            let observe = |event| _ = activity.observe(event, std::time::Instant::now());
            rest = &rest[output.append_some(rest, observe)..];
        }
        for (keys, answer) in steps {
            typing.note_person(keys.as_bytes(), &Scene::of(&output, &activity));
            output.append(answer.as_bytes());
        }
        typing.is_unfinished(&Scene::of(&output, &activity))
    }

    #[test]
    fn text_at_a_prompt_is_unfinished_however_it_came_there() {
        assert!(is_unfinished("$ ", &[("r", "r"), ("m", "m")]));
        assert!(is_unfinished(
            "$ ",
            &[("rm -rf build/cache/old", "rm -rf build/cache/old")]
        ));
        assert!(is_unfinished("$ ", &[("rm", "rm"), ("\x01", "\x08\x08")]));
        assert!(is_unfinished("$ ", &[("\x1b[A", "make")]));
        assert!(is_unfinished("$ ", &[("\x1b[200~a\rb\x1b[201~", "a\r\nb")]));
        assert!(is_unfinished(
            "$ ",
            &[("sleep 1\rrm", "sleep 1\r\nrm\r\n$ rm")]
        ));
        assert!(is_unfinished(
            ":",
            &[("q", "\r\x1b[K$ "), ("r", "r"), ("\x01", "\x08")]
        ));
    }

    #[test]
    fn a_line_break_that_the_line_editor_keeps_does_not_finish_a_line() {
        const MARKED: &str = "\x1b]133;A\x07$ ";
        assert!(is_unfinished(
            "\x1b[?2004h$ ",
            &[("\x1b[200~rm x\r\x1b[201~", "rm x\r\n")]
        ));
        assert!(is_unfinished(MARKED, &[("rm \t", "rm a"), ("\r", " ")]));
        assert!(is_unfinished(
            MARKED,
            &[("rm ab", "rm ab"), ("\x02", "\x08"), ("\x04", "\x1b[K")]
        ));
        assert!(is_unfinished(MARKED, &[("\x12", "\r\nsearch: ")]));
        assert!(!is_unfinished(MARKED, &[("ls", "ls"), ("\r", "")]));
        assert!(!is_unfinished(MARKED, &[("ls", "ls"), ("\r", "\r\n")]));
        assert!(!is_unfinished(
            MARKED,
            &[("ls", "ls"), ("\x15", "\x08\x08\x1b[K")]
        ));
    }

    #[test]
    fn a_line_that_was_entered_or_erased_and_a_key_that_was_a_command_are_not() {
        assert!(!is_unfinished("$ ", &[("ls", "ls"), ("\r", "\r\n$ ")]));
        assert!(!is_unfinished(
            "$ ",
            &[("ls", "ls"), ("\x15", "\x08\x08\x1b[K")]
        ));
        assert!(!is_unfinished("$ ", &[("l", "l"), ("\x7f", "\x08 \x08")]));
        assert!(!is_unfinished(":", &[("q", "\r\x1b[K$ ")]));
        assert!(!is_unfinished(
            "\x1b[?1049h",
            &[("i", ""), ("hi", "hi"), ("\x1b", "\x08")]
        ));
    }
}
