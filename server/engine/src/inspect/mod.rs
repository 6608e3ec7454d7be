//! What is going on in a terminal: what runs, what it asks for, and what has been typed at it.

mod prompts;
mod typing;

use protocol::Inspection;
use screen::Transcript;

use crate::process::jobs;
use crate::terminal::{State, Terminal};
pub use typing::{Scene, Typing};

impl Terminal {
    /// It reads all of /proc, so it belongs on a blocking thread.
    pub fn inspect(&self) -> Inspection {
        let busy = self.summary().activity.busy;
        let state = self.state.lock();
        let Some(pty) = state.pty.clone() else { return Inspection::default() };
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
        drop(state);
        Inspection { programs: jobs(pty.shell(), inspection.foreground_id), ..inspection }
    }

    pub fn is_at_secret_prompt(&self) -> bool {
        self.state.lock().asks_secret()
    }

    /// The scrollback and the main screen. It renders them, so it belongs on a blocking thread.
    pub fn text(&self) -> String {
        let (snapshot, size) = {
            let screen = &self.state.lock().output.screen;
            (screen.snapshot(usize::MAX), screen.size())
        };
        let mut transcript = Transcript::new(size);
        transcript.feed(&snapshot.bytes);
        transcript.main_text().trim_start_matches('\n').trim_end().to_owned() + "\n"
    }
}

impl State {
    pub fn asks_secret(&self) -> bool {
        let (Some(pty), screen) = (&self.pty, &self.output.screen) else { return false };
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

    pub fn has_unfinished_line(&self) -> bool {
        self.typing.is_unfinished(&Scene::of(&self.output, &self.activity))
    }
}
