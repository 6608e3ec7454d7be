//! Sending, paging and reading messages.

use std::time::Instant;

use app::api::Caller;
use protocol::limits::MESSAGE_BYTES;
use protocol::{ApiError, ChannelMessage, ErrorCode, MessagePage};

use super::{Channels, markdown};
use crate::access::Right;
use crate::store::messages::{self, MessageRow};
use crate::store::now;

fn shown(channel_id: &str, row: MessageRow) -> ChannelMessage {
    let MessageRow { number, author_id, text, sent_at } = row;
    ChannelMessage {
        channel_id: channel_id.into(),
        number,
        author_id,
        html: markdown::to_html(&text),
        text,
        sent_at,
    }
}

fn clean(text: &str) -> Result<String, ApiError> {
    if text.len() > MESSAGE_BYTES {
        return Err(ErrorCode::TooLarge.with("A message can have at most 64 KiB."));
    }
    let text = text.replace("\r\n", "\n");
    match text.trim_start_matches('\n').trim_end() {
        "" => Err(ErrorCode::BadInput.with("The message is empty.")),
        text if text.contains(|c: char| c.is_control() && !matches!(c, '\n' | '\t')) => {
            Err(ErrorCode::BadInput.with(
                "A message cannot hold control characters, such as a terminal's colour codes.",
            ))
        }
        text => Ok(text.into()),
    }
}

impl Channels {
    pub(super) async fn send_message(
        &self,
        caller: &Caller,
        channel_id: String,
        text: &str,
    ) -> Result<ChannelMessage, ApiError> {
        self.find(caller, &channel_id, Right::Join)?;
        let (text, author_id) = (clean(text)?, caller.user_id.clone());
        if !self.sending.lock().allows(&author_id, Instant::now()) {
            return Err(
                ErrorCode::OverLimit.with("You are sending messages too quickly. Wait a moment.")
            );
        }
        let (positions, sent) = (self.positions.clone(), self.sent.clone());
        let send = move |db: &mut rusqlite::Connection| {
            let transaction = db.transaction()?;
            let message = shown(
                &channel_id,
                messages::add(&transaction, &channel_id, &author_id, &text, now())?,
            );
            messages::mark_read(&transaction, &channel_id, &author_id, message.number)?;
            transaction.commit()?;
            // Under the store's lock, so that pages get messages in order.
            let _ = sent.send(message.clone());
            positions.send_modify(|positions| {
                positions.last.insert(channel_id.clone(), message.number);
                positions.read.insert((channel_id, author_id), message.number);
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
