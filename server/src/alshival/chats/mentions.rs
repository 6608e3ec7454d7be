//! `@Alshival` in a channel, and the conversation that goes along with it.

use api::Caller;
use protocol::chat::{AnswerStatus, Body};
use protocol::{ApiError, ChannelId, ChannelMessage, RowId};

use super::Chats;
use super::chat::Chat;
use super::messages::Message;
use crate::store::messages::MessageRow;
use crate::{secret, text};

/// Of a channel's messages that the agent has not heard, the most that go along, and of each.
const EARLIER_MESSAGES: usize = 20;
const EARLIER_BYTES: usize = 2 * 1024;
const DELETED: &str = "This message was deleted.";

/// A mention has one row, however often it is heard.
fn row_id(channel_id: &ChannelId, number: u32) -> RowId {
    secret::derived(&["mention", channel_id.as_str(), &number.to_string()]).into()
}

impl Chats {
    pub(super) async fn accept_mention(
        &self,
        caller: &Caller,
        mention: ChannelMessage,
    ) -> Result<(), ApiError> {
        let ChannelMessage {
            channel_id,
            number,
            text,
            ..
        } = mention;
        let chat = self.find(caller, &channel_id.chat()).await?;
        let message = Message {
            row_id: row_id(&channel_id, number),
            text,
            number: Some(number),
            about: None,
            image_ids: Vec::new(),
        };
        let Err(refusal) = self.accept(&chat, caller, message).await else {
            return Ok(());
        };
        // Each kind of refusal has one row, beside the last mention that met it.
        let kind = format!("{:?}", refusal.code);
        let id = RowId::from(secret::derived(&["refusal", channel_id.as_str(), &kind]));
        let text = format!("Alshival was not asked. {refusal}");
        chat.record(move |state, _| {
            state.remove(&id);
            state.add_as(
                &id,
                Body::Error {
                    text,
                    can_retry: false,
                    failed_row_id: None,
                    sign_in: Vec::new(),
                },
                Some(number),
            );
        })
        .await
    }

    /// A mention's row has a copy of its text. One that is deleted before its turn is not sent.
    pub(super) async fn revise_mention(
        &self,
        caller: &Caller,
        message: &ChannelMessage,
    ) -> Result<(), ApiError> {
        let chat = self.find(caller, &message.channel_id.chat()).await?;
        let id = row_id(&message.channel_id, message.number);
        let revised = message.text.clone();
        chat.change(move |state, _| {
            let Some(item) = state.item(&id) else {
                return Ok(());
            };
            let is_unsent = item.row.answer_status == Some(AnswerStatus::Queued)
                || item.row.is_pending() && state.is_held;
            // It was taken from the first mention, and a channel's is never shown.
            state.head.title = None;
            if revised.is_empty() && is_unsent {
                state.remove(&id);
            } else if let Some(Body::User { text, .. }) = state.body_mut(&id) {
                *text = if revised.is_empty() {
                    DELETED.into()
                } else {
                    revised
                };
            }
            Ok(())
        })
        .await
    }

    /// Names and texts from before a mention's row, back to the last mention that the agent's
    /// session answered. `None` for a row that is no mention.
    pub(super) async fn unheard_before(
        &self,
        chat: &Chat,
        id: &RowId,
        is_new_session: bool,
    ) -> Option<Vec<(String, String)>> {
        let (user_id, number) = chat.read(|state| {
            let envelope = state.item(id)?.envelope.as_ref()?;
            Some((envelope.sender_id.clone(), envelope.message_number?))
        })?;
        let caller = Caller::person(user_id);
        let channel_id = chat.channel_id.as_ref()?;
        let page = self
            .channels
            .rows_before(&caller, channel_id.clone(), number)
            .await
            .ok()?;
        let was_heard = |said: &MessageRow| {
            let id = row_id(channel_id, said.number);
            chat.read(|state| {
                state
                    .item(&id)
                    .is_some_and(|item| item.row.answer_status == Some(AnswerStatus::Done))
            })
        };
        let directory = self.roster.directory();
        let quote = |said: &MessageRow| {
            let name = if said.from_agent {
                "you".into()
            } else {
                directory.name(&said.author_id)
            };
            (name, text::clipped(&said.text, EARLIER_BYTES))
        };
        let newest_first = page
            .iter()
            .rev()
            .filter(|said| is_new_session || !said.from_agent);
        let unheard = newest_first.take_while(|said| is_new_session || !was_heard(said));
        let undeleted = unheard.filter(|said| !said.text.is_empty());
        let mut earlier: Vec<_> = undeleted.take(EARLIER_MESSAGES).map(quote).collect();
        earlier.reverse();
        Some(earlier)
    }
}
