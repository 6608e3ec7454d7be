//! The state of a socket that is kept connected, and when to try again.

use crate::backoff;

/// A connection that lasts this long starts the backoff afresh.
const STABLE_MS: f64 = 5_000.0;

/// A server that restarts keeps its port, so an attempt that comes early only waits its turn.
const AFTER_RESTART_MS: f64 = 50.0;

/// Where a socket is between its first attempt and its end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum State {
    /// The first attempt.
    Connecting,
    Connected,
    Reconnecting,
    /// For good.
    Stopped,
}

/// What disturbs an attempt.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Nudge {
    /// The network is back, the page is shown, or the person has pressed Reconnect.
    Wake,
    HandshakeOverdue,
}

/// What to do with the present attempt after a [`Nudge`].
#[derive(Debug, PartialEq, Eq)]
pub enum Response {
    CarryOn,
    /// Test the socket, which may be dead though it looks open.
    Probe,
    /// End this attempt, which is not the end of trying.
    GiveUp,
}

impl State {
    /// Probes an open socket, and gives up any other attempt but a first one that is only woken.
    pub fn respond_to(self, nudge: Nudge) -> Response {
        match (self, nudge) {
            (Self::Connected, _) => Response::Probe,
            (Self::Connecting, Nudge::Wake) => Response::CarryOn,
            _ => Response::GiveUp,
        }
    }
}

/// Counts the attempts since the last stable connection, to lengthen the wait.
#[derive(Default)]
pub struct Retries {
    failures: u32,
}

impl Retries {
    /// Returns the wait before the next attempt, and starts the backoff afresh.
    pub fn after_restart(&mut self, random: f64) -> f64 {
        self.failures = 0;
        AFTER_RESTART_MS * random
    }

    /// Takes how long the attempt lasted if it connected, and returns the wait before the next.
    pub fn after_attempt(&mut self, connected_ms: Option<f64>, random: f64) -> f64 {
        let was_stable = connected_ms.is_some_and(|lasted| lasted > STABLE_MS);
        self.failures = if was_stable {
            0
        } else {
            self.failures.saturating_add(1)
        };
        backoff::delay_ms(self.failures, random)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_connection_that_lasted_shortens_the_wait() {
        let mut retries = Retries::default();
        let waits =
            [None, Some(100.0), Some(6000.0)].map(|lasted| retries.after_attempt(lasted, 1.0));
        assert_eq!(waits, [500.0, 1000.0, 250.0]);
    }

    #[test]
    fn restarts_in_a_row_do_not_lengthen_the_wait() {
        let mut retries = Retries::default();
        (0..5).for_each(|_| _ = retries.after_attempt(None, 1.0));
        assert_eq!(
            [retries.after_restart(1.0), retries.after_attempt(None, 1.0)],
            [50.0, 500.0]
        );
    }

    #[test]
    fn a_wake_restarts_a_later_attempt_but_not_the_first() {
        let states = [State::Connecting, State::Connected, State::Reconnecting];
        assert_eq!(
            states.map(|state| state.respond_to(Nudge::Wake)),
            [Response::CarryOn, Response::Probe, Response::GiveUp]
        );
        assert_eq!(
            State::Connecting.respond_to(Nudge::HandshakeOverdue),
            Response::GiveUp
        );
    }
}
