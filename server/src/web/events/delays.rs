//! Telling a page's message that a stalled link held up. It says nothing of what came meanwhile.

use tokio::time::Instant;

const LATE_MS: f64 = 2_000.0;
/// How much slower than ours the page's clock may run.
const DRIFT: f64 = 0.001;

/// The two clocks share no zero, so each message is judged against the quickest so far.
#[derive(Default)]
pub struct Delays {
    /// When that came, and the page's time in it.
    quickest: Option<(Instant, f64)>,
}

impl Delays {
    pub fn is_prompt(&mut self, sent_at_ms: f64, now: Instant) -> bool {
        let (came, sent_ms) = *self.quickest.get_or_insert((now, sent_at_ms));
        let elapsed_ms = (now - came).as_secs_f64() * 1000.0;
        let late_ms = elapsed_ms * (1.0 - DRIFT) - (sent_at_ms - sent_ms);
        if late_ms < 0.0 {
            self.quickest = Some((now, sent_at_ms));
        }
        late_ms < LATE_MS
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn only_what_was_held_up_is_late_whatever_the_drift() {
        let mut delays = Delays::default();
        let start = Instant::now();
        let messages = [
            (500.0, 9),
            (509.0, 10),
            (511.0, 17),
            (517.0, 18),
            (86_480.0, 86_000),
        ];
        let verdicts = messages
            .map(|(sent, came)| delays.is_prompt(sent * 1000.0, start + Duration::from_secs(came)));
        assert_eq!(verdicts, [true, true, false, true, true]);
    }
}
