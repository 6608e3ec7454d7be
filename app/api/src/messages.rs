//! Editing, deleting and finding messages in Team Chat.

use leptos::prelude::*;
use leptos::server_fn::codec::Json;
use protocol::{ChannelId, ChannelMessage, MessagePage};

use crate::CallError;
#[cfg(feature = "ssr")]
use {
    crate::alshival::chats::ChatService,
    crate::{Caller, context},
    protocol::ApiError,
};

/// What the server does for this module's functions.
#[cfg(feature = "ssr")]
#[async_trait::async_trait]
pub trait MessageService: Send + Sync {
    async fn revised(
        &self,
        caller: &Caller,
        channel_id: ChannelId,
        after: u32,
    ) -> Result<MessagePage, ApiError>;
    async fn search(&self, caller: &Caller, query: &str) -> Result<MessagePage, ApiError>;
}

/// For its author. It calls on nobody whom the new text mentions.
#[server(prefix = "/api/v1", endpoint = "messages/edit", input = Json)]
pub async fn edit(
    channel_id: ChannelId,
    number: u32,
    text: String,
) -> Result<ChannelMessage, CallError> {
    let (chats, caller) = context::<dyn ChatService>();
    Ok(chats
        .revise_in_channel(&caller, channel_id, number, Some(text))
        .await?)
}

/// For its author. It keeps its number, with no text.
#[server(prefix = "/api/v1", endpoint = "messages/delete", input = Json)]
pub async fn delete(channel_id: ChannelId, number: u32) -> Result<ChannelMessage, CallError> {
    let (chats, caller) = context::<dyn ChatService>();
    Ok(chats
        .revise_in_channel(&caller, channel_id, number, None)
        .await?)
}

/// Up to 50 messages that were edited or deleted after a revision, in that order.
#[server(prefix = "/api/v1", endpoint = "messages/revised", input = Json)]
pub async fn revised(channel_id: ChannelId, after: u32) -> Result<MessagePage, CallError> {
    let (messages, caller) = context::<dyn MessageService>();
    Ok(messages.revised(&caller, channel_id, after).await?)
}

/// The newest 50 messages that the caller can see and that hold every word, in any letter case.
#[server(prefix = "/api/v1", endpoint = "messages/search", input = Json)]
pub async fn search(query: String) -> Result<MessagePage, CallError> {
    let (messages, caller) = context::<dyn MessageService>();
    Ok(messages.search(&caller, &query).await?)
}
