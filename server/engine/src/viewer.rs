//! One connection to a terminal.

use std::sync::Arc;
use std::time::Instant;

use parking_lot::Mutex;
use protocol::keys::{is_focus_report, is_interrupt, is_key_release, is_mouse_release, is_report};
use protocol::{GridSize, Look, ServerMessage, Theme};
use tokio::runtime::Handle;
use tokio::sync::Notify;

use crate::delivery::{Delivery, Outgoing, Wait};
use crate::input::{InputError, Sender};
use crate::output::GalleryId;
use crate::seats::{Hello, Offer, SeatId, TooManyViewers, Vantage};
use crate::shared::{Guard, Shared, fit_to_leader};
use crate::state::State;

/// Holds a seat until it is dropped. Sending and receiving may run side by side.
pub struct Viewer {
    seat: HeldSeat,
    wake: Arc<Notify>,
    gallery: Option<GalleryId>,
    /// Locked after the terminal's state, and never across an await.
    own: Mutex<Own>,
}

struct Own {
    delivery: Delivery,
    sender: Sender,
    ready: Option<ServerMessage>,
    wishes: Wishes,
    /// What the client was last told.
    is_leader: bool,
    /// Whether an ack could change what is sent next. The ack of an echo cannot.
    awaits_ack: bool,
}

/// What the client has asked for since the terminal was last locked. Of many resizes in a row,
/// only the last is carried out.
#[derive(Default, PartialEq)]
struct Wishes {
    size: Option<GridSize>,
    theme: Option<Theme>,
    look: Option<Look>,
    leads: bool,
}

struct HeldSeat {
    shared: Shared,
    id: SeatId,
}

impl Viewer {
    pub(crate) async fn attach(shared: Shared, hello: Hello) -> Result<Self, TooManyViewers> {
        let wake = Arc::<Notify>::default();
        let Hello {
            after,
            takes_backfill,
            vantage,
            ..
        } = hello;
        let mut state = shared.lock().await;
        let id = state.seats.join(hello, wake.clone())?;
        let seat = HeldSeat { shared, id };
        state.seats.wake_all();
        let mut state = fit_to_leader(state).await;
        let size = state.output.screen.size();
        let leader = state.seats.is_leader(id);
        let lacks_scrollback = state
            .seats
            .get(id)
            .is_some_and(|seat| seat.lacks_scrollback);
        let after = after.filter(|_| !lacks_scrollback);
        let gallery = (vantage == Vantage::Outsider)
            .then(|| state.gallery())
            .flatten();
        let output = state
            .output
            .seen_from(gallery)
            .expect("the gallery was opened under this lock");
        let own = Mutex::new(Own {
            delivery: match vantage {
                Vantage::Screen => Delivery::of_screen_alone(output),
                _ => Delivery::new(output, after, takes_backfill),
            },
            sender: Sender::default(),
            ready: Some(ServerMessage::Ready { size, leader }),
            wishes: Wishes::default(),
            is_leader: leader,
            awaits_ack: true,
        });
        Ok(Self {
            seat,
            wake,
            gallery,
            own,
        })
    }

    /// Waits for the next thing to send, starting with `ready`. `None` means that a newer
    /// connection has replaced this one, or its gallery has closed. Cancelling loses nothing.
    pub async fn next(&self) -> Option<Outgoing> {
        if let Some(ready) = self.own.lock().ready.take() {
            return Some(Outgoing::Message(ready));
        }
        loop {
            let next = self.poll(&mut *self.lock().await)?;
            match next {
                Ok(outgoing) => return Some(outgoing),
                Err(Wait { until: None, .. }) => self.wake.notified().await,
                Err(Wait {
                    until: Some(deadline),
                    ..
                }) => {
                    let left = deadline.saturating_duration_since(Instant::now());
                    let _ = tokio::time::timeout(left, self.wake.notified()).await;
                }
            }
        }
    }

    /// Locks the terminal, with this viewer's wishes carried out.
    async fn lock(&self) -> Guard {
        let mut state = self.seat.shared.lock().await;
        let wishes = std::mem::take(&mut self.own.lock().wishes);
        if wishes != Wishes::default() {
            if let Some(seat) = state.seats.get(self.seat.id) {
                seat.hello.size = wishes.size.unwrap_or(seat.hello.size);
                seat.hello.theme = wishes.theme.unwrap_or(seat.hello.theme);
                seat.hello.look = wishes.look.unwrap_or(seat.hello.look);
            }
            if wishes.leads {
                state.seats.lead(self.seat.id);
            }
            state.seats.wake_all();
        }
        fit_to_leader(state).await
    }

    fn poll(&self, state: &mut State) -> Option<Result<Outgoing, Wait>> {
        let mut own = self.own.lock();
        let leader = state.seats.is_leader(self.seat.id);
        let seat = state.seats.get(self.seat.id)?;
        if std::mem::replace(&mut own.is_leader, leader) != leader {
            return Some(Ok(Outgoing::Message(ServerMessage::Leader { leader })));
        }
        if let Some(offer) = seat.offers.pop() {
            return Some(Ok(Outgoing::Message(match offer {
                Offer::Copy(offer) => ServerMessage::CopyOffer(offer),
                Offer::Open(target) => ServerMessage::OpenOffer { target },
            })));
        }
        let next = own
            .delivery
            .next(state.output.seen_from(self.gallery)?, Instant::now());
        seat.wants_output = matches!(
            next,
            Err(Wait {
                for_output: true,
                ..
            })
        );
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

    /// Types at the program, after any resize that was asked for before.
    pub async fn input(&self, bytes: &[u8]) -> Result<(), InputError> {
        let mut state = self.lock().await;
        if is_focus_report(bytes) && !state.seats.is_leader(self.seat.id) {
            return Ok(());
        }
        // It was on its way when the program that wanted it ended.
        if is_key_release(bytes) && !state.output.screen.key_modes().reports_releases {
            return Ok(());
        }
        let mut own = self.own.lock();
        own.delivery.expect_echo(is_interrupt(bytes));
        if !is_report(bytes) || is_mouse_release(bytes) {
            state.seats.note_typist(self.seat.id);
        }
        state.take_input(bytes, &mut own.sender)
    }

    /// Records the size of this viewer's window. The PTY takes it while this viewer leads.
    pub fn resize(&self, size: GridSize) {
        self.wish(|wishes| wishes.size = Some(size));
    }

    /// Programs are told of the leader's theme.
    pub fn set_theme(&self, theme: Theme) {
        self.wish(|wishes| wishes.theme = Some(theme));
    }

    /// Likewise.
    pub fn set_look(&self, look: Look) {
        self.wish(|wishes| wishes.look = Some(look));
    }

    /// Turns off the modes that a program left on, for every viewer.
    pub async fn reset(&self) {
        let mut state = self.lock().await;
        state.output.recover();
        state.agent.change_screen(screen::Screen::recover);
        state.seats.wake_all();
    }

    /// Takes the layout over.
    pub fn lead(&self) {
        self.wish(|wishes| wishes.leads = true);
    }

    /// Waits until what was asked of the size, the theme and the lead has been done.
    pub async fn settle(&self) {
        drop(self.lock().await);
    }

    /// Whether anyone else is connected.
    pub async fn has_company(&self) -> bool {
        self.seat.shared.lock().await.seats.count() > 1
    }

    /// Clears the screen and the scrollback, for every viewer.
    pub async fn clear(&self) {
        let mut state = self.lock().await;
        state.output.clear();
        state.commands = Default::default();
        state.agent.change_screen(screen::Screen::clear);
        state.seats.wake_all();
    }

    fn wish(&self, change: impl FnOnce(&mut Wishes)) {
        change(&mut self.own.lock().wishes);
        self.wake.notify_one();
    }
}

impl Drop for HeldSeat {
    fn drop(&mut self) {
        let shared = self.shared.clone();
        let id = self.id;
        let leave = async move {
            let mut state = shared.lock().await;
            state.seats.leave(id);
            state.seats.wake_all();
            fit_to_leader(state).await;
        };
        if let Ok(runtime) = Handle::try_current() {
            runtime.spawn(leave);
        }
    }
}
