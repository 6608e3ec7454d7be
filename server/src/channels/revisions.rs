//! Editing, deleting and finding messages.

use std::collections::HashSet;

use api::Caller;
use api::messages::MessageService;
use protocol::limits::MESSAGES_IN_PAGE;
use protocol::{ApiError, ChannelId, ChannelMessage, ErrorCode, MessagePage};
use rusqlite::Connection;

use super::Channels;
use super::messages::{page_of, shown};
use super::typed_text::to_html;
use crate::access::{self, Right};
use crate::news::Topic;
use crate::store::messages::{self, MessageRow};
use crate::text;

const QUERY_BYTES: usize = 200;
/// A search lets others at the store after each of these.
const SEARCHED_AT_ONCE: u32 = 500;

impl Channels {
    /// With no text, the message is deleted.
    pub async fn revise(
        &self,
        caller: &Caller,
        channel_id: ChannelId,
        number: u32,
        text: Option<String>,
    ) -> Result<ChannelMessage, ApiError> {
        let text = text
            .as_deref()
            .map(text::message)
            .transpose()?
            .unwrap_or_default();
        self.check_pace(&caller.user_id)?;
        let user_id = caller.user_id.clone();
        let roster = self.roster.clone();
        let news = self.news.clone();
        let positions = self.positions.clone();
        let revise = move |db: &mut Connection| {
            let directory = roster.directory();
            let channel = access::require_channel(&directory, &user_id, &channel_id, Right::Join)?;
            let mut row = messages::get(db, &channel_id, number)?
                .ok_or_else(|| access::not_found("message"))?;
            if row.author_id != user_id || row.from_agent {
                return Err(ErrorCode::NotAllowed
                    .with("Only its author can change a message.")
                    .into());
            }
            if row.text == text {
                return Ok(row);
            }
            if row.text.is_empty() {
                return Err(ErrorCode::WrongState
                    .with("That message has been deleted.")
                    .into());
            }
            // A secret that was pasted by mistake can be deleted even from an archive.
            if !text.is_empty() {
                access::require_open(channel)?;
            }
            row.text = text;
            row.revision = positions.lock().revisions.get(&channel_id).unwrap_or(&0) + 1;
            messages::revise(db, &row)?;
            positions
                .lock()
                .revisions
                .insert(channel_id.clone(), row.revision);
            news.tell_each(|id| channel.admits(id), Topic::Position(channel_id.clone()));
            Ok(row)
        };
        let row = self.store.write(revise).await?;
        let html = to_html(&row.text);
        Ok(shown(row, html))
    }
}

#[async_trait::async_trait]
impl MessageService for Channels {
    async fn revised(
        &self,
        caller: &Caller,
        channel_id: ChannelId,
        after: u32,
    ) -> Result<MessagePage, ApiError> {
        self.check_member(caller, &channel_id)?;
        let rows = self
            .store
            .read(move |db| Ok(messages::revised(db, &channel_id, after)?));
        Ok(page_of(rows.await?).await)
    }

    async fn search(&self, caller: &Caller, query: &str) -> Result<MessagePage, ApiError> {
        let words: Vec<_> = query.split_whitespace().map(str::to_lowercase).collect();
        if words.is_empty() || query.len() > QUERY_BYTES {
            return Err(ErrorCode::BadInput.with(format!(
                "Give some words to search for, in at most {QUERY_BYTES} bytes."
            )));
        }
        let visible: HashSet<_> = {
            let directory = self.roster.directory();
            directory
                .channels()
                .filter(|channel| channel.admits(&caller.user_id))
                .map(|channel| channel.id.clone())
                .collect()
        };
        let is_match = |row: &MessageRow| {
            let text = row.text.to_lowercase();
            words.iter().all(|word| text.contains(word))
        };
        let mut found = Vec::new();
        let mut position = i64::MAX;
        while found.len() < MESSAGES_IN_PAGE as usize {
            let rows = self
                .store
                .read(move |db| Ok(messages::before_position(db, position, SEARCHED_AT_ONCE)?))
                .await?;
            let Some((oldest, _)) = rows.last() else {
                break;
            };
            position = *oldest;
            found.extend(
                rows.into_iter()
                    .map(|(_, row)| row)
                    .filter(|row| visible.contains(&row.channel_id) && is_match(row)),
            );
        }
        found.truncate(MESSAGES_IN_PAGE as usize);
        Ok(page_of(found).await)
    }
}
