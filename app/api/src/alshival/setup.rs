//! `chats/*`: where a chat's agent runs, which it is, its options and its sign-in.

use leptos::prelude::*;
use leptos::server_fn::codec::Json;
use protocol::chat::{Agents, ChatInfo, Paths, SigningIn};
use protocol::{ChatId, Done, MachineId, RowId, TerminalId};

use crate::CallError;
#[cfg(feature = "ssr")]
use {
    crate::{Caller, context},
    protocol::ApiError,
    protocol::chat::Setting,
};

/// What the server does for this module's functions.
#[cfg(feature = "ssr")]
#[async_trait::async_trait]
pub trait SetupService: Send + Sync {
    async fn create(
        &self,
        caller: &Caller,
        setting: Setting,
        cwd_of: Option<TerminalId>,
        request_id: Option<&str>,
    ) -> Result<ChatInfo, ApiError>;
    async fn configure(
        &self,
        caller: &Caller,
        id: &ChatId,
        setting: Setting,
    ) -> Result<ChatInfo, ApiError>;
    async fn agents(
        &self,
        caller: &Caller,
        machine_id: Option<&MachineId>,
    ) -> Result<Agents, ApiError>;
    async fn start_agent(&self, caller: &Caller, id: &ChatId) -> Result<(), ApiError>;
    async fn set_option(
        &self,
        caller: &Caller,
        id: &ChatId,
        option_id: String,
        value: String,
    ) -> Result<(), ApiError>;
    async fn sign_in(
        &self,
        caller: &Caller,
        id: &ChatId,
        row_id: RowId,
        method_id: &str,
    ) -> Result<SigningIn, ApiError>;
    async fn search_files(
        &self,
        caller: &Caller,
        id: &ChatId,
        query: String,
    ) -> Result<Paths, ApiError>;
}

/// Starts an empty private chat. A person can have 500. `cwd_of` lends a terminal's machine and folder.
#[server(name = CreateChat, prefix = "/api/v1", endpoint = "chats/create", input = Json)]
pub async fn create(
    cwd: Option<String>,
    machine_id: Option<MachineId>,
    agent: Option<String>,
    cwd_of: Option<TerminalId>,
    request_id: Option<String>,
) -> Result<ChatInfo, CallError> {
    let (chats, caller) = context::<dyn SetupService>();
    let setting = Setting {
        cwd,
        machine_id,
        agent,
    };
    Ok(chats
        .create(&caller, setting, cwd_of, request_id.as_deref())
        .await?)
}

/// Gives a private chat another folder, machine or agent, between turns. Its agent starts afresh.
#[server(prefix = "/api/v1", endpoint = "chats/configure", input = Json)]
pub async fn configure(
    chat_id: ChatId,
    cwd: Option<String>,
    machine_id: Option<MachineId>,
    agent: Option<String>,
) -> Result<ChatInfo, CallError> {
    let (chats, caller) = context::<dyn SetupService>();
    let setting = Setting {
        cwd,
        machine_id,
        agent,
    };
    Ok(chats.configure(&caller, &chat_id, setting).await?)
}

/// The agents that the caller's chats can use on a machine, or without one on the server's own.
#[server(name = ListAgents, prefix = "/api/v1", endpoint = "chats/agents", input = Json)]
pub async fn agents(machine_id: Option<MachineId>) -> Result<Agents, CallError> {
    let (chats, caller) = context::<dyn SetupService>();
    Ok(chats.agents(&caller, machine_id.as_ref()).await?)
}

/// Starts a private chat's agent afresh with no message, so that it says what it offers.
#[server(prefix = "/api/v1", endpoint = "chats/start_agent", input = Json)]
pub async fn start_agent(chat_id: ChatId) -> Result<Done, CallError> {
    let (chats, caller) = context::<dyn SetupService>();
    chats.start_agent(&caller, &chat_id).await?;
    Ok(Done {})
}

/// Sets the model, the mode or another option of a private chat's agent.
#[server(prefix = "/api/v1", endpoint = "chats/set_option", input = Json)]
pub async fn set_option(
    chat_id: ChatId,
    option_id: String,
    value: String,
) -> Result<Done, CallError> {
    let (chats, caller) = context::<dyn SetupService>();
    chats
        .set_option(&caller, &chat_id, option_id, value)
        .await?;
    Ok(Done {})
}

/// Begins one of the sign-ins that an error row offers. Once it succeeds, the row is retried.
#[server(name = SignInAgent, prefix = "/api/v1", endpoint = "chats/sign_in", input = Json)]
pub async fn sign_in(
    chat_id: ChatId,
    row_id: RowId,
    method_id: String,
) -> Result<SigningIn, CallError> {
    let (chats, caller) = context::<dyn SetupService>();
    Ok(chats.sign_in(&caller, &chat_id, row_id, &method_id).await?)
}

/// The files under a private chat's folder that best fit what was typed after an `@`.
#[server(prefix = "/api/v1", endpoint = "chats/search_files", input = Json)]
pub async fn search_files(chat_id: ChatId, query: String) -> Result<Paths, CallError> {
    let (chats, caller) = context::<dyn SetupService>();
    Ok(chats.search_files(&caller, &chat_id, query).await?)
}
