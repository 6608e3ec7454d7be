//! A `!` command and its output.

use serde::{Deserialize, Serialize};

/// Each stream keeps this much of its end.
pub const STREAM_BYTES: usize = 200 * 1024;

/// A `!` command, with the last [`STREAM_BYTES`] of each of its streams.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ShellRun {
    pub command: String,
    pub stdout: String,
    pub stderr: String,
    /// All that each stream has carried, kept or not.
    pub stdout_bytes: u64,
    pub stderr_bytes: u64,
    pub truncated: bool,
    pub status: ShellStatus,
    pub exit_code: Option<i32>,
    /// Its result was taken out of the queue, and the agent never hears of it.
    #[serde(default)]
    pub is_withdrawn: bool,
}

/// Whether a `!` command is still going, or how it ended. One that fails is `Completed` too.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum ShellStatus {
    #[default]
    Running,
    Completed,
    Cancelled,
    /// The server stopped first.
    #[serde(other)]
    Interrupted,
}

/// One of a `!` command's two outputs, which are kept apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Stream {
    Stdout,
    Stderr,
}

/// Output without escape sequences, and with only the last state of a line that redraws itself.
pub fn plain(output: &str) -> String {
    let last_states = output.split('\n').map(|line| {
        line.rsplit('\r')
            .find(|state| !state.is_empty())
            .unwrap_or_default()
    });
    anstream::adapter::strip_str(&last_states.collect::<Vec<_>>().join("\n")).to_string()
}

impl ShellRun {
    /// The text that is kept, and the count of all bytes.
    pub fn stream(&self, stream: Stream) -> (&str, u64) {
        match stream {
            Stream::Stdout => (&self.stdout, self.stdout_bytes),
            Stream::Stderr => (&self.stderr, self.stderr_bytes),
        }
    }

    /// A stream, as [`plain`] leaves it.
    pub fn plain(&self, stream: Stream) -> String {
        plain(self.stream(stream).0)
    }

    /// Both ends call this, so both keep the same tail.
    pub fn append(&mut self, stream: Stream, text: &str) {
        let (kept, total) = match stream {
            Stream::Stdout => (&mut self.stdout, &mut self.stdout_bytes),
            Stream::Stderr => (&mut self.stderr, &mut self.stderr_bytes),
        };
        kept.push_str(text);
        *total += text.len() as u64;
        let excess = kept.len().saturating_sub(STREAM_BYTES);
        kept.drain(..kept.ceil_char_boundary(excess));
        self.truncated |= excess > 0;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn output_reads_as_a_terminal_would_leave_it() {
        let mut run = ShellRun::default();
        run.append(Stream::Stdout, "\x1b[31mred\x1b[0m\tok\r\n10%\r100%\r\n");
        assert_eq!(run.plain(Stream::Stdout), "red\tok\n100%\n");
    }
}
