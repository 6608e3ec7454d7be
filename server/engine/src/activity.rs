//! What the shell is doing, as told by its marks.

use std::time::{Duration, Instant};

use protocol::{Activity, FinishedCommand};
use screen::Event;

/// Longer command lines and messages are cut: they only label tabs and notifications.
const COMMAND_CHARS: usize = 200;

/// A command this brief that sets a title was run to set it. A longer one's title ends with it.
const TITLING_COMMAND: Duration = Duration::from_secs(1);

/// No path on Linux is longer, so a summary never holds one that is.
pub const FOLDER_BYTES: usize = 4096;

#[derive(Default)]
pub struct Tracker {
    activity: Activity,
    started: Option<Instant>,
    prompts: u64,
    is_at_prompt: bool,
    has_command_set_title: bool,
}

impl Tracker {
    pub fn activity(&self) -> &Activity {
        &self.activity
    }

    /// The number of the shell's last prompt, unless it has started a command since.
    pub fn prompt(&self) -> Option<u64> {
        self.is_at_prompt.then_some(self.prompts)
    }

    /// Whether the shell has printed any mark that tells of its commands.
    pub fn has_marks(&self) -> bool {
        self.prompts > 0 || self.started.is_some() || self.activity.last_command.is_some()
    }

    /// Returns whether the activity changed.
    pub fn observe(&mut self, event: Event, now: Instant) -> bool {
        match event {
            Event::Bell => self.activity.bells = self.activity.bells.wrapping_add(1),
            Event::Folder(path) if path.len() > FOLDER_BYTES => return false,
            Event::Folder(path) => self.activity.cwd = Some(path),
            Event::Title(title) => {
                let title = Some(label(&title)).filter(|title| !title.is_empty());
                self.has_command_set_title = self.started.is_some();
                return std::mem::replace(&mut self.activity.program_title, title)
                    != self.activity.program_title;
            }
            Event::CommandStarted(line) => {
                self.started = Some(now);
                self.is_at_prompt = false;
                self.activity.command = line.map(|line| label(&line));
            }
            Event::CommandFinished(exit_code) => self.finish(exit_code, now),
            // A prompt with no end mark before it: `exec zsh`, or a shell inside the shell.
            Event::Prompt => {
                self.prompts += 1;
                self.is_at_prompt = true;
                self.abandon_command();
            }
            Event::Progress(progress) => self.activity.progress = progress,
            Event::CommandLine(_)
            | Event::Copy(_)
            | Event::Open(_)
            | Event::Notification(_)
            | Event::Reply(_)
            | Event::TooCostlyToReplay => return false,
        }
        self.activity.busy = self.started.is_some();
        true
    }

    pub fn abandon_command(&mut self) {
        self.started = None;
        self.activity.command = None;
        self.activity.busy = false;
        self.activity.progress = None;
    }

    fn finish(&mut self, exit_code: Option<i32>, now: Instant) {
        let Some(started) = self.started.take() else {
            return;
        };
        if std::mem::take(&mut self.has_command_set_title) && now - started >= TITLING_COMMAND {
            self.activity.program_title = None;
        }
        let previous = self
            .activity
            .last_command
            .as_ref()
            .map_or(0, |last| last.number);
        self.activity.last_command = Some(FinishedCommand {
            number: previous.wrapping_add(1),
            command: self.activity.command.take(),
            exit_code,
            duration_ms: (now - started).as_millis() as u64,
        });
    }
}

pub fn label(line: &str) -> String {
    line.trim()
        .chars()
        .take(COMMAND_CHARS)
        .map(|c| if c.is_control() { ' ' } else { c })
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_title_ends_with_its_program_unless_the_command_only_set_it() {
        let mut tracker = Tracker::default();
        let start = Instant::now();
        let mut run = |title: Option<&str>, seconds| {
            tracker.observe(Event::CommandStarted(None), start);
            if let Some(title) = title {
                tracker.observe(Event::Title(title.into()), start);
            }
            tracker.observe(
                Event::CommandFinished(None),
                start + Duration::from_secs(seconds),
            );
            tracker.activity().program_title.clone()
        };
        assert_eq!(run(Some("ada@far: ~"), 60), None);
        assert_eq!(run(Some(" Logs\x1b "), 0).as_deref(), Some("Logs "));
        assert_eq!(run(None, 60).as_deref(), Some("Logs "));
        assert_eq!(run(Some(""), 0), None);
    }

    #[test]
    fn a_command_is_busy_until_its_end_mark() {
        let mut tracker = Tracker::default();
        let start = Instant::now();
        tracker.observe(Event::CommandStarted(Some("make\nall".into())), start);
        assert!(tracker.activity().busy);

        tracker.observe(
            Event::CommandFinished(Some(2)),
            start + Duration::from_secs(3),
        );
        let command = Some("make all".into());
        let finished = FinishedCommand {
            number: 1,
            command,
            exit_code: Some(2),
            duration_ms: 3000,
        };
        assert_eq!(
            *tracker.activity(),
            Activity {
                last_command: Some(finished),
                ..Activity::default()
            }
        );
    }

    #[test]
    fn an_end_mark_without_a_start_finishes_nothing() {
        let mut tracker = Tracker::default();
        tracker.observe(Event::CommandFinished(Some(7)), Instant::now());
        assert_eq!(tracker.activity().last_command, None);
    }
}
