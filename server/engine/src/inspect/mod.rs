//! What is going on in a terminal: what runs, what it asks for, and what has been typed at it.

mod prompts;
mod typing;

use protocol::Inspection;
use screen::Transcript;

use crate::off_thread::off_thread;
use crate::process::jobs;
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
pub async fn text(shared: &Shared) -> String {
    let state = shared.lock().await;
    let snapshot = state.output.screen.snapshot(usize::MAX);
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
    /// It may read all of /proc, so it belongs on a blocking thread.
    pub fn asks_secret(&self) -> bool {
        let (Some(pty), screen) = (&self.pty, &self.output.screen) else {
            return false;
        };
        let mode = pty.line_mode();
        if mode.is_secret() || self.activity.prompt().is_some() && !pty.has_foreground_job() {
            return mode.is_secret();
        }
        // tmux and ssh hide the inner PTY's mode, which leaves the words on the screen.
        let line = screen.cursor_line().before_cursor;
        if prompts::asks_for_secret(&line) {
            return !prompts::names_secret(self.typing.by_agent());
        }
        mode.hides_keys
            && !screen.is_alternate()
            && !screen.has_bracketed_paste()
            && !prompts::asks_for_one_key(&line)
            && pty.is_shell_reading()
    }

    /// Some programs turn echo off only to keep their output tidy, and those show no prompt.
    pub fn waits_for_password(&self) -> bool {
        let has_prompt = || {
            !self
                .output
                .screen
                .cursor_line()
                .before_cursor
                .trim()
                .is_empty()
        };
        self.asks_secret()
            && (has_prompt() || self.pty.as_ref().is_some_and(|pty| pty.is_shell_reading()))
    }

    pub fn has_unfinished_line(&self) -> bool {
        self.typing
            .is_unfinished(&Scene::of(&self.output, &self.activity))
    }
}
