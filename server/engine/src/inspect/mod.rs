//! What is going on in a terminal: what runs, what it asks for, and what has been typed at it.

mod prompts;
mod typing;

use std::sync::Arc;

use protocol::Inspection;
use screen::Transcript;

use crate::off_thread::off_thread;
use crate::process::{Pty, jobs};
use crate::shared::Shared;
use crate::state::State;
pub use typing::{Scene, Typing};

pub async fn inspect(shared: &Shared) -> Inspection {
    let look = |state: &mut State| {
        let pty = state.pty.as_ref()?;
        state.publish();
        let busy = state.summary.borrow().activity.busy;
        let inspection = Inspection {
            foreground_id: pty.foreground().map(|group| group.as_raw_pid()),
            busy,
            full_screen: state.output.screen.is_alternate(),
            is_interactive: busy && !pty.line_mode().is_canonical,
            has_unread_input: !state.input.is_empty() || pty.has_unread_input(),
            asks_secret: state.asks_secret(),
            has_unfinished_line: state.has_unfinished_line(),
            ..Inspection::default()
        };
        Some((pty.shell(), inspection))
    };
    let Some((shell, inspection)) = shared.work(look).await else {
        return Inspection::default();
    };
    off_thread(move || Inspection {
        programs: jobs(shell, inspection.foreground_id),
        ..inspection
    })
    .await
}

/// The scrollback and the main screen.
pub async fn text(shared: &Shared, is_outsider: bool) -> String {
    let mut state = shared.lock().await;
    let gallery = is_outsider.then(|| state.gallery()).flatten();
    let Some(output) = state.output.seen_from(gallery) else {
        return String::new();
    };
    let snapshot = output.screen.snapshot(usize::MAX);
    let size = state.output.screen.size();
    drop(state);
    off_thread(move || {
        let mut transcript = Transcript::new(size);
        transcript.feed(&snapshot.bytes);
        transcript
            .main_text()
            .trim_start_matches('\n')
            .trim_end()
            .to_owned()
            + "\n"
    })
    .await
}

impl State {
    /// What the PTY's mode and the screen say. `None` if they leave it open.
    fn shows_secret_prompt(&self) -> Option<bool> {
        let Some(pty) = &self.pty else {
            return Some(false);
        };
        let is_secret = pty.line_mode().is_secret();
        if is_secret || self.activity.prompt().is_some() && !pty.has_foreground_job() {
            return Some(is_secret);
        }
        // tmux and ssh hide the inner PTY's mode, which leaves the words on the screen.
        prompts::asks_for_secret(&self.output.screen.cursor_line().before_cursor)
            .then(|| !prompts::names_secret(self.typing.by_agent()))
    }

    /// It may read all of /proc, so it belongs on a blocking thread.
    pub fn asks_secret(&self) -> bool {
        let screen = &self.output.screen;
        let reads_hidden_keys = |pty: &Arc<Pty>| {
            pty.line_mode().hides_keys
                && !screen.is_alternate()
                && !screen.has_bracketed_paste()
                && !prompts::asks_for_one_key(&screen.cursor_line().before_cursor)
                && pty.is_shell_reading()
        };
        self.shows_secret_prompt()
            .unwrap_or_else(|| self.pty.as_ref().is_some_and(reads_hidden_keys))
    }

    /// Some programs turn echo off only to keep their output tidy, and those show no prompt.
    fn has_text_before_cursor(&self) -> bool {
        !self
            .output
            .screen
            .cursor_line()
            .before_cursor
            .trim()
            .is_empty()
    }

    /// The cases of [`Self::waits_for_password`] that are quick to tell.
    pub fn plainly_asks_for_password(&self) -> bool {
        self.shows_secret_prompt() == Some(true) && self.has_text_before_cursor()
    }

    pub fn waits_for_password(&self) -> bool {
        self.asks_secret()
            && (self.has_text_before_cursor()
                || self.pty.as_ref().is_some_and(|pty| pty.is_shell_reading()))
    }

    pub fn has_unfinished_line(&self) -> bool {
        self.typing
            .is_unfinished(&Scene::of(&self.output, &self.activity))
    }
}
