//! `team/*`, `channels/*` and `messages/list`. Sending can call on Alshival, so it is with the chats.

use leptos::prelude::*;
use leptos::server_fn::codec::Json;
use protocol::{Audience, Channel, ChannelId, Done, MessagePage, Team, UserId};

use crate::CallError;
#[cfg(feature = "ssr")]
use {
    crate::{Caller, context},
    protocol::ApiError,
};

/// What the server does for this module's functions.
#[cfg(feature = "ssr")]
#[async_trait::async_trait]
pub trait ChannelService: Send + Sync {
    fn overview(&self, caller: &Caller) -> Team;
    async fn create(
        &self,
        caller: &Caller,
        name: String,
        audience: Audience,
        member_ids: Option<Vec<UserId>>,
        request_id: Option<String>,
    ) -> Result<Channel, ApiError>;
    async fn rename(
        &self,
        caller: &Caller,
        channel_id: ChannelId,
        name: String,
    ) -> Result<(), ApiError>;
    async fn add_member(
        &self,
        caller: &Caller,
        channel_id: ChannelId,
        user_id: UserId,
    ) -> Result<(), ApiError>;
    async fn remove_member(
        &self,
        caller: &Caller,
        channel_id: ChannelId,
        user_id: UserId,
    ) -> Result<(), ApiError>;
    async fn set_left(
        &self,
        caller: &Caller,
        channel_id: ChannelId,
        has_left: bool,
    ) -> Result<(), ApiError>;
    async fn set_archived(
        &self,
        caller: &Caller,
        channel_id: ChannelId,
        is_archived: bool,
    ) -> Result<(), ApiError>;
    async fn mark_read(
        &self,
        caller: &Caller,
        channel_id: ChannelId,
        number: u32,
    ) -> Result<(), ApiError>;
    async fn messages(
        &self,
        caller: &Caller,
        channel_id: ChannelId,
        before: Option<u32>,
    ) -> Result<MessagePage, ApiError>;
}

/// All people, the channels that the caller can see, their devices and their live links.
#[server(prefix = "/api/v1", endpoint = "team/overview", input = Json)]
pub async fn overview() -> Result<Team, CallError> {
    let (channels, caller) = context::<dyn ChannelService>();
    Ok(channels.overview(&caller))
}

/// Anyone may make a channel, and is in it. `member_ids` counts only for a restricted one.
#[server(prefix = "/api/v1", endpoint = "channels/create", input = Json)]
pub async fn create(
    name: String,
    audience: Audience,
    member_ids: Option<Vec<UserId>>,
    request_id: Option<String>,
) -> Result<Channel, CallError> {
    let (channels, caller) = context::<dyn ChannelService>();
    Ok(channels
        .create(&caller, name, audience, member_ids, request_id)
        .await?)
}

/// For the channel's creator or an administrator, while they are a member.
#[server(prefix = "/api/v1", endpoint = "channels/rename", input = Json)]
pub async fn rename(channel_id: ChannelId, name: String) -> Result<Done, CallError> {
    let (channels, caller) = context::<dyn ChannelService>();
    channels.rename(&caller, channel_id, name).await?;
    Ok(Done {})
}

/// Lets someone into a restricted channel. For a member who made it or is an administrator.
#[server(prefix = "/api/v1", endpoint = "channels/add_member", input = Json)]
pub async fn add_member(channel_id: ChannelId, user_id: UserId) -> Result<Done, CallError> {
    let (channels, caller) = context::<dyn ChannelService>();
    channels.add_member(&caller, channel_id, user_id).await?;
    Ok(Done {})
}

/// Needs the same right as [`add_member`]. Fails if no active member would be left.
#[server(prefix = "/api/v1", endpoint = "channels/remove_member", input = Json)]
pub async fn remove_member(channel_id: ChannelId, user_id: UserId) -> Result<Done, CallError> {
    let (channels, caller) = context::<dyn ChannelService>();
    channels.remove_member(&caller, channel_id, user_id).await?;
    Ok(Done {})
}

/// Takes the caller out of a restricted channel, or puts one that is open to everyone aside.
#[server(prefix = "/api/v1", endpoint = "channels/leave", input = Json)]
pub async fn leave(channel_id: ChannelId) -> Result<Done, CallError> {
    let (channels, caller) = context::<dyn ChannelService>();
    channels.set_left(&caller, channel_id, true).await?;
    Ok(Done {})
}

/// Takes up again a channel that is open to everyone.
#[server(prefix = "/api/v1", endpoint = "channels/join", input = Json)]
pub async fn join(channel_id: ChannelId) -> Result<Done, CallError> {
    let (channels, caller) = context::<dyn ChannelService>();
    channels.set_left(&caller, channel_id, false).await?;
    Ok(Done {})
}

/// For whoever may manage it. With `archived` false, it is brought back.
#[server(prefix = "/api/v1", endpoint = "channels/archive", input = Json)]
pub async fn archive(channel_id: ChannelId, archived: Option<bool>) -> Result<Done, CallError> {
    let (channels, caller) = context::<dyn ChannelService>();
    channels
        .set_archived(&caller, channel_id, archived.unwrap_or(true))
        .await?;
    Ok(Done {})
}

/// Records that the caller has read up to message `number`. It never moves backwards.
#[server(prefix = "/api/v1", endpoint = "channels/mark_read", input = Json)]
pub async fn mark_read(channel_id: ChannelId, number: u32) -> Result<Done, CallError> {
    let (channels, caller) = context::<dyn ChannelService>();
    channels.mark_read(&caller, channel_id, number).await?;
    Ok(Done {})
}

/// The latest 50 messages, or the 50 before the number `before`, oldest first.
#[server(prefix = "/api/v1", endpoint = "messages/list", input = Json)]
pub async fn messages(
    channel_id: ChannelId,
    before: Option<u32>,
) -> Result<MessagePage, CallError> {
    let (channels, caller) = context::<dyn ChannelService>();
    Ok(channels.messages(&caller, channel_id, before).await?)
}
