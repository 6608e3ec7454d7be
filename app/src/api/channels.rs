//! `team/*`, `channels/*` and `messages/*`.

use leptos::prelude::*;
use leptos::server_fn::codec::Json;
use protocol::{Audience, Channel, ChannelMessage, Done, MessagePage, Team};

use super::CallError;
#[cfg(feature = "ssr")]
use {
    super::{Caller, context},
    protocol::ApiError,
};

#[cfg(feature = "ssr")]
#[async_trait::async_trait]
pub trait ChannelService: Send + Sync {
    fn overview(&self, caller: &Caller) -> Team;
    async fn create(
        &self,
        caller: &Caller,
        name: String,
        audience: Audience,
        member_ids: Option<Vec<String>>,
        request_id: Option<String>,
    ) -> Result<Channel, ApiError>;
    async fn rename(
        &self,
        caller: &Caller,
        channel_id: String,
        name: String,
    ) -> Result<(), ApiError>;
    async fn add_member(
        &self,
        caller: &Caller,
        channel_id: String,
        user_id: String,
    ) -> Result<(), ApiError>;
    async fn remove_member(
        &self,
        caller: &Caller,
        channel_id: String,
        user_id: String,
    ) -> Result<(), ApiError>;
    async fn mark_read(
        &self,
        caller: &Caller,
        channel_id: String,
        number: u32,
    ) -> Result<(), ApiError>;
    async fn send(
        &self,
        caller: &Caller,
        channel_id: String,
        text: String,
        request_id: Option<String>,
    ) -> Result<ChannelMessage, ApiError>;
    async fn messages(
        &self,
        caller: &Caller,
        channel_id: String,
        before: Option<u32>,
    ) -> Result<MessagePage, ApiError>;
}

#[server(prefix = "/api/v1", endpoint = "team/overview", input = Json)]
pub async fn overview() -> Result<Team, CallError> {
    let (channels, caller) = context::<dyn ChannelService>();
    Ok(channels.overview(&caller))
}

#[server(prefix = "/api/v1", endpoint = "channels/create", input = Json)]
pub async fn create(
    name: String,
    audience: Audience,
    member_ids: Option<Vec<String>>,
    request_id: Option<String>,
) -> Result<Channel, CallError> {
    let (channels, caller) = context::<dyn ChannelService>();
    Ok(channels.create(&caller, name, audience, member_ids, request_id).await?)
}

#[server(prefix = "/api/v1", endpoint = "channels/rename", input = Json)]
pub async fn rename(channel_id: String, name: String) -> Result<Done, CallError> {
    let (channels, caller) = context::<dyn ChannelService>();
    channels.rename(&caller, channel_id, name).await?;
    Ok(Done {})
}

#[server(prefix = "/api/v1", endpoint = "channels/add_member", input = Json)]
pub async fn add_member(channel_id: String, user_id: String) -> Result<Done, CallError> {
    let (channels, caller) = context::<dyn ChannelService>();
    channels.add_member(&caller, channel_id, user_id).await?;
    Ok(Done {})
}

#[server(prefix = "/api/v1", endpoint = "channels/remove_member", input = Json)]
pub async fn remove_member(channel_id: String, user_id: String) -> Result<Done, CallError> {
    let (channels, caller) = context::<dyn ChannelService>();
    channels.remove_member(&caller, channel_id, user_id).await?;
    Ok(Done {})
}

#[server(prefix = "/api/v1", endpoint = "channels/mark_read", input = Json)]
pub async fn mark_read(channel_id: String, number: u32) -> Result<Done, CallError> {
    let (channels, caller) = context::<dyn ChannelService>();
    channels.mark_read(&caller, channel_id, number).await?;
    Ok(Done {})
}

#[server(name = SendMessage, prefix = "/api/v1", endpoint = "messages/send", input = Json)]
pub async fn send(
    channel_id: String,
    text: String,
    request_id: Option<String>,
) -> Result<ChannelMessage, CallError> {
    let (channels, caller) = context::<dyn ChannelService>();
    let message = channels.send(&caller, channel_id, text, request_id).await?;
    context::<dyn super::chats::ChatService>().0.hear(&caller, &message).await;
    Ok(message)
}

#[server(prefix = "/api/v1", endpoint = "messages/list", input = Json)]
pub async fn messages(channel_id: String, before: Option<u32>) -> Result<MessagePage, CallError> {
    let (channels, caller) = context::<dyn ChannelService>();
    Ok(channels.messages(&caller, channel_id, before).await?)
}
