//! Accepting a message, with its terminals frozen as they are.

use std::sync::Arc;

use api::Caller;
use protocol::agent::Attachment;
use protocol::chat::{Accepted, Body};
use protocol::{ApiError, ImageId, RowId, TerminalId};

use super::Chats;
use super::chat::Chat;
use super::news::title;
use super::state::{Envelope, Item, State};
use crate::alshival::tools::{Frozen, blank};

pub struct Message {
    /// A message that has its row already is not added again.
    pub row_id: RowId,
    pub text: String,
    /// Among a channel's messages.
    pub number: Option<u32>,
    /// A command that goes along in place of its terminal's latest text.
    pub about: Option<protocol::CommandRef>,
    pub image_ids: Vec<ImageId>,
}

impl Chats {
    pub(super) async fn accept(
        &self,
        chat: &Arc<Chat>,
        caller: &Caller,
        message: Message,
    ) -> Result<Accepted, ApiError> {
        let Message {
            row_id,
            text,
            number,
            about,
            image_ids,
        } = message;
        // A repeat must not fail because its command has since been paused or cleared.
        if about.is_some() && chat.read(|state| state.item(&row_id).is_some()) {
            return Ok(Accepted { row_id });
        }
        let mut frozen = self
            .toolbox
            .freeze(caller, chat.channel_id.as_ref())
            .await?;
        if let Some(about) = about {
            frozen.retain(|other| *other.terminal_id() != about.terminal_id);
            frozen.insert(0, self.toolbox.freeze_command(caller, about).await?);
        }
        let sender_id = caller.user_id.clone();
        let after_message = self.after_message(chat);
        chat.change(move |state, _| {
            if state.item(&row_id).is_some() {
                return Ok(Accepted { row_id });
            }
            state.check_queue()?;
            state.make_room()?;
            // A command names a chat only until there is a message.
            if !state
                .rows()
                .any(|row| matches!(row.body, Body::User { .. }))
            {
                state.head.title = Some(title(&text));
            }
            let snapshots: Vec<_> = frozen
                .into_iter()
                .map(Frozen::unless_paused_since)
                .collect();
            let body = Body::User {
                text,
                sender_id: sender_id.clone(),
                terminals: Vec::new(),
                image_ids,
            };
            state.add_as(&row_id, body, after_message);
            state.enqueue(
                &row_id,
                Envelope {
                    sender_id,
                    snapshots,
                    earlier: Vec::new(),
                    message_number: number,
                },
            );
            state.item_mut(&row_id).map(Item::name_terminals);
            Ok(Accepted { row_id })
        })
        .await
    }

    /// Blanks a paused terminal in the messages that no agent has yet. A chat stays in memory for
    /// as long as it has any.
    pub(super) async fn withdraw_attachments(&self, terminal_id: &TerminalId) {
        let withdrawals = self.loaded.all().await.into_iter().map(|chat| {
            let terminal_id = terminal_id.clone();
            async move {
                chat.record(move |state, _| withdraw(state, &terminal_id))
                    .await
            }
        });
        futures::future::join_all(withdrawals).await;
    }
}

fn withdraw(state: &mut State, terminal_id: &TerminalId) {
    let is_paused = |attached: &Attachment| attached.terminal_id == *terminal_id;
    let carries_it = |item: &Item| {
        item.envelope
            .iter()
            .flat_map(|envelope| &envelope.snapshots)
            .any(is_paused)
    };
    state.change_where(carries_it, |item| {
        let attachments = item
            .envelope
            .iter_mut()
            .flat_map(|envelope| &mut envelope.snapshots);
        attachments
            .filter(|attached| is_paused(attached))
            .for_each(blank);
        if item.row.is_pending() {
            item.name_terminals();
        }
    });
}
