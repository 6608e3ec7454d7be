//! `chats/*`, and the two calls that reach into a chat: a channel's message, and a pause.

use leptos::prelude::*;
use leptos::server_fn::codec::Json;
use protocol::chat::{Accepted, ChatList, Timeline};
use protocol::{AgentMode, ChannelId, ChannelMessage, ChatId, Done, ImageId, RowId, TerminalId};

use crate::CallError;
#[cfg(feature = "ssr")]
use {
    crate::{Caller, context},
    protocol::ApiError,
};

/// What the server does for this module's functions.
#[cfg(feature = "ssr")]
#[async_trait::async_trait]
pub trait ChatService: Send + Sync {
    async fn list(&self, caller: &Caller) -> ChatList;
    async fn delete(&self, caller: &Caller, id: &ChatId) -> Result<(), ApiError>;
    async fn timeline(&self, caller: &Caller, id: &ChatId) -> Result<Timeline, ApiError>;
    async fn send(
        &self,
        caller: &Caller,
        id: &ChatId,
        text: &str,
        about: Option<protocol::CommandRef>,
        image_ids: Vec<ImageId>,
        request_id: Option<&str>,
    ) -> Result<Accepted, ApiError>;
    async fn unqueue(&self, caller: &Caller, id: &ChatId, row_id: &RowId) -> Result<(), ApiError>;
    async fn stop(&self, caller: &Caller, id: &ChatId) -> Result<(), ApiError>;
    async fn retry(
        &self,
        caller: &Caller,
        id: &ChatId,
        row_id: Option<&RowId>,
    ) -> Result<(), ApiError>;
    async fn answer(
        &self,
        caller: &Caller,
        id: &ChatId,
        row_id: &RowId,
        option_id: &str,
    ) -> Result<(), ApiError>;
    async fn fill(
        &self,
        caller: &Caller,
        id: &ChatId,
        row_id: RowId,
        answers: Option<Vec<Vec<String>>>,
    ) -> Result<(), ApiError>;
    async fn run_shell(
        &self,
        caller: &Caller,
        id: &ChatId,
        command: &str,
        request_id: Option<&str>,
    ) -> Result<Accepted, ApiError>;
    async fn cancel_shell(
        &self,
        caller: &Caller,
        id: &ChatId,
        row_id: &RowId,
    ) -> Result<(), ApiError>;
    async fn send_to_channel(
        &self,
        caller: &Caller,
        channel_id: ChannelId,
        text: &str,
        is_quiet: bool,
        request_id: Option<&str>,
    ) -> Result<ChannelMessage, ApiError>;
    /// With no text, the message is deleted.
    async fn revise_in_channel(
        &self,
        caller: &Caller,
        channel_id: ChannelId,
        number: u32,
        text: Option<String>,
    ) -> Result<ChannelMessage, ApiError>;
    async fn set_agent_mode(
        &self,
        caller: &Caller,
        terminal_id: &TerminalId,
        mode: AgentMode,
        expires_at: Option<i64>,
    ) -> Result<(), ApiError>;
}

/// The caller's private chats, last used first, and what to do if there is no agent.
#[server(name = ListChats, prefix = "/api/v1", endpoint = "chats/list", input = Json)]
pub async fn list() -> Result<ChatList, CallError> {
    let (chats, caller) = context::<dyn ChatService>();
    Ok(chats.list(&caller).await)
}

/// Deletes one of the caller's private chats. A channel's chat cannot be deleted.
#[server(prefix = "/api/v1", endpoint = "chats/delete", input = Json)]
pub async fn delete(chat_id: ChatId) -> Result<Done, CallError> {
    let (chats, caller) = context::<dyn ChatService>();
    chats.delete(&caller, &chat_id).await?;
    Ok(Done {})
}

/// The rows and turn of a private chat, for its owner, or of a channel's, for its members.
#[server(name = ReadTimeline, prefix = "/api/v1", endpoint = "chats/timeline", input = Json)]
pub async fn timeline(chat_id: ChatId) -> Result<Timeline, CallError> {
    let (chats, caller) = context::<dyn ChatService>();
    Ok(chats.timeline(&caller, &chat_id).await?)
}

/// Returns once the message is stored in a private chat. It queues if a turn is under way.
#[server(name = SendToChat, prefix = "/api/v1", endpoint = "chats/send", input = Json)]
pub async fn send(
    chat_id: ChatId,
    text: String,
    about: Option<protocol::CommandRef>,
    image_ids: Option<Vec<ImageId>>,
    request_id: Option<String>,
) -> Result<Accepted, CallError> {
    let (chats, caller) = context::<dyn ChatService>();
    Ok(chats
        .send(
            &caller,
            &chat_id,
            &text,
            about,
            image_ids.unwrap_or_default(),
            request_id.as_deref(),
        )
        .await?)
}

/// Takes back a row that is still queued. For its sender, or whoever manages the channel.
#[server(prefix = "/api/v1", endpoint = "chats/unqueue", input = Json)]
pub async fn unqueue(chat_id: ChatId, row_id: RowId) -> Result<Done, CallError> {
    let (chats, caller) = context::<dyn ChatService>();
    chats.unqueue(&caller, &chat_id, &row_id).await?;
    Ok(Done {})
}

/// Ends the turn, and the queue goes on. For its sender, or whoever manages the channel.
#[server(prefix = "/api/v1", endpoint = "chats/stop", input = Json)]
pub async fn stop(chat_id: ChatId) -> Result<Done, CallError> {
    let (chats, caller) = context::<dyn ChatService>();
    chats.stop(&caller, &chat_id).await?;
    Ok(Done {})
}

/// Sends an error row's message again, for its sender only. With no row, sends what is waiting.
#[server(prefix = "/api/v1", endpoint = "chats/retry", input = Json)]
pub async fn retry(chat_id: ChatId, row_id: Option<RowId>) -> Result<Done, CallError> {
    let (chats, caller) = context::<dyn ChatService>();
    chats.retry(&caller, &chat_id, row_id.as_ref()).await?;
    Ok(Done {})
}

/// Answers a permission request that is still open. Only the turn's sender may.
#[server(prefix = "/api/v1", endpoint = "chats/answer", input = Json)]
pub async fn answer(chat_id: ChatId, row_id: RowId, option_id: String) -> Result<Done, CallError> {
    let (chats, caller) = context::<dyn ChatService>();
    chats.answer(&caller, &chat_id, &row_id, &option_id).await?;
    Ok(Done {})
}

/// Answers a question with the values of each field, or without any declines it. Likewise.
#[server(prefix = "/api/v1", endpoint = "chats/fill", input = Json)]
pub async fn fill(
    chat_id: ChatId,
    row_id: RowId,
    answers: Option<Vec<Vec<String>>>,
) -> Result<Done, CallError> {
    let (chats, caller) = context::<dyn ChatService>();
    chats.fill(&caller, &chat_id, row_id, answers).await?;
    Ok(Done {})
}

/// Starts a `!` command in a private chat, one at a time. The agent gets the result.
#[server(prefix = "/api/v1", endpoint = "chats/run_shell", input = Json)]
pub async fn run_shell(
    chat_id: ChatId,
    command: String,
    request_id: Option<String>,
) -> Result<Accepted, CallError> {
    let (chats, caller) = context::<dyn ChatService>();
    Ok(chats
        .run_shell(&caller, &chat_id, &command, request_id.as_deref())
        .await?)
}

/// Stops a `!` command. Does nothing if that one has already ended.
#[server(prefix = "/api/v1", endpoint = "chats/cancel_shell", input = Json)]
pub async fn cancel_shell(chat_id: ChatId, row_id: RowId) -> Result<Done, CallError> {
    let (chats, caller) = context::<dyn ChatService>();
    chats.cancel_shell(&caller, &chat_id, &row_id).await?;
    Ok(Done {})
}

/// Posts a channel's message, and starts a turn if it calls on Alshival. A `quiet` one calls nobody.
#[server(prefix = "/api/v1", endpoint = "messages/send", input = Json)]
pub async fn send_to_channel(
    channel_id: ChannelId,
    text: String,
    quiet: Option<bool>,
    request_id: Option<String>,
) -> Result<ChannelMessage, CallError> {
    let (chats, caller) = context::<dyn ChatService>();
    Ok(chats
        .send_to_channel(
            &caller,
            channel_id,
            &text,
            quiet.unwrap_or(false),
            request_id.as_deref(),
        )
        .await?)
}

/// Pauses or resumes agents in a terminal. A pause also blanks it in messages not yet delivered.
#[server(prefix = "/api/v1", endpoint = "terminals/set_agent_mode", input = Json)]
pub async fn set_agent_mode(
    terminal_id: TerminalId,
    mode: AgentMode,
    expires_at: Option<i64>,
) -> Result<Done, CallError> {
    let (chats, caller) = context::<dyn ChatService>();
    chats
        .set_agent_mode(&caller, &terminal_id, mode, expires_at)
        .await?;
    Ok(Done {})
}
