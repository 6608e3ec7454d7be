//! One page's view of the chats that it follows. It is sent the difference from what it has, so
//! a slow page skips steps and nothing queues for it.

use std::sync::Arc;

use api::Caller;
use futures::future::select_all;
use protocol::ChatId;
use protocol::chat::{Change, MOST_FOLLOWED, Turn, Update};
use tokio::sync::watch;

use super::Chats;
use super::chat::Chat;
use super::state::{Item, Reported, State};

struct Followed {
    chat: Arc<Chat>,
    state: watch::Receiver<State>,
    sent: Option<(Turn, Vec<Arc<Item>>)>,
    sent_reported: Reported,
}

pub struct Mirror {
    chats: Chats,
    caller: Caller,
    followed: Vec<Followed>,
}

impl Mirror {
    pub fn new(chats: Chats, caller: Caller) -> Self {
        Self {
            chats,
            caller,
            followed: Vec::new(),
        }
    }

    /// Each is then sent whole. Chats that are not the caller's to see are left out.
    pub async fn follow(&mut self, ids: &[ChatId]) {
        let mut followed = Vec::new();
        for id in ids.iter().take(MOST_FOLLOWED) {
            if let Ok(chat) = self.chats.find(&self.caller, id).await {
                followed.push(Followed {
                    state: chat.changes(),
                    chat,
                    sent: None,
                    sent_reported: Reported::default(),
                });
            }
        }
        self.followed = followed;
    }

    pub fn updates(&mut self) -> Vec<Update> {
        self.followed.retain(|followed| {
            self.chats
                .right(&self.caller.user_id, &followed.chat.id)
                .is_some()
        });
        self.followed
            .iter_mut()
            .filter_map(Followed::update)
            .collect()
    }

    pub async fn changed(&mut self) {
        if self.followed.is_empty() {
            return std::future::pending().await;
        }
        let changes = self
            .followed
            .iter_mut()
            .map(|followed| Box::pin(followed.state.changed()));
        let (changed, index, _) = select_all(changes).await;
        if changed.is_err() {
            // Its task has failed.
            self.followed.remove(index);
        }
    }
}

impl Followed {
    fn update(&mut self) -> Option<Update> {
        let state = self.state.borrow_and_update().clone();
        let turn = state.shown_turn();
        let before = self.sent.replace((turn.clone(), state.items.clone()));
        let (changed, removed) =
            state.changes_since(before.as_ref().map_or(&[], |(_, items)| items));
        let removed = removed
            .into_iter()
            .map(|id| Change::Remove { row_id: id.clone() });
        let changed = changed
            .into_iter()
            .flat_map(|(old, new)| Change::between(old.map(|old| &old.row), &new.row));
        let changes: Vec<_> = removed.chain(changed).collect();
        let reported_before = std::mem::replace(&mut self.sent_reported, state.reported.clone());
        let is_news = !changes.is_empty()
            || before.as_ref().is_none_or(|(before, _)| *before != turn)
            || reported_before != state.reported;
        let Reported { offers, usage } = &state.reported;
        let are_offers_new = *offers != reported_before.offers;
        is_news.then(|| Update {
            chat_id: self.chat.id.clone(),
            is_whole: before.is_none(),
            turn,
            changes,
            are_offers_new,
            offers: offers.as_deref().filter(|_| are_offers_new).cloned(),
            usage: *usage,
        })
    }
}
