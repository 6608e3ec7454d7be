//! Chats with Alshival that the event socket keeps current.

use std::collections::{HashMap, HashSet};

use leptos::prelude::*;
use protocol::chat::{Offers, Row, Turn, Update as ChatUpdate, Usage};
use protocol::{ChatId, PageRequest, RowId};

use crate::net::Connection;

/// The chats on screen.
#[derive(Clone, Copy)]
pub struct Followed {
    chats: RwSignal<Vec<FollowedChat>>,
    /// Set by `follow`, which keeps the large code that reads chats out of the first wasm.
    read: StoredValue<fn(Self, &str)>,
}

#[derive(Clone, Copy)]
pub struct FollowedChat {
    id: StoredValue<ChatId>,
    /// Notifies when rows come, go or are replaced, but not when one only grows.
    pub rows: RwSignal<Vec<Row>>,
    /// One for each row on screen, so that a streaming answer costs the others nothing.
    watchers: StoredValue<HashMap<RowId, ArcTrigger>>,
    pub turn: RwSignal<Turn>,
    pub offers: RwSignal<Option<Offers>>,
    pub usage: RwSignal<Option<Usage>>,
    pub is_loaded: RwSignal<bool>,
}

impl Followed {
    pub(super) fn over(connection: Connection<PageRequest>) -> Self {
        let chats = RwSignal::new(Vec::<FollowedChat>::new());
        Effect::new(move || {
            connection.state.track();
            let chat_ids = chats.read().iter().map(|chat| chat.id()).collect();
            connection.send(&PageRequest::FollowChats { chat_ids });
        });
        Self {
            chats,
            read: StoredValue::new(|_, _| {}),
        }
    }

    /// For as long as the current component lasts.
    pub fn follow(self, id: ChatId) -> FollowedChat {
        let chat = FollowedChat {
            id: StoredValue::new(id),
            rows: RwSignal::default(),
            watchers: StoredValue::default(),
            turn: RwSignal::default(),
            offers: RwSignal::default(),
            usage: RwSignal::default(),
            is_loaded: RwSignal::new(false),
        };
        self.read.set_value(Self::apply);
        self.chats.write().push(chat);
        on_cleanup(move || {
            _ = self
                .chats
                .try_update(|all| all.retain(|other| other.rows != chat.rows))
        });
        chat
    }

    /// Takes the JSON of a chat's event.
    pub(super) fn take(self, event: &str) {
        self.read.get_value()(self, event);
    }

    fn apply(self, event: &str) {
        let Ok(update) = serde_json::from_str::<ChatUpdate>(event) else {
            return;
        };
        let chat = self
            .chats
            .read_untracked()
            .iter()
            .find(|chat| chat.id() == update.chat_id)
            .copied();
        // The server answers each new list with every chat whole.
        if let Some(chat) = chat.filter(|chat| update.is_whole || chat.is_loaded.get_untracked()) {
            chat.apply(update);
        }
    }
}

impl FollowedChat {
    pub fn id(self) -> ChatId {
        self.id.get_value()
    }

    /// One row, kept current. It keeps its last form while its view is being taken down.
    pub fn row(self, id: RowId) -> Option<Memo<Row>> {
        let find = move |id: &RowId| {
            self.rows
                .read_untracked()
                .iter()
                .rfind(|row| row.id == *id)
                .cloned()
        };
        let first = find(&id)?;
        let changed = self.watchers.write_value().entry(id).or_default().clone();
        Some(Memo::new(move |last: Option<&Row>| {
            changed.track();
            find(&first.id).unwrap_or_else(|| last.unwrap_or(&first).clone())
        }))
    }

    fn apply(self, update: ChatUpdate) {
        let mut rows = self.rows.write_untracked();
        if update.is_whole {
            rows.clear();
        }
        let touched = model::chat::apply(&mut rows, update.changes);
        let is_outline_changed = update.is_whole || touched.is_outline_changed;
        let mut watchers = self.watchers.write_value();
        if is_outline_changed && watchers.len() > 2 * rows.len() {
            let present: HashSet<_> = rows.iter().map(|row| &row.id).collect();
            watchers.retain(|id, _| present.contains(id));
        }
        drop(rows);
        touched
            .row_ids
            .iter()
            .filter_map(|id| watchers.get(id))
            .for_each(ArcTrigger::notify);
        if is_outline_changed {
            self.rows.notify();
        }
        self.turn
            .maybe_update(|turn| std::mem::replace(turn, update.turn.clone()) != update.turn);
        if update.is_whole || update.are_offers_new {
            self.offers.set(update.offers);
        }
        self.usage
            .maybe_update(|usage| std::mem::replace(usage, update.usage) != update.usage);
        self.is_loaded
            .maybe_update(|is_loaded| !std::mem::replace(is_loaded, true));
    }
}
