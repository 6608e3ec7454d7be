//! A terminal's calls for a person. Who has seen which is the server's affair.

use std::time::{Duration, Instant};

use protocol::{Attention, AttentionKind, LONG_COMMAND_MS, command_outcome};
use serde::{Deserialize, Serialize};

use crate::activity::label;

/// In `make; notify done`, the end of the command line adds nothing to the message.
const MESSAGE_STANDS: Duration = Duration::from_secs(2);

/// A command that ends this soon after a key, as at Ctrl+C or `:q`, was ended by someone who is there.
const KEY_STANDS: Duration = Duration::from_secs(1);
/// A bell that comes after this much quiet is a call of its own, and no part of the one before.
const BELL_APART: Duration = Duration::from_secs(5);

/// The newest call of each sort. Each has a number, greater than any that the terminal has had.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Calls {
    pub last_number: u64,
    /// While the prompt waits.
    password: Option<u64>,
    bell: u64,
    /// Otherwise the bell gives way to `other`, which says more.
    is_bell_apart: bool,
    other: Option<(u64, Attention)>,
}

impl Calls {
    /// What there is for someone who has seen all up to this number.
    pub fn after(&self, seen: u64) -> Option<Attention> {
        if self.password > Some(seen) {
            return Some(Attention::new(
                AttentionKind::Password,
                "Waiting for a password",
            ));
        }
        let other = self
            .other
            .clone()
            .filter(|(number, _)| *number > seen && !self.is_bell_apart);
        let bell =
            || (self.bell > seen).then(|| Attention::new(AttentionKind::Bell, "Rang the bell"));
        other.map(|(_, attention)| attention).or_else(bell)
    }

    /// Whether there has been none.
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// Whether a host that keeps to the rules could have sent it.
    pub fn is_valid(&self) -> bool {
        self.other.iter().all(|(_, attention)| {
            attention.text.len() <= 1024 && !attention.text.contains(char::is_control)
        })
    }
}

/// Decides what is a call.
pub struct Crier {
    calls: Calls,
    last_message: Option<Instant>,
    last_call: Option<Instant>,
    last_key: Option<Instant>,
    /// Since when a job has had the foreground, under a shell that prints no marks.
    job_started: Option<Instant>,
    /// Output during a pause lends a call no words.
    pub is_paused: bool,
}

impl Crier {
    pub fn starting_at(number: u64) -> Self {
        Self {
            calls: Calls {
                last_number: number,
                ..Calls::default()
            },
            last_message: None,
            last_call: None,
            last_key: None,
            job_started: None,
            is_paused: false,
        }
    }

    pub fn calls(&self) -> &Calls {
        &self.calls
    }

    pub fn asks_password(&self) -> bool {
        self.calls.password.is_some()
    }

    pub fn note_key(&mut self, now: Instant) {
        self.last_key = Some(now);
    }

    pub fn ring(&mut self, now: Instant) {
        self.calls.is_bell_apart |= !is_within(self.last_call, BELL_APART, now);
        self.calls.bell = self.next_number(now);
    }

    pub fn pass_on(&mut self, message: &str, now: Instant) {
        self.last_message = Some(now);
        self.call(Attention::new(AttentionKind::Message, label(message)), now);
    }

    pub fn note_end(
        &mut self,
        command: Option<&str>,
        exit_code: Option<i32>,
        duration_ms: u64,
        now: Instant,
    ) {
        let is_known = is_within(self.last_message, MESSAGE_STANDS, now)
            || is_within(self.last_key, KEY_STANDS, now);
        if duration_ms >= LONG_COMMAND_MS && !is_known {
            self.call(command_outcome(command, exit_code), now);
        }
    }

    pub fn note_foreground(&mut self, has_job: bool, now: Instant) {
        if has_job {
            self.job_started.get_or_insert(now);
        } else if let Some(started) = self.job_started.take() {
            self.note_end(None, None, (now - started).as_millis() as u64, now);
        }
    }

    /// A prompt that has gone calls no more, whoever answered it.
    pub fn note_password(&mut self, is_asked: bool, now: Instant) {
        if is_asked != self.asks_password() {
            self.calls.password = is_asked.then(|| self.next_number(now));
        }
    }

    fn call(&mut self, mut attention: Attention, now: Instant) {
        if self.is_paused {
            attention.text.clear();
        }
        self.calls.is_bell_apart = false;
        self.calls.other = Some((self.next_number(now), attention));
    }

    fn next_number(&mut self, now: Instant) -> u64 {
        self.last_call = Some(now);
        self.calls.last_number += 1;
        self.calls.last_number
    }
}

fn is_within(since: Option<Instant>, span: Duration, now: Instant) -> bool {
    since.is_some_and(|since| now - since < span)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn text(crier: &Crier, seen: u64) -> Option<String> {
        crier.calls().after(seen).map(|attention| attention.text)
    }

    #[test]
    fn neither_bells_nor_the_end_of_its_own_command_hide_a_message() {
        let mut crier = Crier::starting_at(0);
        let now = Instant::now();
        crier.pass_on("Deployed\n\x1b[2J", now);
        crier.ring(now);
        crier.note_end(Some("make"), Some(0), 60_000, now);
        assert_eq!(text(&crier, 0).unwrap(), "Deployed  [2J");
        assert_eq!(text(&crier, 1).unwrap(), "Rang the bell");
        assert_eq!(text(&crier, 2), None);

        crier.note_end(Some("make"), Some(0), LONG_COMMAND_MS, now + MESSAGE_STANDS);
        assert_eq!(text(&crier, 0).unwrap(), "make finished");
        crier.ring(now + MESSAGE_STANDS + BELL_APART);
        assert_eq!(text(&crier, 0).unwrap(), "Rang the bell");
    }

    #[test]
    fn a_command_that_a_key_ends_calls_nobody() {
        let mut crier = Crier::starting_at(0);
        let now = Instant::now();
        crier.note_key(now);
        crier.note_end(Some("vim"), Some(0), 60_000, now);
        assert_eq!(text(&crier, 0), None);
    }

    #[test]
    fn only_a_long_job_calls_under_a_shell_without_marks() {
        let mut crier = Crier::starting_at(0);
        let start = Instant::now();
        for (second, has_job, expected) in [
            (0, true, None),
            (4, false, None),
            (5, true, None),
            (6, true, None),
            (10, false, Some("A command finished")),
        ] {
            crier.note_foreground(has_job, start + Duration::from_secs(second));
            assert_eq!(text(&crier, 0).as_deref(), expected);
        }
    }

    #[test]
    fn a_password_prompt_calls_once_and_only_while_it_waits() {
        let mut crier = Crier::starting_at(0);
        let now = Instant::now();
        crier.pass_on("Deploy failed", now);
        crier.note_password(true, now);
        crier.note_password(true, now);
        assert_eq!(text(&crier, 0).unwrap(), "Waiting for a password");
        assert_eq!(text(&crier, 2), None);
        crier.note_password(false, now);
        assert_eq!(text(&crier, 0).unwrap(), "Deploy failed");
    }
}
