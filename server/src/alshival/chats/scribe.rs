//! Writes an agent's words into its chat, as rows and as a channel's messages.

use std::sync::Arc;

use protocol::chat::Body;
use protocol::{RowId, UserId};
use tokio::time::Instant;

use super::Chats;
use super::acp::{Asking, Fault};
use super::chat::Chat;
use super::limits::{MAX_BYTES, OUTGROWN};
use super::prose::Prose;
use crate::store::messages::NewMessage;

/// Every member loads a channel's messages, fifty at a time.
const CHANNEL_REPLY_BYTES: usize = 1024 * 1024;
const TOO_LONG_FOR_CHANNEL: &str =
    "An answer in a channel can have at most 1 MiB. Ask in a private chat.";
/// The rest of a longer thought is dropped.
const THOUGHT_BYTES: usize = 128 * 1024;
/// An agent that asks for more at once has the rest refused.
const MAX_OPEN_REQUESTS: usize = 16;

pub struct Scribe {
    pub chats: Chats,
    pub chat: Arc<Chat>,
    /// Of the turn in progress, or else of the last.
    pub sender_id: UserId,
    prose: Option<Prose>,
}

impl Scribe {
    pub fn new(chats: Chats, chat: Arc<Chat>, sender_id: UserId) -> Self {
        Self {
            chats,
            chat,
            sender_id,
            prose: None,
        }
    }

    /// When to call [`Self::show_prose`].
    pub fn due(&self) -> Option<Instant> {
        self.prose.as_ref()?.due()
    }

    pub async fn write(&mut self, more: &str, is_thought: bool) -> Result<(), Fault> {
        if self
            .prose
            .as_ref()
            .is_none_or(|prose| prose.is_thought != is_thought)
        {
            if more.trim().is_empty() {
                return Ok(());
            }
            self.finish_prose().await?;
        }
        let prose = self.prose.get_or_insert_with(|| Prose::new(is_thought));
        let (most, problem) = match self.chat.channel_id {
            Some(_) => (CHANNEL_REPLY_BYTES, TOO_LONG_FOR_CHANNEL),
            None => (MAX_BYTES, OUTGROWN),
        };
        if is_thought {
            let room = THOUGHT_BYTES.saturating_sub(prose.text.len());
            prose.text.push_str(&more[..more.floor_char_boundary(room)]);
        } else if prose.text.len() + more.len() > most {
            return Err(Fault::Broken(problem.into()));
        } else {
            prose.text.push_str(more);
        }
        if prose.due().is_some_and(|due| Instant::now() >= due) {
            self.show_prose().await?;
        }
        Ok(())
    }

    pub async fn show_prose(&mut self) -> Result<(), Fault> {
        let Some(mut prose) = self.prose.take_if(|prose| prose.due().is_some()) else {
            return Ok(());
        };
        prose.row_id = Some(
            self.put(prose.row_id.clone(), prose.rendered().await)
                .await?,
        );
        prose.note_shown(Instant::now());
        self.prose = Some(prose);
        Ok(())
    }

    /// In a channel, a finished reply becomes one of its messages.
    pub async fn finish_prose(&mut self) -> Result<(), Fault> {
        self.show_prose().await?;
        let reply = self.prose.take().filter(|prose| !prose.is_thought);
        let Some((reply, channel_id)) = reply.zip(self.chat.channel_id.clone()) else {
            return Ok(());
        };
        let answer = NewMessage {
            is_quiet: true,
            channel_id,
            author_id: self.sender_id.clone(),
            text: reply.text,
            from_agent: true,
            request_key: None,
        };
        if self.chats.channels.post(answer).await.is_ok()
            && let Some(row_id) = reply.row_id
        {
            self.chat
                .record(move |state, _| state.remove(&row_id))
                .await?;
        }
        Ok(())
    }

    /// Replaces a row's body, or adds a row below what has been said. Returns its id.
    pub async fn place(&mut self, row_id: Option<RowId>, body: Body) -> Result<RowId, Fault> {
        if row_id.is_none() {
            self.finish_prose().await?;
        }
        self.put(row_id, body).await
    }

    async fn put(&self, row_id: Option<RowId>, body: Body) -> Result<RowId, Fault> {
        let after_message = self.chats.after_message(&self.chat);
        let put = self.chat.show(
            move |state, _| match row_id.and_then(|id| state.item_mut(&id)) {
                Some(item) => {
                    item.row.body = body;
                    item.row.id.clone()
                }
                None => state.add(body, after_message),
            },
        );
        Ok(put.await?)
    }

    /// Adds a row that waits for a person. `None` if too many do already.
    pub async fn ask(&mut self, body: Body, asking: Asking) -> Result<Option<RowId>, Fault> {
        self.finish_prose().await?;
        let after_message = self.chats.after_message(&self.chat);
        let asked = self.chat.record(move |state, controls| {
            (controls.askings.len() < MAX_OPEN_REQUESTS).then(|| {
                let row_id = state.add(body, after_message);
                controls.askings.insert(row_id.clone(), asking);
                row_id
            })
        });
        Ok(asked.await?)
    }
}
