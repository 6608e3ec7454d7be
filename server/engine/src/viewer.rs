//! One connection to a terminal.

use std::sync::Arc;
use std::time::Instant;

use parking_lot::Mutex;
use protocol::keys::is_focus_report;
use protocol::{GridSize, ServerMessage, Theme};
use tokio::sync::Notify;

use crate::delivery::{Delivery, Outgoing, Wait};
use crate::input::{INTERRUPT, InputError, Sender};
use crate::seats::{Hello, SeatId, Seats, TooManyViewers};
use crate::terminal::Terminal;

/// Holds a seat until it is dropped. Sending and receiving may run side by side.
pub struct Viewer {
    terminal: Arc<Terminal>,
    seat: SeatId,
    wake: Arc<Notify>,
    /// Locked before the terminal's state.
    own: Mutex<Own>,
}

struct Own {
    delivery: Delivery,
    sender: Sender,
    ready: Option<ServerMessage>,
    /// What the client was last told.
    is_leader: bool,
    /// Whether an ack could change what is sent next. The ack of an echo cannot.
    awaits_ack: bool,
}

impl Viewer {
    pub fn attach(terminal: Arc<Terminal>, hello: Hello) -> Result<Self, TooManyViewers> {
        let (wake, Hello { after, takes_backfill, .. }) = (Arc::<Notify>::default(), hello.clone());
        let mut state = terminal.state.lock();
        let seat = terminal.update_seats(&mut state, |seats| seats.join(hello, wake.clone()))?;
        let (size, leader) = (state.output.screen.size(), state.seats.is_leader(seat));
        let lacks_scrollback = state.seats.get(seat).is_some_and(|seat| seat.lacks_scrollback);
        let own = Mutex::new(Own {
            delivery: Delivery::new(
                &state.output,
                after.filter(|_| !lacks_scrollback),
                takes_backfill,
            ),
            sender: Sender::default(),
            ready: Some(ServerMessage::Ready { size, leader }),
            is_leader: leader,
            awaits_ack: true,
        });
        drop(state);
        Ok(Self { terminal, seat, wake, own })
    }

    /// Waits for the next thing to send, starting with `ready`. `None` means that a newer
    /// connection has replaced this one. Cancelling loses nothing.
    pub async fn next(&self) -> Option<Outgoing> {
        loop {
            match self.poll()? {
                Ok(outgoing) => return Some(outgoing),
                Err(Wait { until: None, .. }) => self.wake.notified().await,
                Err(Wait { until: Some(deadline), .. }) => {
                    let _ = tokio::time::timeout_at(deadline.into(), self.wake.notified()).await;
                }
            }
        }
    }

    fn poll(&self) -> Option<Result<Outgoing, Wait>> {
        let mut own = self.own.lock();
        if let Some(ready) = own.ready.take() {
            return Some(Ok(Outgoing::Message(ready)));
        }
        let state = &mut *self.terminal.state.lock();
        let leader = state.seats.is_leader(self.seat);
        let seat = state.seats.get(self.seat)?;
        if std::mem::replace(&mut own.is_leader, leader) != leader {
            return Some(Ok(Outgoing::Message(ServerMessage::Leader { leader })));
        }
        let next = own.delivery.next(&state.output, Instant::now());
        seat.wants_output = matches!(next, Err(Wait { for_output: true, .. }));
        seat.lacks_scrollback = own.delivery.is_short_of_scrollback()
            || seat.lacks_scrollback && !own.delivery.is_idle();
        own.awaits_ack = !seat.wants_output || seat.lacks_scrollback;
        Some(next)
    }

    /// Returns false for a count of frames that were never sent.
    pub fn ack(&self, frames: u64) -> bool {
        let mut own = self.own.lock();
        let is_valid = own.delivery.ack(frames, Instant::now());
        if own.awaits_ack {
            self.wake.notify_one();
        }
        is_valid
    }

    pub fn input(&self, bytes: &[u8]) -> Result<(), InputError> {
        let mut own = self.own.lock();
        if is_focus_report(bytes) && !self.terminal.state.lock().seats.is_leader(self.seat) {
            return Ok(());
        }
        own.delivery.expect_echo(bytes == INTERRUPT);
        self.terminal.take_input(bytes, &mut own.sender)
    }

    /// Records the size of this viewer's window. The PTY takes it while this viewer leads.
    pub fn resize(&self, size: GridSize) {
        self.update_hello(|hello| hello.size = size);
    }

    pub fn set_theme(&self, theme: Theme) {
        self.update_hello(|hello| hello.theme = theme);
    }

    pub fn lead(&self) {
        self.update_seats(|seats| seats.lead(self.seat));
    }

    /// Clears the screen and the scrollback, for every viewer.
    pub fn clear(&self) {
        let mut state = self.terminal.state.lock();
        state.output.clear();
        state.agent.change_screen(screen::Screen::clear);
        state.seats.wake_all();
    }

    fn update_hello(&self, update: impl FnOnce(&mut Hello)) {
        self.update_seats(|seats| {
            if let Some(seat) = seats.get(self.seat) {
                update(&mut seat.hello);
            }
        });
    }

    fn update_seats(&self, update: impl FnOnce(&mut Seats)) {
        self.terminal.update_seats(&mut self.terminal.state.lock(), update);
    }
}

impl Drop for Viewer {
    fn drop(&mut self) {
        self.update_seats(|seats| seats.leave(self.seat));
    }
}
