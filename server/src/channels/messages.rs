//! Sending, paging and reading messages.

use std::time::Instant;

use app::api::Caller;

use protocol::{ApiError, ChannelMessage, ErrorCode, MessagePage};

use super::Channels;
use crate::access::Right;
use crate::store::messages::{self, MessageRow, NewMessage};
use crate::store::now;
use crate::{chat_text, markdown, requests, text};

fn shown(channel_id: &str, row: MessageRow) -> ChannelMessage {
    let MessageRow { number, author_id, from_agent, text, sent_at } = row;
    ChannelMessage {
        channel_id: channel_id.into(),
        number,
        author_id,
        from_agent,
        html: if from_agent { markdown::to_html(&text) } else { chat_text::to_html(&text) },
        text,
        sent_at,
    }
}

impl Channels {
    pub(super) async fn send_message(
        &self,
        caller: &Caller,
        channel_id: String,
        text: &str,
        request_id: Option<&str>,
    ) -> Result<ChannelMessage, ApiError> {
        self.find(caller, &channel_id, Right::Join)?;
        let (text, author_id) = (text::message(text)?, caller.user_id.clone());
        if !self.sending.lock().allows(&author_id, Instant::now()) {
            return Err(
                ErrorCode::OverLimit.with("You are sending messages too quickly. Wait a moment.")
            );
        }
        let request_key =
            request_id.map(|id| requests::new_id(caller, "message", Some(id))).transpose()?;
        self.post(NewMessage { channel_id, author_id, text, from_agent: false, request_key }).await
    }

    /// Adds a person's message, or Alshival's answer to them.
    pub async fn post(&self, new: NewMessage) -> Result<ChannelMessage, ApiError> {
        let (positions, sent) = (self.positions.clone(), self.sent.clone());
        let send = move |db: &mut rusqlite::Connection| {
            if let Some(first) = messages::first_of(db, &new)? {
                return Ok(shown(&new.channel_id, first));
            }
            let transaction = db.transaction()?;
            let message = shown(&new.channel_id, messages::add(&transaction, &new, now())?);
            let NewMessage { channel_id, author_id, from_agent, .. } = new;
            if !from_agent {
                messages::mark_read(&transaction, &channel_id, &author_id, message.number)?;
            }
            transaction.commit()?;
            // Under the store's lock, so that pages get messages in order.
            let _ = sent.send(message.clone());
            positions.send_modify(|positions| {
                positions.last.insert(channel_id.clone(), message.number);
                if !from_agent {
                    positions.read.insert((channel_id, author_id), message.number);
                }
            });
            Ok(message)
        };
        self.people.store.call(send).await
    }

    pub(super) async fn page(
        &self,
        caller: &Caller,
        channel_id: String,
        before: Option<u32>,
    ) -> Result<MessagePage, ApiError> {
        self.find(caller, &channel_id, Right::Join)?;
        let page = move |db: &mut rusqlite::Connection| {
            let rows = messages::page(db, &channel_id, before.unwrap_or(u32::MAX))?;
            Ok(MessagePage {
                messages: rows.into_iter().map(|row| shown(&channel_id, row)).collect(),
            })
        };
        self.people.store.call(page).await
    }

    pub(super) async fn read_up_to(
        &self,
        caller: &Caller,
        channel_id: String,
        number: u32,
    ) -> Result<(), ApiError> {
        let number = number.min(self.find(caller, &channel_id, Right::Join)?.last_number);
        let (positions, user_id) = (self.positions.clone(), caller.user_id.clone());
        let mark = move |db: &mut rusqlite::Connection| {
            let number = messages::mark_read(db, &channel_id, &user_id, number)?;
            positions
                .send_modify(|positions| _ = positions.read.insert((channel_id, user_id), number));
            Ok(())
        };
        self.people.store.call(mark).await
    }
}
