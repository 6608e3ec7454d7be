//! How many unacknowledged bytes a viewer may have, from the speed of its acks.
//!
//! TCP would queue seconds of output on a slow link. Acks come after parsing, so the measured
//! rate covers the network and the browser together.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use protocol::limits::FRAME_BYTES;

const INITIAL_BYTES: usize = 64 * 1024;
const MIN_BYTES: usize = 8 * 1024;
/// xterm.js stalls with more than this pending.
const MAX_BYTES: usize = 512 * 1024;
const MAX_FRAMES: usize = 256;
/// What may queue, on top of two round trips, so that a late ack does not idle the link.
const SLACK: Duration = Duration::from_millis(40);
/// How far one slower measurement lowers the rate. A faster one replaces it.
const DECAY: f64 = 0.25;

struct Sent {
    bytes: usize,
    at: Instant,
    /// The acknowledged total when this frame was sent, and when that total was reached.
    acked_before: (u64, Instant),
}

#[derive(Default)]
pub struct AckWindow {
    in_flight: VecDeque<Sent>,
    in_flight_bytes: usize,
    acked_frames: u64,
    acked_bytes: u64,
    last_ack: Option<Instant>,
    /// Frames up to this count were sent with the window full, so they measure the link rather
    /// than the program.
    saturated_until: u64,
    bytes_per_second: Option<f64>,
    shortest_round_trip: Option<Duration>,
}

impl AckWindow {
    /// What the link carries in `time`. `None` until it has been measured.
    pub fn carries(&self, time: Duration) -> Option<usize> {
        self.bytes_per_second
            .map(|rate| (rate * time.as_secs_f64()) as usize)
    }

    fn size(&self) -> usize {
        let time = self.shortest_round_trip.unwrap_or_default() * 2 + SLACK;
        self.carries(time)
            .map_or(INITIAL_BYTES, |bytes| bytes.clamp(MIN_BYTES, MAX_BYTES))
    }

    /// Several frames fit, so that acks keep coming.
    pub fn frame_bytes(&self) -> usize {
        FRAME_BYTES.min(self.size() / 4)
    }

    pub fn frames_in_flight(&self) -> usize {
        self.in_flight.len()
    }

    pub fn is_full(&self) -> bool {
        self.in_flight_bytes >= self.size() || self.in_flight.len() >= MAX_FRAMES
    }

    pub fn record_sent(&mut self, bytes: usize, now: Instant) {
        if self.in_flight.is_empty() {
            self.last_ack = Some(now);
        }
        let acked_before = (self.acked_bytes, self.last_ack.unwrap_or(now));
        self.in_flight.push_back(Sent {
            bytes,
            at: now,
            acked_before,
        });
        self.in_flight_bytes += bytes;
        if self.in_flight_bytes >= self.size() {
            self.saturated_until = self.acked_frames + self.in_flight.len() as u64;
        }
    }

    /// Returns false, and changes nothing, for a count of frames that were never sent.
    pub fn ack(&mut self, frames: u64, now: Instant) -> bool {
        let count = frames.saturating_sub(self.acked_frames);
        if count > self.in_flight.len() as u64 {
            return false;
        }
        let mut newest = None;
        for sent in self.in_flight.drain(..count as usize) {
            self.in_flight_bytes -= sent.bytes;
            self.acked_bytes += sent.bytes as u64;
            newest = Some(sent);
        }
        if let Some(sent) = newest {
            self.acked_frames = frames;
            self.last_ack = Some(now);
            self.measure(&sent, now);
        }
        true
    }

    fn measure(&mut self, sent: &Sent, now: Instant) {
        let round_trip = now - sent.at;
        self.shortest_round_trip = Some(
            self.shortest_round_trip
                .unwrap_or(round_trip)
                .min(round_trip),
        );

        let (bytes_before, since) = sent.acked_before;
        let seconds = (now - since).as_secs_f64().max(1e-4);
        let sample = (self.acked_bytes - bytes_before) as f64 / seconds;
        let is_saturated = self.acked_frames <= self.saturated_until;
        self.bytes_per_second = match self.bytes_per_second {
            Some(rate) if sample > rate => Some(sample),
            Some(rate) if is_saturated => Some(rate + (sample - rate) * DECAY),
            None if is_saturated => Some(sample),
            unchanged => unchanged,
        };
    }
}
