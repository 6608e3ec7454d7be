//! The list of private chats, in memory, so that pages can follow it without the store.

use std::cmp::Reverse;

use protocol::chat::ChatInfo;
use tokio::sync::watch;

use super::state::State;

struct Listing {
    owner_id: String,
    info: ChatInfo,
}

/// Oldest first.
#[derive(Clone, Default)]
pub struct Index(watch::Sender<Vec<Listing>>);

/// Signalled when anyone's list has changed.
pub struct Changes(watch::Receiver<Vec<Listing>>);

impl Changes {
    pub async fn changed(&mut self) {
        let _ = self.0.changed().await;
    }
}

impl Index {
    pub fn changes(&self) -> Changes {
        Changes(self.0.subscribe())
    }

    pub fn is_owner(&self, user_id: &str, chat_id: &str) -> bool {
        self.0.borrow().iter().any(|chat| chat.info.id == chat_id && chat.owner_id == user_id)
    }

    /// Most recently used first.
    pub fn of(&self, user_id: &str) -> Vec<ChatInfo> {
        let all = self.0.borrow();
        let own = all.iter().rev().filter(|chat| chat.owner_id == user_id);
        let mut chats: Vec<_> = own.map(|chat| chat.info.clone()).collect();
        chats.sort_by_key(|chat| Reverse(chat.updated_at));
        chats
    }

    pub fn add(&self, state: &State) {
        let listing =
            state.head.owner_id.clone().map(|owner_id| Listing { owner_id, info: state.info() });
        self.0.send_modify(|all| all.extend(listing));
    }

    pub fn update(&self, state: &State) {
        let info = state.info();
        self.0.send_if_modified(|all| {
            let stale = all.iter_mut().rfind(|chat| chat.info.id == info.id);
            stale.filter(|chat| chat.info != info).map(|chat| chat.info = info).is_some()
        });
    }

    pub fn remove(&self, id: &str) {
        self.0.send_modify(|all| all.retain(|chat| chat.info.id != id));
    }
}
