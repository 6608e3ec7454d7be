//! Sending, paging and reading messages.

use std::sync::Arc;

use api::Caller;
use protocol::{
    ApiError, Attention, AttentionKind, ChannelId, ChannelMessage, ErrorCode, MessagePage, Subject,
    UserId,
};
use rusqlite::Connection;
use tokio::time::Instant;

use super::{Channels, mentions, typed_text};
use crate::access::{self, Right};
use crate::attention::Notices;
use crate::directory::Directory;
use crate::news::Topic;
use crate::store::messages::{self, MessageRow, NewMessage};
use crate::store::now;
use crate::{markdown, requests, text};

pub(super) async fn page_of(rows: Vec<MessageRow>) -> MessagePage {
    let mut messages = Vec::new();
    for row in rows {
        let html = html(&row.text, row.from_agent).await;
        messages.push(shown(row, html));
    }
    MessagePage { messages }
}

pub(super) fn shown(row: MessageRow, html: String) -> ChannelMessage {
    let MessageRow {
        channel_id,
        revision,
        number,
        author_id,
        from_agent,
        text,
        sent_at,
    } = row;
    ChannelMessage {
        channel_id,
        revision,
        number,
        author_id,
        from_agent,
        html,
        text,
        sent_at,
    }
}

async fn html(text: &str, from_agent: bool) -> String {
    if from_agent {
        markdown::render(text.into()).await
    } else {
        typed_text::to_html(text)
    }
}

/// The notice has none of the message's words, since it may pass through ntfy.
fn call_mentioned(notices: &Notices, directory: &Directory, message: &ChannelMessage) {
    let ChannelMessage {
        channel_id,
        author_id,
        number,
        text,
        ..
    } = message;
    let subject = Subject::Channel(channel_id.clone());
    notices.see(&(author_id.clone(), subject.clone()));
    let everyone = directory.people().map(|person| &person.user);
    let members =
        everyone.filter(|user| access::to_channel(directory, &user.id, channel_id).is_some());
    for user_id in mentions::mentioned(text, members)
        .into_iter()
        .filter(|id| id != author_id)
    {
        let text = format!("{} mentioned you", directory.name(author_id));
        notices.raise(
            &(user_id, subject.clone()),
            Attention::new(AttentionKind::Mention, text),
            *number,
        );
    }
}

impl Channels {
    pub(super) fn check_pace(&self, author_id: &UserId) -> Result<(), ApiError> {
        match self.sending.lock().allows(author_id, Instant::now()) {
            true => Ok(()),
            false => {
                Err(ErrorCode::OverLimit
                    .with("You are sending messages too quickly. Wait a moment."))
            }
        }
    }

    pub(super) fn check_member(&self, caller: &Caller, id: &ChannelId) -> Result<(), ApiError> {
        access::require_channel(&self.roster.directory(), &caller.user_id, id, Right::Join)
            .map(drop)
    }

    /// A person's message.
    pub async fn send(
        &self,
        caller: &Caller,
        channel_id: ChannelId,
        text: &str,
        is_quiet: bool,
        request_id: Option<&str>,
    ) -> Result<ChannelMessage, ApiError> {
        self.check_member(caller, &channel_id)?;
        let text = text::message(text)?;
        let author_id = caller.user_id.clone();
        self.check_pace(&author_id)?;
        let request_key = request_id
            .map(|id| requests::new_id(caller, "message", Some(id)))
            .transpose()?;
        self.post(NewMessage {
            channel_id,
            author_id,
            text,
            from_agent: false,
            is_quiet,
            request_key,
        })
        .await
    }

    /// Adds a person's message, or Alshival's answer to them.
    pub async fn post(&self, new: NewMessage) -> Result<ChannelMessage, ApiError> {
        let html = html(&new.text, new.from_agent).await;
        let roster = self.roster.clone();
        let news = self.news.clone();
        let positions = self.positions.clone();
        let notices = self.notices.clone();
        let post = move |db: &mut Connection| {
            let NewMessage {
                channel_id,
                author_id,
                from_agent,
                ..
            } = &new;
            let directory = roster.directory();
            if !from_agent {
                access::require_open_channel(&directory, author_id, channel_id)?;
            }
            if let Some(first) = messages::first_of(db, &new)? {
                let html = typed_text::to_html(&first.text);
                return Ok(shown(first, html));
            }
            let transaction = db.transaction()?;
            let message = shown(messages::add(&transaction, &new, now())?, html);
            if !from_agent {
                messages::mark_read(&transaction, channel_id, author_id, message.number)?;
            }
            transaction.commit()?;
            // Still under the store's lock, so that pages get messages in order.
            let is_member = |id: &_| access::to_channel(&directory, id, channel_id).is_some();
            news.deliver(is_member, Arc::new(message.clone()));
            let mut positions = positions.lock();
            positions.last.insert(channel_id.clone(), message.number);
            if !from_agent {
                positions
                    .read
                    .insert((channel_id.clone(), author_id.clone()), message.number);
            }
            drop(positions);
            news.tell_each(is_member, Topic::Position(channel_id.clone()));
            if !new.is_quiet {
                call_mentioned(&notices, &directory, &message);
            }
            Ok(message)
        };
        self.store.write(post).await
    }

    /// A page of messages as they are stored, oldest first.
    pub async fn rows_before(
        &self,
        caller: &Caller,
        channel_id: ChannelId,
        before: u32,
    ) -> Result<Vec<MessageRow>, ApiError> {
        self.check_member(caller, &channel_id)?;
        self.store
            .read(move |db| Ok(messages::page(db, &channel_id, before)?))
            .await
    }

    pub(super) async fn page(
        &self,
        caller: &Caller,
        channel_id: ChannelId,
        before: Option<u32>,
    ) -> Result<MessagePage, ApiError> {
        let rows = self.rows_before(caller, channel_id, before.unwrap_or(u32::MAX));
        Ok(page_of(rows.await?).await)
    }

    pub(super) async fn read_up_to(
        &self,
        caller: &Caller,
        channel_id: ChannelId,
        number: u32,
    ) -> Result<(), ApiError> {
        self.check_member(caller, &channel_id)?;
        let news = self.news.clone();
        let positions = self.positions.clone();
        let user_id = caller.user_id.clone();
        let notices = self.notices.clone();
        let mark = move |db: &mut Connection| {
            let last = positions.lock().last.get(&channel_id).copied().unwrap_or(0);
            let number = messages::mark_read(db, &channel_id, &user_id, number.min(last))?;
            positions
                .lock()
                .read
                .insert((channel_id.clone(), user_id.clone()), number);
            notices.see_up_to(
                &(user_id.clone(), Subject::Channel(channel_id.clone())),
                number,
            );
            news.tell(&user_id, Topic::Position(channel_id));
            Ok(())
        };
        self.store.write(mark).await
    }
}
