//! `agent/*`, which agents call with a token, and what people call to let them.

use leptos::prelude::*;
use leptos::server_fn::codec::Json;
use protocol::agent::{
    self, Context, InputSent, Launch, NewToken, ReachableTerminals, Read, ScreenRead, Tokens,
    Waited,
};
use protocol::{ChannelId, Done, LaunchId, TerminalInfo, TokenId};

use crate::CallError;
#[cfg(feature = "ssr")]
use {
    crate::{Caller, context},
    protocol::ApiError,
    std::sync::Arc,
};

/// The tools, for the token that a request carried. MCP serves the same ones.
#[cfg(feature = "ssr")]
#[async_trait::async_trait]
pub trait AgentTools: Send + Sync {
    async fn list_terminals(
        &self,
        arguments: agent::NoArguments,
    ) -> Result<ReachableTerminals, ApiError>;
    async fn read_terminal(&self, arguments: agent::ReadTerminal) -> Result<Read, ApiError>;
    async fn read_screen(&self, arguments: agent::ReadScreen) -> Result<ScreenRead, ApiError>;
    async fn send_terminal_input(&self, arguments: agent::SendInput)
    -> Result<InputSent, ApiError>;
    async fn wait_terminal(&self, arguments: agent::WaitTerminal) -> Result<Waited, ApiError>;
    async fn open_terminal(&self, arguments: agent::OpenTerminal) -> Result<Launch, ApiError>;
}

/// The arguments of [`create_token`].
#[cfg(feature = "ssr")]
pub struct TokenRequest {
    /// Confines the token to this channel's terminals.
    pub channel_id: Option<ChannelId>,
    pub name: Option<String>,
    /// How many seconds the token lasts.
    pub ttl_s: Option<i64>,
    pub request_id: Option<String>,
}

/// What the server does for the functions here that people call.
#[cfg(feature = "ssr")]
#[async_trait::async_trait]
pub trait ToolService: Send + Sync {
    async fn create_token(
        &self,
        caller: &Caller,
        request: TokenRequest,
    ) -> Result<NewToken, ApiError>;
    fn list_tokens(&self, caller: &Caller) -> Tokens;
    async fn revoke_token(&self, caller: &Caller, token_id: TokenId) -> Result<(), ApiError>;
    async fn chat_context(
        &self,
        caller: &Caller,
        channel_id: Option<ChannelId>,
    ) -> Result<Context, ApiError>;
    async fn claim_launch(
        &self,
        caller: &Caller,
        launch_id: LaunchId,
    ) -> Result<TerminalInfo, ApiError>;
}

/// Every terminal that the token reaches, paused ones included.
#[server(prefix = "/api/v1", endpoint = "agent/list_terminals", input = Json)]
pub async fn list_terminals() -> Result<ReachableTerminals, CallError> {
    Ok(expect_context::<Arc<dyn AgentTools>>()
        .list_terminals(agent::NoArguments {})
        .await?)
}

/// Rendered output after a sequence, or else the latest. There is none during a pause.
#[server(prefix = "/api/v1", endpoint = "agent/read_terminal", input = Json)]
pub async fn read_terminal(
    #[server(flatten)] arguments: agent::ReadTerminal,
) -> Result<Read, CallError> {
    Ok(expect_context::<Arc<dyn AgentTools>>()
        .read_terminal(arguments)
        .await?)
}

/// The screen's rows and cursor, without styles. There are no rows during a pause.
#[server(prefix = "/api/v1", endpoint = "agent/read_screen", input = Json)]
pub async fn read_screen(
    #[server(flatten)] arguments: agent::ReadScreen,
) -> Result<ScreenRead, CallError> {
    Ok(expect_context::<Arc<dyn AgentTools>>()
        .read_screen(arguments)
        .await?)
}

/// Types text, then keys. Refused in a pause, at a password prompt, or on a person's open line.
#[server(prefix = "/api/v1", endpoint = "agent/send_terminal_input", input = Json)]
pub async fn send_terminal_input(
    #[server(flatten)] arguments: agent::SendInput,
) -> Result<InputSent, CallError> {
    Ok(expect_context::<Arc<dyn AgentTools>>()
        .send_terminal_input(arguments)
        .await?)
}

/// Waits for a command's end, a match, an exit, a password prompt, a pause or the timeout.
#[server(prefix = "/api/v1", endpoint = "agent/wait_terminal", input = Json)]
pub async fn wait_terminal(
    #[server(flatten)] arguments: agent::WaitTerminal,
) -> Result<Waited, CallError> {
    Ok(expect_context::<Arc<dyn AgentTools>>()
        .wait_terminal(arguments)
        .await?)
}

/// Asks the person's desktop for a new terminal. Fails if none is connected.
#[server(prefix = "/api/v1", endpoint = "agent/open_terminal", input = Json)]
pub async fn open_terminal(
    #[server(flatten)] arguments: agent::OpenTerminal,
) -> Result<Launch, CallError> {
    Ok(expect_context::<Arc<dyn AgentTools>>()
        .open_terminal(arguments)
        .await?)
}

/// Makes a token that acts as the caller, for an hour unless `ttl_s` is given, a year at most.
#[server(prefix = "/api/v1", endpoint = "tokens/create", input = Json)]
pub async fn create_token(
    channel_id: Option<ChannelId>,
    name: Option<String>,
    ttl_s: Option<i64>,
    request_id: Option<String>,
) -> Result<NewToken, CallError> {
    let (agents, caller) = context::<dyn ToolService>();
    Ok(agents
        .create_token(
            &caller,
            TokenRequest {
                channel_id,
                name,
                ttl_s,
                request_id,
            },
        )
        .await?)
}

/// The caller's own agent tokens, without their secrets.
#[server(prefix = "/api/v1", endpoint = "tokens/list", input = Json)]
pub async fn list_tokens() -> Result<Tokens, CallError> {
    let (agents, caller) = context::<dyn ToolService>();
    Ok(agents.list_tokens(&caller))
}

/// Ends one of the caller's own tokens. Anyone else's is not found.
#[server(prefix = "/api/v1", endpoint = "tokens/revoke", input = Json)]
pub async fn revoke_token(token_id: TokenId) -> Result<Done, CallError> {
    let (agents, caller) = context::<dyn ToolService>();
    agents.revoke_token(&caller, token_id).await?;
    Ok(Done {})
}

/// Snapshots of the three terminals that the caller used last, of one channel if it is given.
#[server(prefix = "/api/v1", endpoint = "chats/context", input = Json)]
pub async fn chat_context(channel_id: Option<ChannelId>) -> Result<Context, CallError> {
    let (agents, caller) = context::<dyn ToolService>();
    Ok(agents.chat_context(&caller, channel_id).await?)
}

/// Takes the terminal that an agent asked to open. Only the first desktop to ask gets it.
#[server(prefix = "/api/v1", endpoint = "launches/claim", input = Json)]
pub async fn claim_launch(launch_id: LaunchId) -> Result<TerminalInfo, CallError> {
    let (agents, caller) = context::<dyn ToolService>();
    Ok(agents.claim_launch(&caller, launch_id).await?)
}
