//! The task that owns one chat's state, and keeps the store in step with it.

use std::collections::HashMap;
use std::sync::Arc;

use protocol::{ApiError, ChatId, RowId};
use rusqlite::Connection;
use rusqlite::types::Type;
use tokio::sync::watch;
use tokio_util::sync::CancellationToken;

use super::acp::{Asking, Tuner};
use super::calling::Calling;
use super::index::Index;
use super::state::{Item, State};
use crate::access;
use crate::attention::Notices;
use crate::store::chats::{self, ChatRow};
use crate::store::{Failure, Store};

/// What is running for a chat. None of it is stored.
#[derive(Default)]
pub struct Controls {
    /// Stops the turn in progress.
    pub stop: CancellationToken,
    /// Cancels the command in progress, whose row it is kept with.
    pub command: Option<(RowId, CancellationToken)>,
    /// Open permission requests and questions.
    pub askings: HashMap<RowId, Asking>,
    /// Of the agent that is running, once it has a session.
    pub tuner: Option<Tuner>,
    /// The way in which the next agent is to sign in.
    pub sign_in: Option<String>,
    pub has_runner: bool,
}

pub struct Keeper {
    state: State,
    controls: Controls,
    /// The state as the store has it, or `None` once deleted.
    saved: Option<State>,
    published: watch::Sender<State>,
    store: Store,
    index: Index,
    calling: Calling,
}

impl Keeper {
    /// A channel's chat comes to exist when it is first needed.
    pub async fn load(
        id: ChatId,
        is_channel: bool,
        store: Store,
        index: Index,
        notices: Notices,
    ) -> Result<Self, ApiError> {
        let saved = store.read(move |db| read(db, id, is_channel)).await?;
        let mut state = saved.clone();
        state.recover();
        Ok(Self {
            calling: Calling::new(notices, &state),
            published: watch::Sender::new(state.clone()),
            state,
            controls: Controls::default(),
            saved: Some(saved),
            store,
            index,
        })
    }

    pub fn subscribe(&self) -> watch::Receiver<State> {
        self.published.subscribe()
    }

    pub fn show<T>(&mut self, change: impl FnOnce(&mut State, &mut Controls) -> T) -> T {
        let value = change(&mut self.state, &mut self.controls);
        self.publish();
        value
    }

    pub async fn change<T>(
        &mut self,
        change: impl FnOnce(&mut State, &mut Controls) -> Result<T, ApiError>,
    ) -> Result<T, ApiError> {
        let mut draft = self.state.clone();
        let value = change(&mut draft, &mut self.controls)?;
        self.commit(draft.clone()).await?;
        self.state = draft;
        self.publish();
        Ok(value)
    }

    /// The store logs a failure, and the next save tries again.
    pub async fn save(&mut self) {
        let _ = self.commit(self.state.clone()).await;
    }

    pub async fn delete(&mut self) -> Result<(), ApiError> {
        let id = self.state.head.id.clone();
        self.store
            .write(move |db| Ok(chats::remove(db, &id)?))
            .await?;
        self.saved = None;
        self.index.remove(&self.state.head);
        self.calling.forget(&self.state);
        Ok(())
    }

    /// Returns true if a turn is due with no runner to take it. The caller must then start one.
    pub fn claim_runner(&mut self) -> bool {
        let is_needed = !self.controls.has_runner && self.state.is_due();
        self.controls.has_runner |= is_needed;
        is_needed
    }

    /// Whether dropping it from memory would lose nothing, not even a pause of a terminal.
    pub fn is_at_rest(&self) -> bool {
        let Some(saved) = &self.saved else {
            return true;
        };
        let mut envelopes = self
            .state
            .items
            .iter()
            .filter_map(|item| item.envelope.as_ref());
        self.state.is_stored_as(saved) && envelopes.all(|envelope| envelope.snapshots.is_empty())
    }

    fn publish(&mut self) {
        if !self.state.is_same_as(&self.published.borrow()) {
            self.index.update(&self.state);
            if self.saved.is_some() {
                self.calling.follow(&self.state);
            }
            self.published.send_replace(self.state.clone());
        }
    }

    async fn commit(&mut self, state: State) -> Result<(), ApiError> {
        let saved = self
            .saved
            .clone()
            .ok_or_else(|| access::not_found("chat"))?;
        if !state.is_stored_as(&saved) {
            let write = move |db: &mut Connection| Ok(write(db, &saved, &state).map(|()| state)?);
            self.saved = Some(self.store.write(write).await?);
        }
        Ok(())
    }
}

fn read(db: &Connection, id: ChatId, is_channel: bool) -> Result<State, Failure> {
    let items = chats::items(db, &id)?.into_iter().map(|json| {
        let item = serde_json::from_str::<Item>(&json).map(Arc::new);
        item.map_err(|error| rusqlite::Error::FromSqlConversionFailure(0, Type::Text, error.into()))
    });
    let items = items.collect::<Result<_, _>>()?;
    let head = match chats::find(db, &id)? {
        Some(head) => head,
        None if is_channel => ChatRow {
            id: id.clone(),
            ..ChatRow::default()
        },
        None => return Err(access::not_found("chat").into()),
    };
    let reported = chats::reported(db, &id)?.and_then(|json| serde_json::from_str(&json).ok());
    Ok(State {
        reported: reported.unwrap_or_default(),
        ..State::new(head, items)
    })
}

fn write(db: &mut Connection, saved: &State, state: &State) -> rusqlite::Result<()> {
    let (changed, removed) = state.changes_since(&saved.items);
    let transaction = db.transaction()?;
    chats::put(&transaction, &state.head)?;
    if state.reported != saved.reported {
        chats::put_reported(&transaction, &state.head.id, &json(&state.reported)?)?;
    }
    for (_, item) in changed {
        chats::put_item(&transaction, &state.head.id, &item.row.id, &json(item)?)?;
    }
    removed
        .iter()
        .try_for_each(|id| chats::remove_item(&transaction, id))?;
    transaction.commit()
}

fn json(value: &impl serde::Serialize) -> rusqlite::Result<String> {
    serde_json::to_string(value)
        .map_err(|error| rusqlite::Error::ToSqlConversionFailure(error.into()))
}
