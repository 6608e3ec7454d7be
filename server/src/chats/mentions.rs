//! `@Alshival` in a channel, and the conversation that goes along with it.

use app::api::Caller;
use app::api::channels::ChannelService;
use protocol::chat::{Body, Delivery};
use protocol::{ApiError, ChannelMessage};

use super::Chats;
use super::chat::Chat;
use super::messages::Message;
use super::state::State;
use crate::{secret, text};

/// Of a channel's messages that the agent has not heard, the most that go along, and of each.
const EARLIER_MESSAGES: usize = 20;
const EARLIER_BYTES: usize = 2 * 1024;

/// A mention has one row, however often it is heard.
fn row_id(channel_id: &str, number: u32) -> String {
    secret::derived(&["mention", channel_id, &number.to_string()])
}

impl Chats {
    pub(super) async fn accept_mention(
        self,
        caller: Caller,
        mention: ChannelMessage,
    ) -> Result<(), ApiError> {
        let ChannelMessage { channel_id, number, text, .. } = mention;
        let chat = self.find(&caller, &channel_id).await?;
        let message = Message { row_id: row_id(&channel_id, number), text, number: Some(number) };
        if let Err(refusal) = self.accept(chat.clone(), caller, message).await {
            let text = format!("Alshival was not asked. {refusal}");
            let report = |state: &mut State| {
                state.items.retain(
                    |item| !matches!(&item.row.body, Body::Error { text: old, .. } if *old == text),
                );
                state
                    .add(Body::Error { text, can_retry: false, failed_row_id: None }, Some(number));
            };
            chat.record(report).await;
        }
        Ok(())
    }

    /// Names and texts from before a mention's row, back to the last mention that the agent's
    /// session answered. `None` for a row that is no mention.
    pub(super) async fn unheard_before(
        &self,
        chat: &Chat,
        id: &str,
        is_new_session: bool,
    ) -> Option<Vec<(String, String)>> {
        let (user_id, number) = chat.read(|state| {
            let envelope = state.item(id)?.envelope.as_ref()?;
            Some((envelope.sender_id.clone(), envelope.message_number?))
        })?;
        let caller = Caller { user_id, device_id: None };
        let page = self.channels.messages(&caller, chat.id.clone(), Some(number)).await.ok()?;
        let was_heard = |said: &ChannelMessage| {
            let id = row_id(&chat.id, said.number);
            chat.read(|state| {
                state.item(&id).is_some_and(|item| item.row.delivery == Some(Delivery::Done))
            })
        };
        let directory = self.people.directory();
        let quote = |said: &ChannelMessage| {
            let name = if said.from_agent { "you".into() } else { directory.name(&said.author_id) };
            (name, text::clipped(&said.text, EARLIER_BYTES))
        };
        let newest_first =
            page.messages.iter().rev().filter(|said| is_new_session || !said.from_agent);
        let unheard = newest_first.take_while(|said| is_new_session || !was_heard(said));
        let mut earlier: Vec<_> = unheard.take(EARLIER_MESSAGES).map(quote).collect();
        earlier.reverse();
        Some(earlier)
    }
}
