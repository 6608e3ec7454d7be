//! A guest in a room: seen by everyone there, and told nothing of them.

use std::sync::Arc;

use parking_lot::Mutex;
use protocol::{Participant, ServerMessage};

use super::Outbox;
use super::room::{Member, Room};
use crate::secret;

/// Leaves the room when it is dropped.
pub struct GuestVisit {
    room: Arc<Mutex<Room>>,
    outbox: Arc<dyn Outbox>,
}

struct Nowhere;

impl Outbox for Nowhere {
    fn post(&self, _: &ServerMessage) {}
}

impl GuestVisit {
    pub(super) fn new(room: Arc<Mutex<Room>>) -> Self {
        let outbox: Arc<dyn Outbox> = Arc::new(Nowhere);
        let person = Participant {
            user_id: secret::random().into(),
            name: "Guest".into(),
            watch_only: true,
            guest: true,
        };
        room.lock().enter(Member {
            outbox: outbox.clone(),
            person,
        });
        Self { room, outbox }
    }
}

impl Drop for GuestVisit {
    fn drop(&mut self) {
        self.room.lock().leave(&self.outbox);
    }
}
