//! Where each marked command's output lies in the log.

use std::collections::VecDeque;
use std::time::Instant;

use protocol::limits::MARKED_COMMANDS;
use protocol::{GridSize, MarkedCommand};
use screen::{Event, Transcript};

use crate::agent::AgentView;
use crate::off_thread::off_thread;
use crate::output::Output;
use crate::shared::Shared;

/// What the profile cuts the line in a mark to. It then sends a longer one.
const MARKED_LINE_CHARS: usize = 200;
/// The profile sends no more, and an OSC string holds no more once it is encoded. A line that
/// reaches either may have been cut, and must not be run again.
const LINE_CHARS: usize = 1000;
const ENCODED_LINE_BYTES: usize = 4000;
/// So that no line leaves a transcript's scrollback unread.
const FED_AT_ONCE: usize = 4096;

struct Record {
    number: u32,
    command: MarkedCommand,
    size: GridSize,
    started: Instant,
    start: u64,
    end: Option<u64>,
    pauses_before: u64,
    /// It started before the terminal was shared.
    is_concealed: bool,
}

#[derive(Default)]
pub struct Commands(VecDeque<Record>);

fn is_whole(line: &str) -> bool {
    let encoded = |byte: u8| if byte.is_ascii_alphanumeric() { 1 } else { 3 };
    line.chars().count() < LINE_CHARS
        && line.bytes().map(encoded).sum::<usize>() < ENCODED_LINE_BYTES
}

impl Commands {
    /// For the shell's mark that the log ends with.
    pub fn observe(&mut self, mark: Event, output: &mut Output, agent: &AgentView, now: Instant) {
        if let Some(last) = self.0.back_mut().filter(|last| last.end.is_none()) {
            let duration_ms = (now - last.started).as_millis() as u64;
            last.end = Some(output.log.end());
            last.command.duration_ms = Some(duration_ms);
            last.command.is_withheld |= agent.pauses != last.pauses_before;
            if let Event::CommandFinished(exit_code) = mark {
                last.command.exit_code = exit_code;
                output.note_duration(duration_ms);
            }
        }
        if let Event::CommandStarted(line) = mark {
            if self.0.len() == MARKED_COMMANDS {
                self.0.pop_front();
            }
            self.0.push_back(Record {
                number: output.screen.command_number(),
                command: MarkedCommand {
                    command: line
                        .filter(|line| is_whole(line) && line.chars().count() != MARKED_LINE_CHARS),
                    is_withheld: agent.is_paused(),
                    ..MarkedCommand::default()
                },
                size: output.screen.size(),
                started: now,
                start: output.log.end(),
                end: None,
                pauses_before: agent.pauses,
                is_concealed: false,
            });
        }
    }

    /// For the command that has just started.
    pub fn complete_line(&mut self, line: String) {
        if let Some(last) = self
            .0
            .back_mut()
            .filter(|last| last.end.is_none() && is_whole(&line))
        {
            last.command.command.get_or_insert(line);
        }
    }

    pub fn conceal(&mut self) {
        self.0
            .iter_mut()
            .for_each(|record| record.is_concealed = true);
    }
}

/// With the last `most_bytes` of its output. `None` if it is not kept, or is not an outsider's to see.
pub async fn read(
    shared: &Shared,
    number: u32,
    most_bytes: usize,
    is_outsider: bool,
) -> Option<MarkedCommand> {
    let mut state = shared.lock().await;
    if is_outsider {
        state.gallery();
    }
    let record = state
        .commands
        .0
        .iter()
        .rfind(|record| record.number == number);
    let record = record.filter(|record| !(is_outsider && record.is_concealed))?;
    let log = &state.output.log;
    let [start, end] =
        [record.start, record.end.unwrap_or(log.end())].map(|at| at.max(log.start()));
    let mut command = record.command.clone();
    command.is_cut = start > record.start;
    command.is_withheld |= state.agent.is_paused()
        || record.end.is_none() && state.agent.pauses != record.pauses_before;
    if most_bytes == 0 {
        return Some(command);
    }
    let (bytes, size) = (log.read(start..end).concat(), record.size);
    drop(state);
    let render = move || {
        let mut transcript = Transcript::new(size);
        for chunk in bytes.chunks(FED_AT_ONCE) {
            transcript.feed(chunk);
            // A few bytes can ask for a great many rows.
            if transcript.settled_bytes() > 2 * most_bytes {
                transcript.keep_last(most_bytes);
                command.is_cut = true;
            }
        }
        let text = transcript.main_text();
        let text = text.strip_suffix('\n').unwrap_or(&text);
        let first = text.ceil_char_boundary(text.len().saturating_sub(most_bytes));
        MarkedCommand {
            output: text[first..].into(),
            is_cut: command.is_cut || first > 0,
            ..command
        }
    };
    Some(off_thread(render).await)
}
