//! A terminal as an agent uses it.

mod marker;
mod read;
#[cfg(test)]
mod tests;
mod view;
mod wait;
mod watch;

use std::time::Instant;

use protocol::agent::Text;
use protocol::keys::{Key, KeyModes, Modifiers};

use crate::input::{INTERRUPT, InputError, Sender};
use crate::off_thread::off_thread;
use crate::shared::Shared;
use crate::state::State;
pub use marker::PauseMarker;
pub use view::AgentView;
pub use wait::{Until, wait};

const ESCAPE: &[u8] = b"\x1b";

pub fn pause(state: &mut State) -> std::io::Result<()> {
    state.resuming = None;
    state.agent.pause(&state.output);
    state.input.drop_agent_input();
    let told_shell = state.pause_marker.raise();
    state.publish();
    told_shell
}

pub async fn resume(shared: &Shared) {
    let mut state = shared.lock().await;
    if !state.agent.is_paused() {
        return;
    }
    let mut drained = state.resuming.get_or_insert_default().subscribe();
    if state.is_reading {
        state.signals.resume_requested.notify_one();
    } else {
        state.finish_resuming();
    }
    drop(state);
    // The channel only ever closes.
    let _ = drained.changed().await;
}

/// The text after a sequence, or without one the latest.
pub async fn read_text(
    shared: &Shared,
    after: Option<u64>,
    earliest: u64,
    max_bytes: usize,
) -> Text {
    let after = after.map(|after| after.max(earliest));
    let state = shared.lock().await;
    let end = state.agent.end();
    if state.agent.is_paused() {
        return withheld(after.unwrap_or(end).min(end));
    }
    let start = after.unwrap_or_else(|| end.saturating_sub(read::raw_bytes_for(max_bytes)));
    let excerpt = state.agent.excerpt(&state.output, start.max(earliest));
    let display = state.agent.display(&state.output);
    let size = state.output.screen.size();
    let summary = state.summary.subscribe();
    drop(state);
    let text = off_thread(move || match after {
        Some(after) => read::since(after, &excerpt, &display, size, max_bytes),
        None => read::latest(&excerpt, &display, size, max_bytes),
    })
    .await;
    // A pause can overtake the rendering.
    if summary.borrow().is_paused {
        return withheld(after.unwrap_or(end).min(text.sequence));
    }
    text
}

/// What an agent gets in place of text while the terminal is paused.
fn withheld(sequence: u64) -> Text {
    Text {
        sequence,
        gap: true,
        ..Text::default()
    }
}

/// Types text and then keys. Returns the sequence of the output just before.
pub fn send_input(
    state: &mut State,
    mut text: String,
    keys: &[(Key, Modifiers)],
) -> Result<u64, InputError> {
    let modes = state.output.screen.key_modes();
    // Every program knows the plain forms of Ctrl+C and Esc, and so do the guards below.
    let encode = |(key, held): &(Key, Modifiers)| {
        let is_kitty = modes.is_kitty && *key == Key::Character('\r');
        key.encode(*held, KeyModes { is_kitty, ..modes })
    };
    text.extend(keys.iter().map(encode));
    let input = text.as_bytes();
    check_may_type(state, input)?;
    let pty = state.running_pty()?.clone();
    state
        .open_line
        .add(input, || pty.line_mode().is_canonical)?;
    if input == INTERRUPT {
        pty.make_way_for_interrupt();
        state
            .input
            .push(INTERRUPT, &mut Sender::default(), Instant::now())?;
    } else {
        state.input.push_from_agent(input)?;
    }
    state.typing.note_agent(input);
    state.flush_input();
    Ok(state.agent.end())
}

fn check_may_type(state: &State, input: &[u8]) -> Result<(), InputError> {
    let pty = state.running_pty()?;
    // Signs short of the PTY's own can mislead, so they leave an agent a way to back out.
    let backs_out = input == INTERRUPT || input == ESCAPE;
    let interrupts_job = input == INTERRUPT && pty.has_foreground_job();
    if state.agent.is_paused() {
        Err(InputError::Paused)
    } else if pty.line_mode().is_secret() || !backs_out && state.asks_secret() {
        Err(InputError::SecretPrompt)
    } else if !interrupts_job && state.has_unfinished_line() {
        Err(InputError::UnfinishedLine)
    } else {
        Ok(())
    }
}
