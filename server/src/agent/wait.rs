//! `wait_terminal`. Silence is never taken for completion.

use std::time::Duration;

use protocol::agent::{Text, WaitReason, WaitTerminal, Waited};
use protocol::{ApiError, ErrorCode};
use regex::{Regex, RegexBuilder};
use tokio::time::{Instant, sleep};

use super::Tools;

const USUAL_TIMEOUT_MS: u64 = 30_000;
const LONGEST_TIMEOUT_MS: u64 = 600_000;
/// A password prompt is a change of PTY settings, which raises no event, so a wait polls.
const POLL: Duration = Duration::from_millis(25);
/// A program turns echo off before it prints its prompt.
const SECRET_PROMPT_POLLS: u32 = 4;
/// At a prompt, the first text is the echo of the command, which often holds the pattern too.
const ECHO_GRACE: Duration = Duration::from_millis(400);
const PATTERN_BYTES: usize = 1024;
const COMPILED_PATTERN_BYTES: usize = 1024 * 1024;

fn compile(pattern: &str) -> Result<Regex, ApiError> {
    if pattern.len() > PATTERN_BYTES {
        return Err(
            ErrorCode::BadInput.with(format!("A pattern can have at most {PATTERN_BYTES} bytes."))
        );
    }
    let built =
        RegexBuilder::new(pattern).multi_line(true).size_limit(COMPILED_PATTERN_BYTES).build();
    built.map_err(|error| ErrorCode::BadInput.with(format!("The pattern cannot be used: {error}")))
}

impl Tools {
    pub(super) async fn wait(&self, arguments: WaitTerminal) -> Result<Waited, ApiError> {
        let WaitTerminal { terminal_id, after, pattern, timeout_ms } = arguments;
        let entry = self.find(&terminal_id)?;
        let pattern = pattern
            .filter(|pattern| !pattern.is_empty())
            .map(|pattern| compile(&pattern))
            .transpose()?;
        let _working = self.agents.terminals.show_agent_at_work(&entry);
        let terminal = &entry.terminal;
        let (started, pauses) = (Instant::now(), terminal.pauses());
        let was_at_prompt = !terminal.summary().activity.busy;
        let deadline = started
            + Duration::from_millis(timeout_ms.unwrap_or(USUAL_TIMEOUT_MS).min(LONGEST_TIMEOUT_MS));

        let mut watch = terminal.watch(after);
        let (mut text, mut is_match) = (None::<Text>, false);
        let mut secret_polls = 0;
        loop {
            // Read before the output, which is complete once there is an exit code.
            let (exit_code, end) = (terminal.exit_code(), terminal.shared_end());
            if !terminal.is_paused() && (text.is_none() || watch.sequence < end) {
                let (terminal, pattern) = (terminal.clone(), pattern.clone());
                let step = move || {
                    let (text, whole) = terminal.advance(&mut watch);
                    (watch, Some(text), pattern.is_some_and(|pattern| pattern.is_match(&whole)))
                };
                (watch, text, is_match) = self.agents.render(step).await?;
            }
            self.find(&terminal_id)?;

            let (now, is_paused) = (Instant::now(), terminal.is_paused());
            let is_caught_up = watch.sequence >= end;
            let may_be_echo =
                was_at_prompt && !watch.has_command && now < deadline.min(started + ECHO_GRACE);
            secret_polls = if terminal.is_at_secret_prompt() { secret_polls + 1 } else { 0 };
            // A wait that starts while paused holds on, so that it can learn the exit code.
            let (reason, exit_code) = match (exit_code, watch.finished) {
                _ if terminal.pauses() != pauses => (WaitReason::Paused, None),
                (Some(_), _) if is_paused => (WaitReason::Exited, exit_code),
                _ if is_paused && now >= deadline => (WaitReason::Paused, None),
                (_, finished) if is_match && !may_be_echo => {
                    (WaitReason::Matched, finished.flatten())
                }
                (_, Some(code)) => (WaitReason::CommandFinished, code),
                (Some(_), _) if is_caught_up => (WaitReason::Exited, exit_code),
                _ if secret_polls >= SECRET_PROMPT_POLLS && is_caught_up && !is_paused => {
                    (WaitReason::SecretPrompt, None)
                }
                _ if now >= deadline => (WaitReason::Timeout, None),
                _ => {
                    if is_caught_up || is_paused {
                        sleep(POLL).await;
                    }
                    continue;
                }
            };
            let withheld = Text { sequence: after.min(end), gap: true, ..Text::default() };
            let text =
                text.filter(|_| !is_paused && reason != WaitReason::Paused).unwrap_or(withheld);
            return Ok(Waited { reason, exit_code, busy: terminal.summary().activity.busy, text });
        }
    }
}
