//! What one viewer is sent next: output from its own cursor, or a snapshot when it is new or
//! behind. Pure logic: the caller passes the time and does the waiting.

mod backfill;
mod lag;
#[cfg(test)]
mod tests;
mod transfer;
mod window;

use std::time::{Duration, Instant};

use protocol::{Frame, FrameKind, GridSize, ServerMessage};

use crate::output::Output;
use backfill::Backfill;
use lag::Lag;
use transfer::Transfer;
use window::AckWindow;

/// The pace of snapshots in a flood: smooth to the eye and cheap for both ends.
const FLOOD_INTERVAL: Duration = Duration::from_millis(33);
/// After a flood, a viewer without backfill gets as much scrollback as its link carries in this time.
const SCROLLBACK_TIME: Duration = Duration::from_secs(1);
/// With backfill, a joiner's first snapshot has this much scrollback, and the rest follows.
const FIRST_SCROLLBACK_BYTES: usize = 48 * 1024;
/// Under load, output is gathered for this long into fewer frames.
const GATHER: Duration = Duration::from_millis(2);
/// A frame this large, or this many unacknowledged frames, means load. An echo is neither.
const LOAD_BYTES: usize = 1024;
const LOAD_FRAMES: usize = 4;

/// One message for a viewer's socket.
#[derive(Debug)]
pub enum Outgoing {
    /// An encoded [`Frame`].
    Frame(Vec<u8>),
    Message(ServerMessage),
}

/// Nothing can be sent before an ack, a change to the terminal, or one of these.
#[derive(Debug)]
pub struct Wait {
    pub for_output: bool,
    pub until: Option<Instant>,
}

const FOR_ACK: Wait = Wait {
    for_output: false,
    until: None,
};

pub struct Delivery {
    window: AckWindow,
    lag: Lag,
    /// The sequence that the viewer's emulator will be at once it has parsed all that was sent.
    cursor: u64,
    changes_seen: u64,
    size: GridSize,
    /// The scrollback bytes allowed in a snapshot that is due.
    snapshot_due: Option<usize>,
    transfer: Option<Transfer>,
    /// The scrollback bytes allowed in the last snapshot, if that left lines out.
    short_of_scrollback: Option<usize>,
    /// `None` for a viewer that does not take it.
    backfill: Option<Backfill>,
    last_snapshot: Option<Instant>,
    gather_until: Option<Instant>,
    /// The handshake needs a first frame, even an empty one.
    has_sent_frame: bool,
    has_sent_exit: bool,
    is_screen_alone: bool,
}

impl Delivery {
    pub fn new(output: &Output, after: Option<u64>, takes_backfill: bool) -> Self {
        let first_scrollback = if takes_backfill {
            FIRST_SCROLLBACK_BYTES
        } else {
            usize::MAX
        };
        let resumed = after.filter(|after| output.can_resume(*after));
        Self {
            window: AckWindow::default(),
            lag: Lag::default(),
            cursor: resumed.unwrap_or(output.log.start()),
            changes_seen: output.change_count(),
            size: output.screen.size(),
            snapshot_due: resumed.is_none().then_some(first_scrollback),
            backfill: takes_backfill.then(Backfill::default),
            transfer: None,
            short_of_scrollback: None,
            last_snapshot: None,
            gather_until: None,
            has_sent_frame: false,
            has_sent_exit: false,
            is_screen_alone: false,
        }
    }

    /// For a viewer that is never sent scrollback.
    pub fn of_screen_alone(output: &Output) -> Self {
        Self {
            snapshot_due: Some(0),
            is_screen_alone: true,
            ..Self::new(output, None, false)
        }
    }

    pub fn ack(&mut self, frames: u64, now: Instant) -> bool {
        self.window.ack(frames, now)
    }

    pub fn is_short_of_scrollback(&self) -> bool {
        self.short_of_scrollback.is_some()
    }

    /// Whether the viewer has parsed all that was sent, with no snapshot under way.
    pub fn is_idle(&self) -> bool {
        self.transfer.is_none() && self.window.frames_in_flight() == 0
    }

    /// The viewer has typed, and wants to see the result at once.
    pub fn expect_echo(&mut self, is_interrupt: bool) {
        self.gather_until = None;
        if is_interrupt {
            self.lag.note_interrupt();
        }
    }

    pub fn next(&mut self, output: &Output, now: Instant) -> Result<Outgoing, Wait> {
        let is_short = self.is_short_of_scrollback();
        if self.has_sent_frame
            && self.transfer.is_none()
            && let Some(news) = self
                .backfill
                .as_mut()
                .and_then(|backfill| backfill.news(is_short))
        {
            return Ok(Outgoing::Message(news));
        }
        if self.window.is_full() {
            return Err(FOR_ACK);
        }
        let flood_ends = self.lag.flood_ends(output.log.end(), &self.window, now);
        if self.snapshot_due.is_none() {
            self.snapshot_due = self.needed_snapshot(output, flood_ends.is_some(), now);
        }
        if let Some(scrollback_bytes) = self.snapshot_due {
            self.wait_for_snapshot_turn(now)?;
            if self.size != output.screen.size() {
                return Ok(self.layout(output.screen.size()));
            }
            self.start_snapshot(output, scrollback_bytes, now);
        }
        if let Some(transfer) = &mut self.transfer {
            let frame = transfer.next_frame(self.window.frame_bytes());
            self.transfer.take_if(|transfer| transfer.is_done());
            return Ok(self.send(frame, now));
        }
        if let Some(outgoing) = self.next_from_log(output, now)? {
            return Ok(outgoing);
        }

        if let Some(frame) = self.next_of_backfill(output, flood_ends.is_some()) {
            return Ok(self.send(frame, now));
        }

        // More scrollback may follow once the flood is over and the last frames are measured.
        let is_unsettled = self.short_of_scrollback.is_some()
            && (flood_ends.is_some() || self.window.frames_in_flight() > 0);
        if output.exit_code.is_some() && !self.has_sent_exit && !is_unsettled {
            self.has_sent_exit = true;
            return Ok(Outgoing::Message(ServerMessage::Exit {
                exit_code: output.exit_code,
            }));
        }
        Err(Wait {
            for_output: true,
            until: flood_ends,
        })
    }

    /// The scrollback bytes of a snapshot, if the viewer needs one.
    fn needed_snapshot(&mut self, output: &Output, in_flood: bool, now: Instant) -> Option<usize> {
        if self
            .transfer
            .as_ref()
            .is_some_and(|transfer| !transfer.can_be_abandoned)
        {
            return None;
        }
        let backlog = output.log.end() - self.cursor;
        // A resize can bring lines back to the screen that such a viewer does not have.
        let cannot_resize = self.is_screen_alone && self.changes_seen != output.change_count();
        if cannot_resize
            || !output.can_continue(self.cursor, self.changes_seen)
            || self.lag.is_too_far_behind(backlog, &self.window, now)
            || self
                .transfer
                .as_ref()
                .is_some_and(|transfer| transfer.is_too_slow(&self.window, now))
        {
            return Some(0);
        }
        // A stall makes a link look slow, so a short scrollback is sent again if it proves faster.
        let is_due = !in_flood && self.transfer.is_none() && self.backfill.is_none();
        let allowed_before = self.short_of_scrollback.filter(|_| is_due)?;
        let allowed = self.window.carries(SCROLLBACK_TIME).unwrap_or(usize::MAX);
        (allowed / 2 > allowed_before).then_some(allowed)
    }

    fn next_of_backfill(&mut self, output: &Output, in_flood: bool) -> Option<Vec<u8>> {
        self.short_of_scrollback?;
        let backfill = self
            .backfill
            .as_mut()
            .filter(|backfill| backfill.is_underway() || !in_flood)?;
        let (frame, is_last) = backfill.next_frame(output, self.window.frame_bytes());
        self.short_of_scrollback.take_if(|_| is_last);
        Some(frame)
    }

    /// A snapshot that queued behind other frames would be out of date on arrival.
    fn wait_for_snapshot_turn(&self, now: Instant) -> Result<(), Wait> {
        if self.window.frames_in_flight() > 0 {
            return Err(FOR_ACK);
        }
        match self.last_snapshot.map(|last| last + FLOOD_INTERVAL) {
            Some(turn) if now < turn => Err(Wait {
                for_output: false,
                until: Some(turn),
            }),
            _ => Ok(()),
        }
    }

    fn start_snapshot(&mut self, output: &Output, scrollback_bytes: usize, now: Instant) {
        self.backfill.iter_mut().for_each(Backfill::abandon);
        let snapshot = output.screen.snapshot(scrollback_bytes);
        self.cursor = output.log.end() - snapshot.rewind as u64;
        self.changes_seen = output.change_count();
        self.short_of_scrollback =
            (!snapshot.is_complete && !self.is_screen_alone).then_some(scrollback_bytes);
        self.transfer = Some(Transfer::new(
            snapshot.bytes,
            self.cursor,
            scrollback_bytes > 0,
            now,
        ));
        self.snapshot_due = None;
        self.last_snapshot = Some(now);
        if scrollback_bytes == 0 {
            self.lag.note_skip(output.log.end(), now);
        }
    }

    fn next_from_log(&mut self, output: &Output, now: Instant) -> Result<Option<Outgoing>, Wait> {
        let resize = output.next_resize(self.changes_seen);
        let available = resize.map_or(output.log.end(), |(sequence, _)| sequence) - self.cursor;
        if available == 0 && self.has_sent_frame {
            self.changes_seen += u64::from(resize.is_some());
            return Ok(resize.map(|(_, size)| self.layout(size)));
        }
        let length = self.window.frame_bytes().min(available as usize);
        if length < self.window.frame_bytes() && self.gather_until.is_some_and(|until| now < until)
        {
            return Err(Wait {
                for_output: false,
                until: self.gather_until,
            });
        }
        let is_loaded = length >= LOAD_BYTES || self.window.frames_in_flight() >= LOAD_FRAMES;
        self.gather_until = is_loaded.then(|| now + GATHER);
        let range = self.cursor..self.cursor + length as u64;
        self.cursor = range.end;
        let frame = Frame::encode(FrameKind::Output, self.cursor, &output.log.read(range));
        Ok(Some(self.send(frame, now)))
    }

    fn layout(&mut self, size: GridSize) -> Outgoing {
        self.backfill.iter_mut().for_each(Backfill::abandon);
        self.size = size;
        Outgoing::Message(ServerMessage::Layout(size))
    }

    fn send(&mut self, frame: Vec<u8>, now: Instant) -> Outgoing {
        self.window.record_sent(frame.len(), now);
        self.has_sent_frame = true;
        Outgoing::Frame(frame)
    }
}
