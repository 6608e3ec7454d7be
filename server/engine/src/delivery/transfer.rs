//! A snapshot on its way to a viewer, a frame at a time.

use std::time::{Duration, Instant};

use protocol::{Frame, FrameKind};

use super::window::AckWindow;

/// A joiner's link is unknown, so it is sent all of the scrollback. That is given up if, after
/// the trial, the rest would take too long.
const TRIAL: Duration = Duration::from_millis(500);
const TOO_LONG: Duration = Duration::from_secs(2);

pub struct Transfer {
    bytes: Vec<u8>,
    sent: usize,
    sequence: u64,
    started: Instant,
    /// One without scrollback is always finished: nothing smaller could replace it.
    pub can_be_abandoned: bool,
}

impl Transfer {
    pub fn new(bytes: Vec<u8>, sequence: u64, can_be_abandoned: bool, now: Instant) -> Self {
        Self {
            bytes,
            sent: 0,
            sequence,
            started: now,
            can_be_abandoned,
        }
    }

    pub fn is_done(&self) -> bool {
        self.sent == self.bytes.len()
    }

    pub fn is_too_slow(&self, window: &AckWindow, now: Instant) -> bool {
        now - self.started >= TRIAL
            && window
                .carries(TOO_LONG)
                .is_some_and(|bytes| self.bytes.len() - self.sent > bytes)
    }

    pub fn next_frame(&mut self, max_bytes: usize) -> Vec<u8> {
        let start = self.sent;
        self.sent = self.bytes.len().min(start + max_bytes);
        let kind = if self.is_done() {
            FrameKind::SnapshotEnd
        } else {
            FrameKind::SnapshotPart
        };
        Frame::encode(kind, self.sequence, &[&self.bytes[start..self.sent]])
    }
}
