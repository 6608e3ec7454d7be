//! Decides when a viewer is too far behind to be sent every byte, and when a flood is over.

use std::time::{Duration, Instant};

use super::window::AckWindow;

/// A viewer may fall this far behind, measured in its link's time...
const TOLERATED: Duration = Duration::from_millis(500);
const TOLERATED_BYTES: usize = 32 * 1024;
/// ...and further for this long, which lets a burst through and the window grow.
const PATIENCE: Duration = Duration::from_millis(250);
/// In a flood, or after Ctrl+C, only the present matters.
const TOLERATED_IN_FLOOD: Duration = Duration::from_millis(25);
const TOLERATED_BYTES_IN_FLOOD: usize = 4 * 1024;
/// A flood is over after this long with little output.
const CALM: Duration = Duration::from_millis(200);

#[derive(Default)]
pub struct Lag {
    behind_since: Option<Instant>,
    was_interrupted: bool,
    /// In a flood: the time and the sequence since which there has been little output.
    calm_since: Option<(Instant, u64)>,
}

impl Lag {
    pub fn note_interrupt(&mut self) {
        self.was_interrupted = true;
    }

    pub fn is_too_far_behind(&mut self, backlog: u64, window: &AckWindow, now: Instant) -> bool {
        let was_interrupted = std::mem::take(&mut self.was_interrupted);
        if self.calm_since.is_some() {
            return backlog > trickle(window);
        }
        let tolerated = window
            .carries(TOLERATED)
            .unwrap_or(usize::MAX)
            .max(TOLERATED_BYTES);
        self.behind_since = (backlog > tolerated as u64).then(|| self.behind_since.unwrap_or(now));
        self.behind_since
            .is_some_and(|since| now - since >= PATIENCE)
            || was_interrupted && backlog > trickle(window).max(TOLERATED_BYTES as u64)
    }

    pub fn note_skip(&mut self, end: u64, now: Instant) {
        self.calm_since = Some((now, end));
        self.behind_since = None;
    }

    /// In a flood, the time at which it will be over if the output stays quiet.
    pub fn flood_ends(&mut self, end: u64, window: &AckWindow, now: Instant) -> Option<Instant> {
        let (since, sequence) = self.calm_since?;
        if end - sequence > trickle(window) {
            self.calm_since = Some((now, end));
        } else if now >= since + CALM {
            self.calm_since = None;
        }
        self.calm_since.map(|(since, _)| since + CALM)
    }
}

fn trickle(window: &AckWindow) -> u64 {
    window
        .carries(TOLERATED_IN_FLOOD)
        .unwrap_or(0)
        .max(TOLERATED_BYTES_IN_FLOOD) as u64
}
