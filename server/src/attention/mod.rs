//! What needs each person. Terminals, chats and channels raise notices here, and looking clears them.

mod board;
mod gaze;

use std::sync::Arc;
use std::time::Duration;

use host::Calls;
use indexmap::IndexSet;
use parking_lot::Mutex;
use protocol::{ApiError, Attention, AttentionKind, Notice, Subject, TerminalId, UserId};
use rusqlite::Connection;
use tokio::sync::Notify;

use crate::news::{News, Topic};
use crate::store::{Store, attention};
use board::Board;
pub use board::Key;
pub use gaze::Gaze;

/// A bell at each key must not cost a write for each.
const BETWEEN_SAVES: Duration = Duration::from_millis(250);

/// Cheap to clone. It checks no rights: those who read from it do.
#[derive(Clone)]
pub struct Notices(Arc<Inner>);

struct Inner {
    board: Mutex<Board>,
    news: News,
    store: Store,
    has_unsaved: Notify,
    has_due: Notify,
}

impl Notices {
    pub async fn load(store: Store, news: News) -> Result<Self, ApiError> {
        let rows = store.read(|db| Ok(attention::all(db)?)).await?;
        let notices = Self(Arc::new(Inner {
            board: Mutex::default(),
            news,
            store,
            has_unsaved: Notify::new(),
            has_due: Notify::new(),
        }));
        notices.change(|board| {
            rows.into_iter()
                .for_each(|(user_id, subject, row)| board.restore(user_id, subject, row))
        });
        Ok(notices)
    }

    /// The terminal calls its creator from the start.
    pub fn add_terminal(&self, id: &TerminalId, creator_id: &UserId) {
        self.change(|board| _ = board.listen(creator_id, id));
    }

    /// The person has focused it or typed in it, so it calls them from now on.
    pub fn note_use(&self, user_id: &UserId, id: &TerminalId) {
        let key = (user_id.clone(), Subject::Terminal(id.clone()));
        self.change(|board| match board.listen(user_id, id) {
            true => _ = board.unsaved.insert(key),
            false => board.see(&key),
        });
    }

    /// While `is_attended`, an agent is there to see a command end.
    pub fn hear(&self, id: &TerminalId, calls: Calls, is_attended: bool) {
        self.change(|board| board.hear(id, calls, is_attended));
    }

    pub fn call_only(&self, user_id: &UserId, id: &TerminalId) {
        self.change(|board| board.call_only(user_id, id));
    }

    pub fn forget_terminal(&self, id: &TerminalId) {
        self.change(|board| board.forget_terminal(id));
    }

    pub fn terminal_ids(&self) -> Vec<TerminalId> {
        self.0.board.lock().terminal_ids()
    }

    /// For a chat, or with a message's number for a channel.
    pub fn raise(&self, key: &Key, attention: Attention, number: u32) {
        self.change(|board| board.raise(key, attention, number.into()));
    }

    pub fn withdraw(&self, key: &Key, kind: AttentionKind) {
        self.change(|board| board.withdraw(key, kind));
    }

    pub fn see(&self, key: &Key) {
        self.change(|board| board.see(key));
    }

    /// Clears a channel's notice, unless a later message raised it.
    pub fn see_up_to(&self, key: &Key, number: u32) {
        self.change(|board| board.see_up_to(key, number.into()));
    }

    pub fn shown(&self, key: &Key) -> Option<Attention> {
        self.0.board.lock().shown(key).cloned()
    }

    pub fn all_shown(&self, user_id: &UserId) -> Vec<Notice> {
        self.0.board.lock().all_shown(user_id)
    }

    /// Waits for notices that may be worth a push.
    pub async fn due(&self) {
        self.0.has_due.notified().await;
    }

    pub fn take_due(&self) -> IndexSet<Key> {
        std::mem::take(&mut self.0.board.lock().due)
    }

    pub fn unpushed(&self, key: &Key) -> Option<Attention> {
        self.0.board.lock().unpushed(key).cloned()
    }

    pub fn note_pushed(&self, key: &Key, attention: &Attention) {
        self.change(|board| board.note_pushed(key, attention));
    }

    /// For as long as the server runs.
    pub async fn keep_saved(self) {
        loop {
            self.0.has_unsaved.notified().await;
            tokio::time::sleep(BETWEEN_SAVES).await;
            self.save().await;
        }
    }

    /// The store logs a failure, and a full disk must not keep anyone from being called.
    pub async fn save(&self) {
        let inner = self.0.clone();
        let save = move |db: &mut Connection| {
            let mut board = inner.board.lock();
            let keys = std::mem::take(&mut board.unsaved);
            let rows: Vec<_> = keys.into_iter().map(|key| (board.row(&key), key)).collect();
            drop(board);
            let transaction = db.transaction()?;
            for (row, (user_id, subject)) in rows {
                attention::put(&transaction, &user_id, &subject, row)?;
            }
            Ok(transaction.commit()?)
        };
        let _ = self.0.store.write(save).await;
    }

    fn change(&self, change: impl FnOnce(&mut Board)) {
        let mut board = self.0.board.lock();
        change(&mut board);
        if !board.unsaved.is_empty() {
            self.0.has_unsaved.notify_one();
        }
        if !board.due.is_empty() {
            self.0.has_due.notify_one();
        }
        let untold = std::mem::take(&mut board.untold);
        drop(board);
        for (user_id, subject) in untold {
            let topic = match subject {
                Subject::Terminal(id) => Topic::Terminal(id),
                Subject::Chat(_) | Subject::Channel(_) => Topic::Notices,
            };
            self.0.news.tell(&user_id, topic);
        }
    }
}
