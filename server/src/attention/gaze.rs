//! What one page has in sight.

use std::time::Duration;

use protocol::{Subject, UserId};
use tokio::time::{Instant, sleep_until};

use super::Notices;
use super::board::Key;

/// A page that stays in front when its person walks away must not keep their phone quiet.
const PRESENCE: Duration = Duration::from_secs(60);
/// More than a screen has room for.
const MOST_SUBJECTS: usize = 64;
/// Longer than any id.
const PATH_BYTES: usize = 128;

/// What calls from something in sight is held back, until it is seen or the gaze ends.
pub struct Gaze {
    notices: Notices,
    user_id: UserId,
    keys: Vec<Key>,
    until: Instant,
}

impl Gaze {
    pub fn new(notices: Notices, user_id: UserId) -> Self {
        Self {
            notices,
            user_id,
            keys: Vec::new(),
            until: Instant::now(),
        }
    }

    /// Without `is_seen` nothing is cleared: a screen that locks itself also changes what is in sight.
    pub fn turn_to(&mut self, subjects: Vec<Subject>, is_seen: bool) {
        let subjects = subjects
            .into_iter()
            .take(MOST_SUBJECTS)
            .filter(|subject| subject.path().len() <= PATH_BYTES);
        let keys = subjects
            .map(|subject| (self.user_id.clone(), subject))
            .collect();
        let before = std::mem::replace(&mut self.keys, keys);
        if is_seen || before.is_empty() {
            self.until = Instant::now() + PRESENCE;
        }
        self.notices.change(|board| {
            if is_seen {
                before
                    .iter()
                    .chain(&self.keys)
                    .for_each(|key| board.see(key));
            }
            self.keys.iter().for_each(|key| board.watch(key));
            before.iter().for_each(|key| board.unwatch(key));
        });
    }

    /// Ends the gaze when its time is up. It never returns.
    pub async fn lapse(&mut self) -> std::convert::Infallible {
        if !self.keys.is_empty() {
            sleep_until(self.until).await;
            self.turn_to(Vec::new(), false);
        }
        std::future::pending().await
    }
}

impl Drop for Gaze {
    fn drop(&mut self) {
        self.turn_to(Vec::new(), false);
    }
}
