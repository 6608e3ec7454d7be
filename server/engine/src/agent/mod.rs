//! A terminal as an agent uses it. Reads render output, so they belong on a blocking thread.

mod marker;
mod read;
#[cfg(test)]
mod tests;
mod view;
mod watch;

use protocol::Activity;
use protocol::agent::{Display, Text};
use protocol::keys::{Key, Modifiers};

use crate::input::{INTERRUPT, InputError, Sender};
use crate::terminal::{State, Terminal};
pub use marker::PauseMarker;
pub use view::AgentView;
pub use watch::Watch;

const ESCAPE: &[u8] = b"\x1b";

impl Terminal {
    pub fn is_paused(&self) -> bool {
        self.state.lock().agent.is_paused()
    }

    /// Changes with each pause, however short.
    pub fn pauses(&self) -> u64 {
        self.state.lock().agent.pauses
    }

    /// Hides output from agents from this byte on, and drops the input that they have queued.
    /// An error means that all of that is done, but the shell could not be told.
    pub fn pause(&self) -> std::io::Result<()> {
        let state = &mut *self.state.lock();
        state.resuming = None;
        state.agent.pause(&state.output);
        state.input.drop_agent_input();
        self.note_change();
        self.pause_marker.raise()
    }

    /// Shares output again, once what the program has already written is out of the PTY.
    pub async fn resume(&self) {
        let mut drained = {
            let mut state = self.state.lock();
            if !state.agent.is_paused() {
                return;
            }
            let drained = state.resuming.get_or_insert_default().subscribe();
            match state.is_reading {
                true => self.resume_requested.notify_one(),
                false => self.finish_resuming(&mut state),
            }
            drained
        };
        // The channel only ever closes.
        let _ = drained.changed().await;
    }

    /// The activity with nothing in it that came from paused output.
    pub fn shared_activity(&self) -> Activity {
        let activity = self.summary().activity;
        // Looked at second: had it been paused for the summary, it has its own by now.
        match self.state.lock().agent.activity() {
            Some(own) => Activity { busy: activity.busy, ..own.clone() },
            None => activity,
        }
    }

    pub fn shared_screen(&self) -> Display {
        let state = self.state.lock();
        state.agent.display(&state.output)
    }

    pub fn shared_end(&self) -> u64 {
        self.state.lock().agent.end()
    }

    /// The text after a sequence, or without one the latest.
    pub fn read_shared(&self, after: Option<u64>, max_bytes: usize) -> Text {
        let (excerpt, display, size) = {
            let state = self.state.lock();
            let (agent, output) = (&state.agent, &state.output);
            if agent.is_paused() {
                return Text {
                    sequence: after.unwrap_or(u64::MAX).min(agent.end()),
                    gap: true,
                    ..Text::default()
                };
            }
            let recent = agent
                .end()
                .saturating_sub(max_bytes.max(4096) as u64 * read::RAW_FOR_EACH_TEXT_BYTE);
            (
                agent.excerpt(output, after.unwrap_or(recent)),
                agent.display(output),
                output.screen.size(),
            )
        };
        let mut text = match after {
            Some(_) => read::page(&excerpt, size, max_bytes),
            None => read::tail(&excerpt, size, max_bytes),
        };
        // A range that holds the switch to a full-screen program renders all of its screen.
        let has_switch = excerpt
            .pieces
            .iter()
            .any(|piece| memchr::memmem::find(&piece.bytes, b"\x1b[?1049h").is_some());
        if display.alternate
            && (after.is_none() || !text.truncated && !has_switch && after < Some(excerpt.end))
        {
            read::show_screen(&mut text, &display, max_bytes);
        }
        text
    }

    pub fn watch(&self, after: u64) -> Watch {
        let state = self.state.lock();
        Watch::new(after.min(state.agent.end()), state.output.screen.size())
    }

    /// Moves a watch on by a bounded step. Returns its text so far, and all that a pattern may see.
    pub fn advance(&self, watch: &mut Watch) -> (Text, String) {
        let (excerpt, display) = {
            let state = self.state.lock();
            (state.agent.excerpt(&state.output, watch.sequence), state.agent.display(&state.output))
        };
        watch.step(&excerpt);
        let mut text = watch.text();
        if display.alternate && watch.finished.is_none() && watch.sequence == display.sequence {
            read::show_screen(&mut text, &display, watch::WAIT_BYTES);
            return (text.clone(), text.output);
        }
        (text, watch.whole_text())
    }

    /// Types text and then keys. Returns the sequence of the output just before.
    pub fn type_as_agent(&self, text: &str, keys: &[(Key, Modifiers)]) -> Result<u64, InputError> {
        let mut state = self.state.lock();
        let application_cursor = state.output.screen.has_application_cursor();
        let input: String = [text.into()]
            .into_iter()
            .chain(keys.iter().map(|(key, held)| key.encode(*held, application_cursor)))
            .collect();
        let input = input.as_bytes();
        state.check_agent_may_type(input)?;
        let pty = state.running_pty()?.clone();
        state.open_line.add(input, || pty.line_mode().is_canonical)?;
        if input == INTERRUPT {
            pty.make_way_for_interrupt();
            state.input.push(INTERRUPT, &mut Sender::default(), std::time::Instant::now())?;
        } else {
            state.input.push_from_agent(input)?;
        }
        state.typing.note_agent(input);
        self.flush_input(&mut state);
        Ok(state.agent.end())
    }
}

impl State {
    fn check_agent_may_type(&self, input: &[u8]) -> Result<(), InputError> {
        let pty = self.running_pty()?;
        // Signs short of the PTY's own can mislead, so they leave an agent a way to back out.
        let backs_out = input == INTERRUPT || input == ESCAPE;
        let interrupts_job = input == INTERRUPT && pty.has_foreground_job();
        if self.agent.is_paused() {
            Err(InputError::Paused)
        } else if pty.line_mode().is_secret() || !backs_out && self.asks_secret() {
            Err(InputError::SecretPrompt)
        } else if !interrupts_job && self.has_unfinished_line() {
            Err(InputError::UnfinishedLine)
        } else {
            Ok(())
        }
    }
}
