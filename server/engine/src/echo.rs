//! Staying awake for a key's echo, which usually comes sooner than a sleeping thread would wake.

use std::time::{Duration, Instant};

use crate::process::Pty;

const PATIENCE: Duration = Duration::from_micros(300);
/// Between two watches, so that a stream of keys cannot keep a thread spinning.
const REST: Duration = Duration::from_millis(2);

#[derive(Default)]
pub struct EchoWatch {
    last_start: Option<Instant>,
}

impl EchoWatch {
    /// Returns how many bytes it read, if any came in time.
    pub fn watch(&mut self, pty: &Pty, buffer: &mut [u8]) -> Option<usize> {
        if self.last_start.is_some_and(|last| last.elapsed() < REST) {
            return None;
        }
        let start = *self.last_start.insert(Instant::now());
        while start.elapsed() < PATIENCE {
            if let Some(count) = pty.read_pending(buffer) {
                return Some(count);
            }
            // The kernel's PTY worker or the shell may be waiting for this core.
            std::thread::yield_now();
        }
        None
    }
}
