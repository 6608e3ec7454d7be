//! How long a turn waits for an agent that says nothing.

use std::time::Duration;

use tokio::time::Instant;

use super::acp::Fault;

/// An agent that has not obeyed Stop by now is ended.
const STOP_PATIENCE: Duration = Duration::from_secs(5);
/// How many times `--agent-timeout` a tool may take, and a person.
const TOOL_PATIENCE: u32 = 5;
const PERSON_PATIENCE: u32 = 20;
/// Most agents say nothing while they try a model again, so people are told after this long.
const UNUSUAL_SILENCE: Duration = Duration::from_secs(15);
const SILENT: &str = "No word from the model for a while. It may be slow, or limiting your rate.";

pub struct Patience {
    silence: Duration,
    pub last_heard: Instant,
    pub stopped_at: Option<Instant>,
    was_asking: bool,
}

impl Patience {
    pub fn new(silence: Duration) -> Self {
        Self {
            silence,
            last_heard: Instant::now(),
            stopped_at: None,
            was_asking: false,
        }
    }

    /// What to tell people about a silence.
    pub fn delay(&self) -> Option<String> {
        (self.last_heard.elapsed() >= UNUSUAL_SILENCE && !self.was_asking).then(|| SILENT.into())
    }

    pub fn check(&mut self, is_asking: bool, has_open_tool: bool) -> Result<(), Fault> {
        // The time that a person took is not the agent's silence.
        if self.was_asking && !is_asking {
            self.last_heard = Instant::now();
        }
        self.was_asking = is_asking;
        if self
            .stopped_at
            .is_some_and(|at| at.elapsed() >= STOP_PATIENCE)
        {
            return Err(Fault::Abandoned);
        }
        let (limit, what) = match (is_asking, has_open_tool) {
            (true, _) => (self.silence * PERSON_PATIENCE, "The request had no answer"),
            (false, true) => (self.silence * TOOL_PATIENCE, "The agent was silent"),
            (false, false) => (self.silence, "The agent was silent"),
        };
        if self.last_heard.elapsed() >= limit {
            let seconds = limit.as_secs();
            return Err(Fault::Broken(format!(
                "{what} for {seconds} seconds, so the turn was ended."
            )));
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use tokio::time::advance;

    use super::*;

    const SILENCE: Duration = Duration::from_secs(180);

    #[tokio::test(start_paused = true)]
    async fn a_tool_gets_five_times_as_long_and_a_person_twenty() {
        for (is_asking, has_open_tool, times) in
            [(false, false, 1), (false, true, 5), (true, true, 20)]
        {
            let mut patience = Patience::new(SILENCE);
            advance(SILENCE * times - Duration::from_secs(1)).await;
            assert!(patience.check(is_asking, has_open_tool).is_ok());
            advance(Duration::from_secs(1)).await;
            assert!(patience.check(is_asking, has_open_tool).is_err());
        }
    }

    #[tokio::test(start_paused = true)]
    async fn an_answer_starts_the_clock_afresh_and_stop_cuts_it_short() {
        let mut patience = Patience::new(SILENCE);
        advance(SILENCE * 10).await;
        assert!(patience.check(true, false).is_ok());
        assert!(patience.check(false, false).is_ok());
        patience.stopped_at = Some(Instant::now());
        advance(STOP_PATIENCE).await;
        assert!(matches!(
            patience.check(false, false),
            Err(Fault::Abandoned)
        ));
    }
}
