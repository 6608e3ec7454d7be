//! Whether the next key goes to the shell's own prompt, which echoes all and takes no secret.
//!
//! A prompt on the screen is not enough: a line that was typed ahead may be about to run.

use super::Key;
use super::line::Line;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Trust {
    /// Nothing has been typed on this connection.
    #[default]
    Fresh,
    /// The shell has been seen to echo at the prompt after this many commands.
    Idle(u32),
    /// A key has gone to that prompt that may do anything but run a line.
    Edited(u32),
    /// One line has gone to it, and nothing else that could run.
    Entered(u32),
    Lost,
}

impl Trust {
    /// Whether a key that is typed now may be guessed with no echo before it.
    pub fn holds(&mut self, line: &Line) -> bool {
        let Some(commands) = line.prompt.map(|prompt| prompt.commands) else {
            return false;
        };
        let holds = match *self {
            Self::Fresh => true,
            Self::Idle(own) => own == commands,
            Self::Entered(own) => own.wrapping_add(1) == commands,
            Self::Edited(_) | Self::Lost => false,
        };
        if holds {
            *self = Self::Idle(commands);
        }
        holds
    }

    /// Whether this is a row of the command line that is being typed, such as one that it has wrapped to.
    pub fn is_editing(self, line: &Line) -> bool {
        line.prompt
            .is_some_and(|prompt| self == Self::Idle(prompt.commands))
    }

    pub fn note_echo(&mut self, line: &Line) {
        if let Some(prompt) = line.prompt {
            *self = Self::Idle(prompt.commands);
        }
    }

    pub fn note_key(&mut self, key: Key) {
        *self = match (*self, key) {
            (Self::Idle(commands) | Self::Edited(commands), Key::Enter) => Self::Entered(commands),
            (_, Key::Enter) | (Self::Fresh, _) => Self::Lost,
            (Self::Idle(commands), Key::Other) => Self::Edited(commands),
            (same, _) => same,
        };
    }
}
