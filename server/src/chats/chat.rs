//! One chat in memory, kept in step with the store.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use parking_lot::Mutex;
use protocol::ApiError;
use rusqlite::Connection;
use rusqlite::types::Type;
use tokio::sync::watch;
use tokio_util::sync::CancellationToken;

use super::acp::Asking;
use super::index::Index;
use super::state::{Item, State};
use crate::access;
use crate::store::chats::{self, ChatRow};
use crate::store::{Failure, Store};

pub struct Chat {
    pub id: String,
    pub is_channel: bool,
    state: watch::Sender<State>,
    /// The state as the store has it, or `None` once deleted. Held for each change.
    saved: Arc<tokio::sync::Mutex<Option<State>>>,
    store: Store,
    index: Index,
    /// Cancelled when the chat is deleted, or the server stops.
    pub closed: CancellationToken,
    pub has_runner: AtomicBool,
    /// Stops the turn in progress.
    pub stop: Mutex<CancellationToken>,
    /// Cancels the command in progress, whose row id it is kept with.
    pub command: Mutex<Option<(String, CancellationToken)>>,
    /// Open permission requests, by row id.
    pub askings: Mutex<HashMap<String, Asking>>,
}

impl Chat {
    /// A channel's chat comes to exist when it is first needed.
    pub async fn load(
        id: &str,
        is_channel: bool,
        store: Store,
        index: Index,
        closed: CancellationToken,
    ) -> Result<Self, ApiError> {
        let wanted = id.to_owned();
        let saved = store.call(move |db| read(db, wanted, is_channel)).await?;
        let mut state = saved.clone();
        state.recover();
        Ok(Self {
            id: id.into(),
            is_channel,
            state: watch::Sender::new(state),
            saved: Arc::new(Some(saved).into()),
            store,
            index,
            closed,
            has_runner: AtomicBool::new(false),
            stop: Mutex::default(),
            command: Mutex::default(),
            askings: Mutex::default(),
        })
    }

    pub fn read<T>(&self, look: impl FnOnce(&State) -> T) -> T {
        look(&self.state.borrow())
    }

    pub fn changes(&self) -> watch::Receiver<State> {
        self.state.subscribe()
    }

    /// For what a person asks: it happens, on disk too, or not at all.
    pub async fn change<T>(
        &self,
        change: impl FnOnce(&mut State) -> Result<T, ApiError>,
    ) -> Result<T, ApiError> {
        let mut saved = self.saved.clone().lock_owned().await;
        let mut draft = self.read(State::clone);
        let value = change(&mut draft)?;
        let (published, index) = (self.state.clone(), self.index.clone());
        let publish = move |db: &mut Connection| {
            commit(db, &mut saved, &draft)?;
            index.update(&draft);
            published.send_replace(draft);
            Ok(())
        };
        self.store.call(publish).await.map(|()| value)
    }

    /// For what streams: people see it at once, and it is stored with the next change. The state
    /// is locked meanwhile, so `change` must not call `read`.
    pub async fn show<T>(&self, change: impl FnOnce(&mut State) -> T) -> T {
        let _in_turn = self.saved.lock().await;
        let mut value = None;
        // In place, so that a growing row is copied only when a page or the store holds it.
        self.state.send_modify(|state| value = Some(change(state)));
        self.read(|state| self.index.update(state));
        value.expect("`send_modify` runs its closure")
    }

    /// The store logs a failure, and the next save tries again.
    pub async fn save(&self) {
        let mut saved = self.saved.clone().lock_owned().await;
        let state = self.read(State::clone);
        let _ = self.store.call(move |db| commit(db, &mut saved, &state)).await;
    }

    /// For what has happened, and must be shown even if the disk is full.
    pub async fn record<T>(&self, change: impl FnOnce(&mut State) -> T) -> T {
        let value = self.show(change).await;
        self.save().await;
        value
    }

    pub async fn delete(&self) -> Result<(), ApiError> {
        let mut saved = self.saved.clone().lock_owned().await;
        let (id, index, closed) = (self.id.clone(), self.index.clone(), self.closed.clone());
        let delete = move |db: &mut Connection| {
            chats::remove(db, &id)?;
            *saved = None;
            index.remove(&id);
            closed.cancel();
            Ok(())
        };
        self.store.call(delete).await
    }

    /// Whether dropping it from memory would lose nothing, not even a pause of a terminal.
    pub fn is_at_rest(&self) -> bool {
        let Ok(saved) = self.saved.try_lock() else { return false };
        let Some(saved) = &*saved else { return true };
        self.read(|state| {
            let (changed, removed) = state.changes_since(&saved.items);
            let mut envelopes = state.items.iter().filter_map(|item| item.envelope.as_ref());
            changed.is_empty()
                && removed.is_empty()
                && envelopes.all(|envelope| envelope.snapshots.is_empty())
        })
    }
}

fn read(db: &Connection, id: String, is_channel: bool) -> Result<State, Failure> {
    let items = chats::items(db, &id)?.into_iter().map(|json| {
        let item = serde_json::from_str::<Item>(&json).map(Arc::new);
        item.map_err(|error| rusqlite::Error::FromSqlConversionFailure(0, Type::Text, error.into()))
    });
    let items = items.collect::<Result<_, _>>()?;
    let head = match chats::find(db, &id)? {
        Some(head) => head,
        None if is_channel => {
            ChatRow { id, owner_id: None, title: None, session_id: None, updated_at: 0 }
        }
        None => return Err(access::not_found("chat").into()),
    };
    Ok(State::new(head, items))
}

fn commit(db: &mut Connection, saved: &mut Option<State>, state: &State) -> Result<(), Failure> {
    let saved = saved.as_mut().ok_or_else(|| access::not_found("chat"))?;
    write(db, saved, state)?;
    saved.clone_from(state);
    Ok(())
}

fn write(db: &mut Connection, saved: &State, state: &State) -> rusqlite::Result<()> {
    let (changed, removed) = state.changes_since(&saved.items);
    if changed.is_empty() && removed.is_empty() && state.head == saved.head {
        return Ok(());
    }
    let transaction = db.transaction()?;
    chats::put(&transaction, &state.head)?;
    for (_, item) in changed {
        let json = serde_json::to_string(item)
            .map_err(|error| rusqlite::Error::ToSqlConversionFailure(error.into()))?;
        chats::put_item(&transaction, &state.head.id, &item.row.id, &json)?;
    }
    removed.iter().try_for_each(|id| chats::remove_item(&transaction, id))?;
    transaction.commit()
}
