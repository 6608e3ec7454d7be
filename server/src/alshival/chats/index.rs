//! Each person's list of private chats, in memory, so that pages can follow it without the store.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::sync::Arc;

use indexmap::IndexMap;
use parking_lot::Mutex;
use protocol::chat::ChatInfo;
use protocol::{ChatId, UserId};

use super::state::State;
use crate::news::{News, Topic};
use crate::store::chats::ChatRow;

/// Oldest first.
type Listing = IndexMap<ChatId, ChatInfo>;

#[derive(Clone)]
pub struct Index {
    by_owner: Arc<Mutex<HashMap<UserId, Listing>>>,
    news: News,
}

impl Index {
    pub(super) fn new(news: News) -> Self {
        Self {
            by_owner: Arc::default(),
            news,
        }
    }

    pub fn find(&self, owner_id: &UserId, id: &ChatId) -> Option<ChatInfo> {
        self.by_owner.lock().get(owner_id)?.get(id).cloned()
    }

    /// Most recently used first.
    pub fn of(&self, owner_id: &UserId) -> Vec<ChatInfo> {
        let by_owner = self.by_owner.lock();
        let own = by_owner
            .get(owner_id)
            .into_iter()
            .flat_map(|own| own.values().rev());
        let mut chats: Vec<_> = own.cloned().collect();
        chats.sort_by_key(|chat| Reverse(chat.updated_at));
        chats
    }

    pub(super) fn add(&self, state: &State) {
        self.change(&state.head, |own| {
            own.insert(state.head.id.clone(), state.info()).is_none()
        });
    }

    pub(super) fn update(&self, state: &State) {
        let info = state.info();
        self.change(&state.head, |own| {
            let stale = own.get_mut(&info.id).filter(|listed| **listed != info);
            stale.map(|listed| *listed = info).is_some()
        });
    }

    pub(super) fn remove(&self, head: &ChatRow) {
        self.change(head, |own| own.shift_remove(&head.id).is_some());
    }

    /// `change` returns whether it changed anything. A channel's chat is on nobody's list.
    fn change(&self, head: &ChatRow, change: impl FnOnce(&mut Listing) -> bool) {
        let Some(owner_id) = &head.owner_id else {
            return;
        };
        let has_changed = change(self.by_owner.lock().entry(owner_id.clone()).or_default());
        if has_changed {
            self.news.tell(owner_id, Topic::Chat(head.id.clone()));
        }
    }
}
