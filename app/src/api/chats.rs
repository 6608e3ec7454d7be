//! `chats/*`: conversations with Alshival.

use leptos::prelude::*;
use leptos::server_fn::codec::Json;
use protocol::Done;
use protocol::chat::{Accepted, ChatInfo, ChatList, Timeline};

use super::CallError;
#[cfg(feature = "ssr")]
use {
    super::{Caller, context},
    protocol::{ApiError, ChannelMessage},
};

#[cfg(feature = "ssr")]
#[async_trait::async_trait]
pub trait ChatService: Send + Sync {
    fn list(&self, caller: &Caller) -> ChatList;
    async fn create(&self, caller: &Caller, request_id: Option<&str>)
    -> Result<ChatInfo, ApiError>;
    async fn delete(&self, caller: &Caller, id: &str) -> Result<(), ApiError>;
    async fn timeline(&self, caller: &Caller, id: &str) -> Result<Timeline, ApiError>;
    async fn send(
        &self,
        caller: &Caller,
        id: &str,
        text: &str,
        request_id: Option<&str>,
    ) -> Result<Accepted, ApiError>;
    async fn unqueue(&self, caller: &Caller, id: &str, row_id: &str) -> Result<(), ApiError>;
    async fn stop(&self, caller: &Caller, id: &str) -> Result<(), ApiError>;
    async fn retry(&self, caller: &Caller, id: &str, row_id: Option<&str>) -> Result<(), ApiError>;
    async fn answer(
        &self,
        caller: &Caller,
        id: &str,
        row_id: &str,
        option_id: &str,
    ) -> Result<(), ApiError>;
    async fn run_shell(
        &self,
        caller: &Caller,
        id: &str,
        command: &str,
        request_id: Option<&str>,
    ) -> Result<Accepted, ApiError>;
    async fn cancel_shell(&self, caller: &Caller, id: &str, row_id: &str) -> Result<(), ApiError>;
    /// Starts a turn if a channel's new message calls on Alshival.
    async fn hear(&self, caller: &Caller, message: &ChannelMessage);
    /// Blanks a paused terminal's snapshots in messages that no agent has yet.
    async fn withdraw_snapshots(&self, terminal_id: &str);
}

#[server(name = ListChats, prefix = "/api/v1", endpoint = "chats/list", input = Json)]
pub async fn list() -> Result<ChatList, CallError> {
    let (chats, caller) = context::<dyn ChatService>();
    Ok(chats.list(&caller))
}

#[server(name = CreateChat, prefix = "/api/v1", endpoint = "chats/create", input = Json)]
pub async fn create(request_id: Option<String>) -> Result<ChatInfo, CallError> {
    let (chats, caller) = context::<dyn ChatService>();
    Ok(chats.create(&caller, request_id.as_deref()).await?)
}

#[server(prefix = "/api/v1", endpoint = "chats/delete", input = Json)]
pub async fn delete(chat_id: String) -> Result<Done, CallError> {
    let (chats, caller) = context::<dyn ChatService>();
    chats.delete(&caller, &chat_id).await?;
    Ok(Done {})
}

#[server(name = ReadTimeline, prefix = "/api/v1", endpoint = "chats/timeline", input = Json)]
pub async fn timeline(chat_id: String) -> Result<Timeline, CallError> {
    let (chats, caller) = context::<dyn ChatService>();
    Ok(chats.timeline(&caller, &chat_id).await?)
}

#[server(name = SendToChat, prefix = "/api/v1", endpoint = "chats/send", input = Json)]
pub async fn send(
    chat_id: String,
    text: String,
    request_id: Option<String>,
) -> Result<Accepted, CallError> {
    let (chats, caller) = context::<dyn ChatService>();
    Ok(chats.send(&caller, &chat_id, &text, request_id.as_deref()).await?)
}

#[server(prefix = "/api/v1", endpoint = "chats/unqueue", input = Json)]
pub async fn unqueue(chat_id: String, row_id: String) -> Result<Done, CallError> {
    let (chats, caller) = context::<dyn ChatService>();
    chats.unqueue(&caller, &chat_id, &row_id).await?;
    Ok(Done {})
}

#[server(prefix = "/api/v1", endpoint = "chats/stop", input = Json)]
pub async fn stop(chat_id: String) -> Result<Done, CallError> {
    let (chats, caller) = context::<dyn ChatService>();
    chats.stop(&caller, &chat_id).await?;
    Ok(Done {})
}

#[server(prefix = "/api/v1", endpoint = "chats/retry", input = Json)]
pub async fn retry(chat_id: String, row_id: Option<String>) -> Result<Done, CallError> {
    let (chats, caller) = context::<dyn ChatService>();
    chats.retry(&caller, &chat_id, row_id.as_deref()).await?;
    Ok(Done {})
}

#[server(prefix = "/api/v1", endpoint = "chats/answer", input = Json)]
pub async fn answer(chat_id: String, row_id: String, option_id: String) -> Result<Done, CallError> {
    let (chats, caller) = context::<dyn ChatService>();
    chats.answer(&caller, &chat_id, &row_id, &option_id).await?;
    Ok(Done {})
}

#[server(prefix = "/api/v1", endpoint = "chats/run_shell", input = Json)]
pub async fn run_shell(
    chat_id: String,
    command: String,
    request_id: Option<String>,
) -> Result<Accepted, CallError> {
    let (chats, caller) = context::<dyn ChatService>();
    Ok(chats.run_shell(&caller, &chat_id, &command, request_id.as_deref()).await?)
}

#[server(prefix = "/api/v1", endpoint = "chats/cancel_shell", input = Json)]
pub async fn cancel_shell(chat_id: String, row_id: String) -> Result<Done, CallError> {
    let (chats, caller) = context::<dyn ChatService>();
    chats.cancel_shell(&caller, &chat_id, &row_id).await?;
    Ok(Done {})
}
