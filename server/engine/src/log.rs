//! The most recent output, addressed by sequence: the count of bytes produced before it.

use std::collections::VecDeque;
use std::ops::Range;

pub const LOG_BYTES: usize = 2 * 1024 * 1024;

pub struct Log {
    bytes: VecDeque<u8>,
    end: u64,
}

impl Log {
    pub fn starting_at(end: u64) -> Self {
        Self {
            bytes: VecDeque::new(),
            end,
        }
    }

    /// The oldest sequence that is still held.
    pub fn start(&self) -> u64 {
        self.end - self.bytes.len() as u64
    }

    pub fn end(&self) -> u64 {
        self.end
    }

    pub fn append(&mut self, bytes: &[u8]) {
        self.end += bytes.len() as u64;
        let bytes = &bytes[bytes.len().saturating_sub(LOG_BYTES)..];
        self.bytes
            .drain(..(self.bytes.len() + bytes.len()).saturating_sub(LOG_BYTES));
        // Left to itself, doubling could overshoot the limit by almost as much again.
        let capacity = (self.bytes.len() + bytes.len()).next_power_of_two();
        self.bytes.reserve_exact(capacity - self.bytes.len());
        self.bytes.extend(bytes);
    }

    /// The bytes of a range within `start()..end()`, in two parts.
    pub fn read(&self, range: Range<u64>) -> [&[u8]; 2] {
        let [from, to] = [range.start, range.end].map(|at| (at - self.start()) as usize);
        let (front, back) = self.bytes.as_slices();
        let split = front.len();
        [
            &front[from.min(split)..to.min(split)],
            &back[from.max(split) - split..to.max(split) - split],
        ]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_keeps_the_newest_bytes_within_its_limit() {
        let all: Vec<u8> = (0..3 * LOG_BYTES)
            .map(|index| (index % 251) as u8)
            .collect();
        let mut log = Log::starting_at(0);
        all.chunks(70_001).for_each(|chunk| log.append(chunk));

        assert_eq!(log.start(), 2 * LOG_BYTES as u64);
        assert_eq!(log.bytes.capacity(), LOG_BYTES);
        for start in (2 * LOG_BYTES..all.len()).step_by(300_000) {
            let end = all.len().min(start + 400_000);
            assert!(log.read(start as u64..end as u64).concat() == all[start..end]);
        }
    }
}
