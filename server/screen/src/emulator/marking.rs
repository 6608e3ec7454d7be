//! The shell's marks, and the sequences that only our own profile, program and snapshots print.

use super::Emulator;
use super::osc::{decoded, number};
use crate::Event;
use crate::marks::Mark;

impl Emulator {
    /// OSC 133.
    pub(super) fn report_mark(&mut self, fields: &[&[u8]]) {
        if let [kind @ (b"A" | b"B" | b"C" | b"D"), ..] = *fields {
            self.marks.is_at_prompt = kind == b"B";
        }
        let event = match fields {
            [b"A", ..] => {
                self.marks.finish(None);
                Event::Prompt
            }
            [b"B", ..] => {
                self.marks.prompt_end =
                    (!self.is_alternate()).then_some(self.active.scrolled + self.active.y);
                return;
            }
            [b"C", options @ ..] => {
                let line = options
                    .iter()
                    .find_map(|option| option.strip_prefix(b"cmdline_url="))
                    .map(decoded);
                self.prompt_start = None;
                self.start_command(line.as_deref().unwrap_or_default());
                Event::CommandStarted(line)
            }
            [b"D", rest @ ..] => {
                let exit_code = rest.first().and_then(|code| number(code));
                self.marks.finish(exit_code);
                Event::CommandFinished(exit_code)
            }
            _ => return,
        };
        self.events.push(event);
    }

    /// The mark goes on the prompt's line, or without one on screen, on the line that Enter has just left.
    fn start_command(&mut self, line: &str) {
        let number = self.marks.start(line);
        if !self.is_alternate() {
            let buffer = &mut self.active;
            let last = buffer.y.saturating_sub(usize::from(buffer.x == 0));
            let prompt = self
                .marks
                .prompt_end
                .take()
                .and_then(|end| end.checked_sub(buffer.scrolled));
            let last = last.min(prompt.unwrap_or(last));
            let first = (0..=last).rfind(|y| !buffer.rows[*y].wrapped).unwrap_or(0);
            buffer.rows[first].mark = number;
        }
    }

    /// OSC 7733.
    pub(super) fn own_command(&mut self, fields: &[&[u8]]) {
        match *fields {
            [b"ready"] => self.marks.is_at_prompt = true,
            [b"prompt"] if !self.is_alternate() => {
                self.prompt_start = Some(self.active.scrolled + self.active.y)
            }
            [b"line", line] => self.events.push(Event::CommandLine(decoded(line))),
            [b"open", target] => self.events.push(Event::Open(decoded(target))),
            [b"folder", folder] => self.marks.set_folder(&decoded(folder)),
            [b"marks", count, is_running] => {
                self.marks = Default::default();
                self.marks.count = number(count).unwrap_or(0);
                self.marks.is_running = is_running == b"1";
            }
            [b"mark", own, exit_code, duration_ms, line] if !self.is_alternate() => {
                let mark = Mark {
                    number: number(own).unwrap_or(0),
                    exit_code: number(exit_code),
                    duration_ms: number(duration_ms),
                    line: decoded(line),
                    ..Mark::default()
                };
                self.active.row().mark = mark.number;
                self.marks.keep(mark);
            }
            _ => {}
        }
    }
}
