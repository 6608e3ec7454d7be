//! What needs a person, and the ways of calling them.

use serde::{Deserialize, Serialize};

use crate::{ChannelId, ChatId, TerminalId};

/// A command that takes this long is one that a person may have stopped waiting for.
pub const LONG_COMMAND_MS: u64 = 5_000;

/// Why something needs a person. One that this build does not know reads as `Bell`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum AttentionKind {
    /// A program's own words.
    Message,
    Password,
    /// A long command, or Alshival's turn.
    Finished,
    Failed,
    Permission,
    Mention,
    #[serde(other)]
    Bell,
}

impl AttentionKind {
    /// Whether work has ended, as against waiting for the person.
    pub fn is_done(self) -> bool {
        matches!(self, Self::Finished | Self::Failed)
    }
}

/// A reason to look at something.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Attention {
    pub kind: AttentionKind,
    /// One short line. Empty from a paused terminal.
    pub text: String,
}

impl Attention {
    /// A reason of this kind, with its words.
    pub fn new(kind: AttentionKind, text: impl Into<String>) -> Self {
        Self {
            kind,
            text: text.into(),
        }
    }

    /// What to tell the person.
    pub fn reason(&self) -> &str {
        if self.text.is_empty() {
            "Needs you"
        } else {
            &self.text
        }
    }
}

/// Something that can need a person.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Subject {
    Terminal(TerminalId),
    /// A private chat, or Alshival's part in a channel.
    Chat(ChatId),
    Channel(ChannelId),
}

impl Subject {
    /// Of the page that opens it.
    pub fn path(&self) -> String {
        match self {
            Self::Terminal(id) => format!("/t/{id}"),
            Self::Chat(id) => format!("/chat/{id}"),
            Self::Channel(id) => format!("/channel/{id}"),
        }
    }

    /// The reverse of [`Self::path`].
    pub fn at(path: &str) -> Option<Self> {
        match path.strip_prefix('/')?.split_once('/')? {
            ("t", id) => Some(Self::Terminal(id.into())),
            ("chat", id) => Some(Self::Chat(id.into())),
            ("channel", id) => Some(Self::Channel(id.into())),
            _ => None,
        }
    }
}

/// Something that needs the person, and why.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Notice {
    pub subject: Subject,
    #[serde(flatten)]
    pub attention: Attention,
}

/// How far a program says that it has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Progress {
    /// `None` if it cannot tell.
    pub percent: Option<u8>,
}

/// The VAPID public key, in URL-safe Base64.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct PushKey {
    pub key: String,
}

/// The ntfy topic that the caller has given, if any.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct NtfyAddress {
    pub address: Option<String>,
}

/// What became of a test notice.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct PushTest {
    /// How many services took it.
    pub sent: usize,
    /// One for each that did not.
    pub problems: Vec<String>,
}

/// Words that start a line without being what takes its time.
const PRELUDES: [&str; 12] = [
    "cd", "export", "source", ".", "time", "env", "for", "while", "until", "if", "case", "clear",
];

/// A notice outlives the page and arguments may hold secrets, so a line that is not plain gets no name.
pub fn program_name(command: Option<&str>) -> &str {
    let is_plain = |word: &&str| {
        word.chars()
            .all(|letter| letter.is_alphanumeric() || "=._-+/~:,@".contains(letter))
    };
    let words = command
        .filter(|line| !line.contains(';'))
        .into_iter()
        .flat_map(str::split_whitespace);
    let program = words.take_while(is_plain).find(|word| !word.contains('='));
    program
        .filter(|word| !PRELUDES.contains(word))
        .unwrap_or("A command")
}

/// Such as `make failed with code 2`.
pub fn command_outcome(command: Option<&str>, exit_code: Option<i32>) -> Attention {
    let program = program_name(command);
    match exit_code {
        Some(0) | None => Attention::new(AttentionKind::Finished, format!("{program} finished")),
        Some(code) => Attention::new(
            AttentionKind::Failed,
            format!("{program} failed with code {code}"),
        ),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_outcome_names_the_program_and_nothing_that_was_given_to_it() {
        for (line, program) in [
            ("make -j deploy", "make"),
            ("TOKEN=hunter2  curl -u me:pw", "curl"),
            ("TOKEN='two words' curl", "A command"),
            ("<<<hunter2 login", "A command"),
            ("N=1&&echo hunter2", "A command"),
            ("N=1;echo hunter2", "A command"),
            ("cd /tmp && make", "A command"),
        ] {
            assert_eq!(
                command_outcome(Some(line), Some(2)).text,
                format!("{program} failed with code 2")
            );
        }
    }
}
