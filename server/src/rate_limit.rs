//! Limits on how often each person may do something.

use std::collections::HashMap;
use std::hash::Hash;
use std::time::Duration;

use tokio::time::Instant;

pub struct RateLimit<Key> {
    burst: u32,
    interval: Duration,
    /// When each key will have its whole burst back. Keys that do are forgotten.
    recovered_at: HashMap<Key, Instant>,
}

impl<Key: Clone + Eq + Hash> RateLimit<Key> {
    /// Allows `burst` at once, then one for each `interval`. A burst of 1 is a cooldown.
    pub fn new(burst: u32, interval: Duration) -> Self {
        Self {
            burst,
            interval,
            recovered_at: HashMap::new(),
        }
    }

    /// Gives back one use.
    pub fn refund(&mut self, key: &Key) {
        if let Some(at) = self.recovered_at.get_mut(key) {
            *at = at.checked_sub(self.interval).unwrap_or(*at);
        }
    }

    pub fn allows(&mut self, key: &Key, now: Instant) -> bool {
        self.recovered_at.retain(|_, at| *at > now);
        let next = self.recovered_at.get(key).copied().unwrap_or(now) + self.interval;
        let is_allowed = next - now <= self.interval * self.burst;
        if is_allowed {
            self.recovered_at.insert(key.clone(), next);
        }
        is_allowed
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_burst_is_followed_by_a_steady_rate_for_each_key() {
        let mut limit = RateLimit::new(2, Duration::from_millis(400));
        let start = Instant::now();
        let mut allows = |key, at| limit.allows(&key, start + Duration::from_millis(at));
        assert_eq!(
            [0, 0, 0, 399, 400, 401].map(|at| allows("ada", at)),
            [true, true, false, false, true, false]
        );
        assert!(allows("bo", 401));
    }
}
