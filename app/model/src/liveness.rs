//! Finds a dead socket that still looks open, and counts the input that it may have eaten.
//!
//! A socket is ordered, so a pong proves that everything sent before its ping arrived.

const QUIET_MS: f64 = 3_000.0;
const PATIENCE_MS: f64 = 5_000.0;

/// What the owner of a socket should do after a check.
#[derive(Debug, PartialEq, Eq)]
pub enum Verdict {
    Fine,
    SendPing,
    Dead,
}

/// One for each connection. It sends nothing itself: its owner calls [`Self::check`] regularly.
#[derive(Debug)]
pub struct Liveness {
    last_heard: f64,
    /// When the unanswered ping was sent, and the input that it would confirm.
    ping: Option<(f64, usize)>,
    unconfirmed: usize,
    is_doubted: bool,
}

impl Liveness {
    /// For a socket that opened at `now`, which counts as hearing from it.
    pub fn new(now: f64) -> Self {
        Self {
            last_heard: now,
            ping: None,
            unconfirmed: 0,
            is_doubted: false,
        }
    }

    /// For anything that arrives. It puts off both an idle ping and the verdict of dead.
    pub fn heard(&mut self, now: f64) {
        self.last_heard = now;
    }

    /// Confirms the input that was sent before the ping, and returns when that was.
    pub fn pong(&mut self) -> Option<f64> {
        let (sent, covered) = self.ping.take()?;
        self.unconfirmed -= covered;
        Some(sent)
    }

    /// The input counts as unconfirmed until a later ping is answered.
    pub fn sent_input(&mut self, bytes: usize) {
        self.unconfirmed += bytes;
    }

    /// Asks for a ping without waiting for silence, as after sleep.
    pub fn doubt(&mut self) {
        self.is_doubted = true;
    }

    /// Whether losing the socket now could have lost keys.
    pub fn has_unconfirmed_input(&self) -> bool {
        self.unconfirmed > 0
    }

    /// Asks for a ping after input, doubt or 3 s of silence. 5 s of silence after that is dead.
    pub fn check(&mut self, now: f64) -> Verdict {
        match self.ping {
            Some((sent, _)) if now - sent.max(self.last_heard) >= PATIENCE_MS => Verdict::Dead,
            None if self.is_doubted
                || self.unconfirmed > 0
                || now - self.last_heard >= QUIET_MS =>
            {
                self.ping = Some((now, self.unconfirmed));
                self.is_doubted = false;
                Verdict::SendPing
            }
            _ => Verdict::Fine,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn silence_is_death_within_ten_seconds() {
        let mut liveness = Liveness::new(0.0);
        let dead =
            (1..).find(|second| liveness.check(f64::from(*second) * 1000.0) == Verdict::Dead);
        assert_eq!(dead, Some(8));
    }

    #[test]
    fn a_long_sleep_gets_a_ping_before_a_verdict() {
        assert_eq!(Liveness::new(0.0).check(1e9), Verdict::SendPing);
    }

    #[test]
    fn a_pong_confirms_only_the_input_before_its_ping() {
        let mut liveness = Liveness::new(0.0);
        liveness.sent_input(1);
        assert_eq!(liveness.check(0.0), Verdict::SendPing);
        liveness.sent_input(1);
        liveness.pong();
        assert!(liveness.has_unconfirmed_input());
        assert_eq!(liveness.check(1.0), Verdict::SendPing);
        liveness.pong();
        assert!(!liveness.has_unconfirmed_input());
    }
}
