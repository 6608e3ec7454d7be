//! Who is connected to a terminal, and which of them leads its layout.

use std::collections::VecDeque;
use std::mem::discriminant;
use std::sync::Arc;

use protocol::{CopyOffer, GridSize, Look, Theme};
use tokio::sync::Notify;

const MAX_VIEWERS: usize = 64;

/// The refusal of one more connection to a terminal that has 64.
#[derive(Debug, thiserror::Error)]
#[error("This terminal already has {MAX_VIEWERS} viewers.")]
pub struct TooManyViewers;

/// What a connection says about itself.
#[derive(Clone, Debug, Default, serde::Serialize, serde::Deserialize)]
pub struct Hello {
    pub size: GridSize,
    pub theme: Theme,
    /// The last sequence that its emulator has.
    pub after: Option<u64>,
    /// Names the client, uniquely across users. A connection replaces one with the same name.
    pub client: Option<String>,
    /// It can take scrollback in the background.
    pub takes_backfill: bool,
    #[serde(default, skip_serializing_if = "Look::is_standard")]
    pub look: Look,
    /// The same for all of one person's connections.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub person: Option<String>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub takes_copy_offers: bool,
    #[serde(default, skip_serializing_if = "Vantage::is_whole")]
    pub vantage: Vantage,
    /// It never leads, even alone.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_passive: bool,
}

/// How much of a terminal's past a viewer gets.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Vantage {
    #[default]
    Whole,
    /// Nothing from before the past was concealed.
    Outsider,
    /// No scrollback at all.
    Screen,
}

impl Vantage {
    /// Whether nothing is kept from it.
    pub fn is_whole(&self) -> bool {
        *self == Self::Whole
    }
}

/// What a program has for the person's own device.
#[derive(Clone)]
pub enum Offer {
    Copy(CopyOffer),
    Open(String),
}

pub type SeatId = u64;

pub struct Seat {
    id: SeatId,
    pub hello: Hello,
    wake: Arc<Notify>,
    /// A viewer that waits for an ack or a timer is not woken by each read of a flood.
    pub wants_output: bool,
    /// Its emulator was skipped ahead, and may not have got its scrollback back yet.
    pub lacks_scrollback: bool,
    /// The newest of each kind that it has not been sent.
    pub offers: Vec<Offer>,
}

#[derive(Default)]
pub struct Seats {
    /// Oldest first.
    seats: Vec<Seat>,
    leader: Option<SeatId>,
    next_id: SeatId,
    /// Who last typed, and from which seat.
    typist: Option<(Option<String>, SeatId)>,
    /// The last offer, whom it was for, and the sequence before it.
    last_offer: Option<(Offer, Option<String>, u64)>,
    /// The latest clients that left while they lacked scrollback, for when they resume.
    owed_scrollback: VecDeque<Option<String>>,
}

impl Seats {
    pub fn join(&mut self, hello: Hello, wake: Arc<Notify>) -> Result<SeatId, TooManyViewers> {
        self.next_id += 1;
        let id = self.next_id;
        let is_same_client =
            |seat: &Seat| hello.client.is_some() && seat.hello.client == hello.client;
        let is_passive = hello.is_passive;
        let earlier = self.seats.iter().position(is_same_client);
        let owed = self
            .owed_scrollback
            .iter()
            .position(|client| *client == hello.client);
        let lacks_scrollback = owed
            .and_then(|index| self.owed_scrollback.remove(index))
            .is_some()
            || earlier.is_some_and(|index| self.seats[index].lacks_scrollback);
        let was_missed = |(_, person, sequence): &(_, _, u64)| {
            hello.takes_copy_offers
                && *person == hello.person
                && hello.after.is_some_and(|after| after <= *sequence)
        };
        let missed = self
            .last_offer
            .clone()
            .filter(was_missed)
            .map(|(offer, ..)| offer);
        let seat = Seat {
            id,
            hello,
            wake,
            wants_output: false,
            offers: Vec::from_iter(missed),
            lacks_scrollback,
        };
        match earlier {
            Some(index) => {
                let replaced = std::mem::replace(&mut self.seats[index], seat);
                replaced.wake.notify_one();
                self.leader = self.leader.filter(|leader| *leader != replaced.id);
            }
            None if self.seats.len() == MAX_VIEWERS => return Err(TooManyViewers),
            None => self.seats.push(seat),
        }
        self.leader = self.leader.or((!is_passive).then_some(id));
        Ok(id)
    }

    pub fn leave(&mut self, id: SeatId) {
        let left = self.seats.extract_if(.., |seat| seat.id == id);
        for seat in left.filter(|seat| seat.lacks_scrollback) {
            self.owed_scrollback.truncate(MAX_VIEWERS - 1);
            self.owed_scrollback.push_front(seat.hello.client);
        }
        if self.is_leader(id) {
            self.leader = self
                .seats
                .iter()
                .find(|seat| !seat.hello.is_passive)
                .map(|oldest| oldest.id);
        }
    }

    /// `None` once the seat has been replaced.
    pub fn get(&mut self, id: SeatId) -> Option<&mut Seat> {
        self.seats.iter_mut().find(|seat| seat.id == id)
    }

    pub fn lead(&mut self, id: SeatId) {
        if self.get(id).is_some_and(|seat| !seat.hello.is_passive) {
            self.leader = Some(id);
        }
    }

    pub fn is_leader(&self, id: SeatId) -> bool {
        self.leader == Some(id)
    }

    pub fn leader(&self) -> Option<&Hello> {
        self.seats
            .iter()
            .find(|seat| self.is_leader(seat.id))
            .map(|seat| &seat.hello)
    }

    pub fn note_typist(&mut self, id: SeatId) {
        if self.typist.as_ref().is_none_or(|(_, seat)| *seat != id) {
            self.typist = self.get(id).map(|seat| (seat.hello.person.clone(), id));
        }
    }

    /// To the person who last typed, on that device if it is still there. Before anyone has, only
    /// to someone who is there alone.
    pub fn offer(&mut self, offer: Offer, sequence: u64) {
        let alone = || {
            let first = self.seats.first()?;
            let is_alone = self
                .seats
                .iter()
                .all(|seat| seat.hello.person == first.hello.person);
            is_alone.then(|| (first.hello.person.clone(), self.leader.unwrap_or(first.id)))
        };
        let Some((person, id)) = self.typist.clone().or_else(alone) else {
            return;
        };
        self.last_offer = Some((offer.clone(), person.clone(), sequence));
        let own = self
            .seats
            .iter_mut()
            .filter(|seat| seat.hello.person == person && seat.hello.takes_copy_offers);
        if let Some(seat) = own.max_by_key(|seat| (seat.id == id, seat.id)) {
            seat.offers
                .retain(|earlier| discriminant(earlier) != discriminant(&offer));
            seat.offers.push(offer);
            seat.wake.notify_one();
        }
    }

    pub fn count(&self) -> usize {
        self.seats.len()
    }

    pub fn wake_all(&self) {
        self.seats.iter().for_each(|seat| seat.wake.notify_one());
    }

    pub fn wake_for_output(&mut self) {
        for seat in &mut self.seats {
            if std::mem::take(&mut seat.wants_output) {
                seat.wake.notify_one();
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn join(seats: &mut Seats, client: Option<&str>) -> Result<SeatId, TooManyViewers> {
        seats.join(
            Hello {
                client: client.map(Into::into),
                ..Hello::default()
            },
            Arc::default(),
        )
    }

    #[test]
    fn leadership_passes_to_the_oldest_remaining() {
        let mut seats = Seats::default();
        let first = join(&mut seats, None).unwrap();
        let second = join(&mut seats, None).unwrap();
        let third = join(&mut seats, None).unwrap();
        assert!(seats.is_leader(first));
        seats.lead(third);
        seats.leave(first);
        assert!(seats.is_leader(third));
        seats.leave(third);
        assert!(seats.is_leader(second));
    }

    #[test]
    fn a_client_replaces_itself_even_in_a_full_room_and_keeps_the_lead() {
        let mut seats = Seats::default();
        let old = join(&mut seats, Some("laptop")).unwrap();
        (1..MAX_VIEWERS).for_each(|_| assert!(join(&mut seats, None).is_ok()));
        assert!(join(&mut seats, None).is_err());

        let new = join(&mut seats, Some("laptop")).unwrap();
        assert!(seats.get(old).is_none());
        seats.leave(old);
        assert!(seats.is_leader(new));
    }
}
