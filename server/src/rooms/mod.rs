//! What a Team Terminal adds to a terminal: presence, typing, reactions and voice.

mod gifs;
mod guest;
mod relay;
mod room;
mod visit;
mod voice;

use std::collections::HashMap;
use std::sync::Arc;

use api::Caller;
use api::rooms::RoomService;
use parking_lot::Mutex;
use protocol::{ApiError, ErrorCode, GifPage, Scope, ServerMessage, TerminalId, UserId};

use crate::access::Right;
use crate::directory::Roster;
use crate::terminals::{Entry, Terminals, Visitors};
pub use gifs::Gifs;
pub use guest::GuestVisit;
pub use relay::RelayIssuer;
use room::Room;
pub use visit::Visit;

/// One connection's way out. It must never wait.
pub trait Outbox: Send + Sync {
    fn post(&self, message: &ServerMessage);
}

pub struct Rooms {
    roster: Roster,
    terminals: Arc<Terminals>,
    gifs: Gifs,
    relay: Option<RelayIssuer>,
    /// A room is kept while it is empty, so that leaving does not reset a cooldown.
    rooms: Mutex<HashMap<TerminalId, Arc<Mutex<Room>>>>,
}

impl Rooms {
    pub fn new(
        roster: Roster,
        terminals: Arc<Terminals>,
        gifs: Gifs,
        relay: Option<RelayIssuer>,
    ) -> Self {
        Self {
            roster,
            terminals,
            gifs,
            relay,
            rooms: Mutex::default(),
        }
    }

    pub fn has_gifs(&self) -> bool {
        self.gifs.is_configured()
    }

    /// Makes `visit` hold one for as long as the terminal has a room. A personal terminal has one
    /// only while it has a guest's link, so that its owner sees who is watching.
    pub fn keep_visit(
        self: &Arc<Self>,
        visit: &mut Option<Arc<Visit>>,
        entry: &Arc<Entry>,
        user_id: &UserId,
        outbox: Arc<dyn Outbox>,
    ) {
        let has_room =
            entry.ownership().scope == Scope::Team || !entry.visitors(Visitors::guests).is_empty();
        if has_room != visit.is_some() {
            *visit = has_room.then(|| {
                Visit::new(
                    self.clone(),
                    self.room(entry),
                    entry.clone(),
                    user_id.clone(),
                    outbox,
                )
                .into()
            });
        }
    }

    pub fn show_guest(&self, entry: &Entry) -> GuestVisit {
        GuestVisit::new(self.room(entry))
    }

    fn room(&self, entry: &Entry) -> Arc<Mutex<Room>> {
        let mut rooms = self.rooms.lock();
        if !rooms.contains_key(&entry.id) {
            rooms.retain(|id, _| self.terminals.get(id).is_some());
        }
        rooms.entry(entry.id.clone()).or_default().clone()
    }
}

#[async_trait::async_trait]
impl RoomService for Rooms {
    async fn search_gifs(
        &self,
        caller: &Caller,
        id: &TerminalId,
        query: Option<String>,
        cursor: Option<String>,
    ) -> Result<GifPage, ApiError> {
        if self
            .terminals
            .find(caller, id, Right::Watch)?
            .ownership()
            .scope
            != Scope::Team
        {
            return Err(ErrorCode::WrongState.with("Reactions are for Team Terminals."));
        }
        let query = query.unwrap_or_default();
        let cursor = cursor.unwrap_or_default();
        self.gifs.search(&caller.user_id, id, &query, &cursor).await
    }
}
