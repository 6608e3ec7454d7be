//! An agent's wait. Output and changes of state wake it. Silence is never taken for completion.

use std::time::Duration;

use protocol::agent::{Display, Text, WaitReason, Waited};
use protocol::{ApiError, ErrorCode};
use regex::{Regex, RegexBuilder};
use tokio::sync::Mutex;
use tokio::time::{Instant, sleep, timeout_at};

use super::view::Excerpt;
use super::watch::{WAIT_BYTES, Watch};
use super::{read, withheld};
use crate::off_thread::off_thread;
use crate::shared::Shared;
use crate::state::State;
use crate::summary::Summary;

/// A program turns echo off before it prints its prompt.
const SECRET_PROMPT_GRACE: Duration = Duration::from_millis(75);
/// Turning echo off raises no event. A quiet terminal is looked at less and less often, down to this.
const LONGEST_UNSEEN: Duration = Duration::from_secs(1);
/// At a prompt, the first text is the echo of the command, which often holds the pattern too.
const ECHO_GRACE: Duration = Duration::from_millis(400);
/// Output that trickles is rendered no more often than this.
const GATHER: Duration = Duration::from_millis(10);
const PATTERN_BYTES: usize = 1024;
const COMPILED_PATTERN_BYTES: usize = 1024 * 1024;

/// What an agent waits for, beside a command's end, an exit, a secret prompt or a pause.
#[derive(Debug, serde::Serialize, serde::Deserialize)]
pub struct Until {
    /// The sequence to follow output from.
    pub after: u64,
    /// A regular expression.
    pub pattern: Option<String>,
    pub timeout: Duration,
}

/// The terminal at one moment.
struct Look {
    summary: Summary,
    end: u64,
    asks_secret: bool,
}

/// The output so far, as text.
struct Rendered {
    watch: Watch,
    text: Option<Text>,
    is_match: bool,
}

struct Rules {
    at_start: Summary,
    deadline: Instant,
    echo_until: Instant,
    asks_secret_since: Option<Instant>,
}

pub async fn wait(
    shared: &Shared,
    rendering: &Mutex<()>,
    until: Until,
) -> Result<Waited, ApiError> {
    let pattern = until
        .pattern
        .as_deref()
        .filter(|pattern| !pattern.is_empty());
    let pattern = pattern.map(compile).transpose()?;
    let state = shared.lock().await;
    state.publish();
    let mut progress = state.progress.subscribe();
    let summary = state.summary.subscribe();
    let mut rules = Rules::new(summary.borrow().clone(), until.timeout);
    let after = until.after.min(state.agent.end());
    let watch = Watch::new(after, state.output.screen.size());
    drop(state);
    let mut rendered = Rendered {
        watch,
        text: None,
        is_match: false,
    };
    let mut quiet_since = Instant::now();
    loop {
        progress.mark_unchanged();
        // Before the output is read, which is complete once there is an exit code.
        let mut look = shared.work(Look::at).await;
        if !look.summary.is_paused
            && (rendered.text.is_none() || rendered.watch.sequence < look.end)
        {
            let _in_turn = rendering.lock().await;
            rendered = rendered.advance(shared, pattern.clone()).await;
        }
        // A pause can overtake the rendering.
        look.summary = Summary {
            exit_code: look.summary.exit_code,
            ..summary.borrow().clone()
        };
        let now = Instant::now();
        if let Some((reason, exit_code)) = rules.verdict(&look, &rendered, now) {
            let is_shared = !look.summary.is_paused && reason != WaitReason::Paused;
            let text = rendered
                .text
                .filter(|_| is_shared)
                .unwrap_or(withheld(after));
            return Ok(Waited {
                reason,
                exit_code,
                busy: look.summary.activity.busy,
                text,
            });
        }
        if look.summary.is_paused || rendered.watch.sequence >= look.end {
            sleep(GATHER).await;
            if timeout_at(rules.next_look(quiet_since, now), progress.changed())
                .await
                .is_ok()
            {
                quiet_since = Instant::now();
            }
        }
    }
}

fn compile(pattern: &str) -> Result<Regex, ApiError> {
    if pattern.len() > PATTERN_BYTES {
        let limit = format!("A pattern can have at most {PATTERN_BYTES} bytes.");
        return Err(ErrorCode::BadInput.with(limit));
    }
    let built = RegexBuilder::new(pattern)
        .multi_line(true)
        .size_limit(COMPILED_PATTERN_BYTES)
        .build();
    built.map_err(|error| ErrorCode::BadInput.with(format!("The pattern cannot be used: {error}")))
}

impl Look {
    fn at(state: &mut State) -> Self {
        state.publish();
        let summary = state.summary.borrow().clone();
        Self {
            summary,
            end: state.agent.end(),
            asks_secret: state.asks_secret(),
        }
    }
}

impl Rendered {
    /// Moves on by a bounded step.
    async fn advance(self, shared: &Shared, pattern: Option<Regex>) -> Self {
        let state = shared.lock().await;
        let excerpt = state.agent.excerpt(&state.output, self.watch.sequence);
        let display = state.agent.display(&state.output);
        drop(state);
        off_thread(move || Self::step(self.watch, &excerpt, &display, pattern)).await
    }

    fn step(
        mut watch: Watch,
        excerpt: &Excerpt,
        display: &Display,
        pattern: Option<Regex>,
    ) -> Self {
        watch.step(excerpt);
        let mut text = watch.text();
        let is_on_screen =
            display.alternate && watch.finished.is_none() && watch.sequence == display.sequence;
        let searched = if is_on_screen {
            read::show_screen(&mut text, display, WAIT_BYTES);
            text.output.clone()
        } else {
            watch.whole_text()
        };
        let is_match = pattern.is_some_and(|pattern| pattern.is_match(&searched));
        Self {
            watch,
            text: Some(text),
            is_match,
        }
    }
}

impl Rules {
    fn new(at_start: Summary, timeout: Duration) -> Self {
        let now = Instant::now();
        let echo_grace = if at_start.activity.busy {
            Duration::ZERO
        } else {
            ECHO_GRACE
        };
        Self {
            at_start,
            deadline: now + timeout,
            echo_until: now + echo_grace.min(timeout),
            asks_secret_since: None,
        }
    }

    /// Why the wait is over, with the exit code to report. `None` while it goes on.
    fn verdict(
        &mut self,
        look: &Look,
        rendered: &Rendered,
        now: Instant,
    ) -> Option<(WaitReason, Option<i32>)> {
        let Summary {
            exit_code,
            is_paused,
            pauses,
            ..
        } = look.summary;
        let Rendered {
            watch, is_match, ..
        } = rendered;
        self.asks_secret_since = look
            .asks_secret
            .then(|| self.asks_secret_since.unwrap_or(now));
        let asks_secret = self
            .asks_secret_since
            .is_some_and(|since| now >= since + SECRET_PROMPT_GRACE);
        let is_caught_up = watch.sequence >= look.end;
        let may_be_echo = !watch.has_command && now < self.echo_until;
        let is_overdue = now >= self.deadline;
        // A wait that starts while paused holds on, so that it can learn the exit code.
        Some(match (exit_code, watch.finished) {
            _ if pauses != self.at_start.pauses => (WaitReason::Paused, None),
            (Some(_), _) if is_paused => (WaitReason::Exited, exit_code),
            _ if is_paused && is_overdue => (WaitReason::Paused, None),
            (_, finished) if *is_match && !may_be_echo => (WaitReason::Matched, finished.flatten()),
            (_, Some(code)) => (WaitReason::CommandFinished, code),
            (Some(_), _) if is_caught_up => (WaitReason::Exited, exit_code),
            _ if asks_secret && is_caught_up && !is_paused => (WaitReason::SecretPrompt, None),
            _ if is_overdue => (WaitReason::Timeout, None),
            _ => return None,
        })
    }

    /// The first moment at which the verdict could change with nothing else happening.
    fn next_look(&self, quiet_since: Instant, now: Instant) -> Instant {
        let unseen = (now - quiet_since).clamp(SECRET_PROMPT_GRACE, LONGEST_UNSEEN);
        let secret_due = self
            .asks_secret_since
            .map(|since| since + SECRET_PROMPT_GRACE);
        let moments = [self.deadline, self.echo_until]
            .into_iter()
            .chain(secret_due);
        moments
            .filter(|moment| *moment > now)
            .fold(now + unseen, Instant::min)
    }
}
