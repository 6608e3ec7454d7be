//! Staying awake for a key's echo, which on a quiet machine comes sooner than a sleeping thread
//! would wake. On a busy one it does harm: each yield can cost a whole time slice.

use std::time::{Duration, Instant};

use crate::process::Pty;

const PATIENCE: Duration = Duration::from_micros(200);
/// Between two watches, so that a stream of keys cannot keep a thread spinning.
const REST: Duration = Duration::from_millis(2);
/// Where watching never pays, it is still tried once in this many keys.
const MOST_SKIPPED: u32 = 255;

#[derive(Default)]
pub struct EchoWatch {
    last_start: Option<Instant>,
    backoff: Backoff,
}

impl EchoWatch {
    /// Returns whether output came in time.
    pub fn watch(&mut self, pty: &Pty) -> bool {
        if self.last_start.is_some_and(|last| last.elapsed() < REST) || self.backoff.skips() {
            return false;
        }
        let start = *self.last_start.insert(Instant::now());
        let has_come = loop {
            let has_come = pty.has_output();
            if has_come || start.elapsed() >= PATIENCE {
                break has_come;
            }
            // The kernel's PTY worker or the shell may be waiting for this core.
            std::thread::yield_now();
        };
        self.backoff.record(start.elapsed() < PATIENCE);
        has_come
    }
}

/// Each wasted watch doubles the keys that the next one will cost, and each good one halves them.
#[derive(Default)]
struct Backoff {
    to_skip: u32,
    penalty: u32,
}

impl Backoff {
    fn skips(&mut self) -> bool {
        let skips = self.to_skip > 0;
        self.to_skip -= u32::from(skips);
        skips
    }

    fn record(&mut self, has_paid: bool) {
        (self.to_skip, self.penalty) = match has_paid {
            true => (0, self.penalty / 2),
            false => (self.penalty, (2 * self.penalty + 1).min(MOST_SKIPPED)),
        };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn watches(backoff: &mut Backoff, keys: u32, pays: impl Fn(u32) -> bool) -> usize {
        (0..keys)
            .filter(|key| {
                let is_watched = !backoff.skips();
                if is_watched {
                    backoff.record(pays(*key));
                }
                is_watched
            })
            .count()
    }

    #[test]
    fn a_busy_machine_is_seldom_watched_and_a_quiet_one_always() {
        let mut backoff = Backoff::default();
        assert_eq!(watches(&mut backoff, 1000, |key| key % 10 != 0), 1000);
        assert!(watches(&mut backoff, 2000, |_| false) < 20);
        assert!(watches(&mut backoff, 1000, |_| true) >= 1000 - MOST_SKIPPED as usize);
    }
}
