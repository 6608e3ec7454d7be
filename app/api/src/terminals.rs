//! `terminals/*`, and what an administrator may do about a person's terminals.

#![allow(
    clippy::too_many_arguments,
    reason = "they are the fields of a request"
)]

use leptos::prelude::*;
use leptos::server_fn::codec::Json;
use protocol::{
    AgentMode, ChannelId, Done, EndedTerminals, Inspection, MachineId, MatchCount, Scope,
    TerminalCounts, TerminalId, TerminalInfo, TerminalList, TerminalText, Ticket, UserId,
};

use crate::CallError;
#[cfg(feature = "ssr")]
use {
    crate::{Caller, context},
    protocol::ApiError,
};

/// The arguments of [`create`].
#[cfg(feature = "ssr")]
pub struct NewTerminal {
    pub scope: Scope,
    pub title: Option<String>,
    pub channel_id: Option<ChannelId>,
    pub cols: Option<i64>,
    pub rows: Option<i64>,
    /// One of the caller's. Without it, that of `cwd_of` if it is theirs, or else the server.
    pub machine_id: Option<MachineId>,
    /// Start in this folder, or if it is gone in the workspace.
    pub cwd: Option<String>,
    /// Start in this terminal's folder.
    pub cwd_of: Option<TerminalId>,
    /// A terminal lost in a restart. Every browser that names it gets the same new one.
    pub replaces: Option<TerminalId>,
    /// Run in place of an interactive shell.
    pub command: Option<String>,
    pub agent_mode: Option<AgentMode>,
    pub request_id: Option<String>,
}

/// What the server does for this module's functions.
#[cfg(feature = "ssr")]
#[async_trait::async_trait]
pub trait TerminalService: Send + Sync {
    fn list(&self, caller: &Caller) -> TerminalList;
    async fn create(&self, caller: &Caller, new: NewTerminal) -> Result<TerminalInfo, ApiError>;
    fn ticket(&self, caller: &Caller, id: &TerminalId) -> Result<Ticket, ApiError>;
    fn focus(&self, caller: &Caller, id: &TerminalId, is_unattended: bool) -> Result<(), ApiError>;
    async fn inspect(&self, caller: &Caller, id: &TerminalId) -> Result<Inspection, ApiError>;
    async fn text(&self, caller: &Caller, id: &TerminalId) -> Result<TerminalText, ApiError>;
    async fn command(
        &self,
        caller: &Caller,
        id: &TerminalId,
        number: u32,
        with_output: bool,
    ) -> Result<protocol::MarkedCommand, ApiError>;
    async fn copied(
        &self,
        caller: &Caller,
        id: &TerminalId,
        number: u64,
    ) -> Result<TerminalText, ApiError>;
    async fn count_matches(
        &self,
        caller: &Caller,
        id: &TerminalId,
        query: &str,
    ) -> Result<MatchCount, ApiError>;
    async fn rename(&self, caller: &Caller, id: &TerminalId, title: &str) -> Result<(), ApiError>;
    async fn end(&self, caller: &Caller, id: &TerminalId) -> Result<(), ApiError>;
    fn counts(&self, caller: &Caller) -> Result<TerminalCounts, ApiError>;
    async fn end_all_of(
        &self,
        caller: &Caller,
        user_id: &UserId,
    ) -> Result<EndedTerminals, ApiError>;
}

/// The terminals that the caller may join, oldest first.
#[server(prefix = "/api/v1", endpoint = "terminals/list", input = Json)]
pub async fn list() -> Result<TerminalList, CallError> {
    let (terminals, caller) = context::<dyn TerminalService>();
    Ok(terminals.list(&caller))
}

/// Starts a shell, or `command` in one, at 80 by 24 unless given. Repeat it by `request_id`.
#[server(prefix = "/api/v1", endpoint = "terminals/create", input = Json)]
pub async fn create(
    scope: Scope,
    title: Option<String>,
    channel_id: Option<ChannelId>,
    cols: Option<i64>,
    rows: Option<i64>,
    machine_id: Option<MachineId>,
    cwd: Option<String>,
    cwd_of: Option<TerminalId>,
    replaces: Option<TerminalId>,
    command: Option<String>,
    agent_mode: Option<AgentMode>,
    request_id: Option<String>,
) -> Result<TerminalInfo, CallError> {
    let (terminals, caller) = context::<dyn TerminalService>();
    let new = NewTerminal {
        scope,
        title,
        channel_id,
        cols,
        rows,
        machine_id,
        cwd,
        cwd_of,
        replaces,
        command,
        agent_mode,
        request_id,
    };
    Ok(terminals.create(&caller, new).await?)
}

/// What is running in a terminal and what it waits for. For anyone who may join it.
#[server(prefix = "/api/v1", endpoint = "terminals/inspect", input = Json)]
pub async fn inspect(terminal_id: TerminalId) -> Result<Inspection, CallError> {
    let (terminals, caller) = context::<dyn TerminalService>();
    Ok(terminals.inspect(&caller, &terminal_id).await?)
}

/// The scrollback and the main screen, with wrapped rows joined. For anyone who may join.
#[server(prefix = "/api/v1", endpoint = "terminals/text", input = Json)]
pub async fn text(terminal_id: TerminalId) -> Result<TerminalText, CallError> {
    let (terminals, caller) = context::<dyn TerminalService>();
    Ok(terminals.text(&caller, &terminal_id).await?)
}

/// A command, by its number among the terminal's marks. Its output comes too, unless that is declined.
#[server(prefix = "/api/v1", endpoint = "terminals/command", input = Json)]
pub async fn command(
    terminal_id: TerminalId,
    number: u32,
    with_output: Option<bool>,
) -> Result<protocol::MarkedCommand, CallError> {
    let (terminals, caller) = context::<dyn TerminalService>();
    Ok(terminals
        .command(&caller, &terminal_id, number, with_output.unwrap_or(true))
        .await?)
}

/// The whole text of a `copy_offer`, until the program makes another.
#[server(prefix = "/api/v1", endpoint = "terminals/copied", input = Json)]
pub async fn copied(terminal_id: TerminalId, number: u64) -> Result<TerminalText, CallError> {
    let (terminals, caller) = context::<dyn TerminalService>();
    Ok(terminals.copied(&caller, &terminal_id, number).await?)
}

/// How often [`text()`] holds the query, ignoring case. An empty query is refused.
#[server(prefix = "/api/v1", endpoint = "terminals/count_matches", input = Json)]
pub async fn count_matches(
    terminal_id: TerminalId,
    query: String,
) -> Result<MatchCount, CallError> {
    let (terminals, caller) = context::<dyn TerminalService>();
    Ok(terminals
        .count_matches(&caller, &terminal_id, &query)
        .await?)
}

/// Lets the caller open this terminal's socket once, within 30 seconds.
#[server(name = IssueTicket, prefix = "/api/v1", endpoint = "terminals/ticket", input = Json)]
pub async fn ticket(terminal_id: TerminalId) -> Result<Ticket, CallError> {
    let (terminals, caller) = context::<dyn TerminalService>();
    Ok(terminals.ticket(&caller, &terminal_id)?)
}

/// Makes it the caller's last used terminal, on all of their devices. Unless it is `unattended`, as
/// when a page does it by itself, the terminal no longer needs them.
#[server(prefix = "/api/v1", endpoint = "terminals/focus", input = Json)]
pub async fn focus(terminal_id: TerminalId, unattended: Option<bool>) -> Result<Done, CallError> {
    let (terminals, caller) = context::<dyn TerminalService>();
    terminals.focus(&caller, &terminal_id, unattended == Some(true))?;
    Ok(Done {})
}

/// Sets a title of up to 80 characters. For those who may manage the terminal.
#[server(prefix = "/api/v1", endpoint = "terminals/rename", input = Json)]
pub async fn rename(terminal_id: TerminalId, title: String) -> Result<Done, CallError> {
    let (terminals, caller) = context::<dyn TerminalService>();
    terminals.rename(&caller, &terminal_id, &title).await?;
    Ok(Done {})
}

/// Returns once its processes are gone. For its managers. A Team Terminal stays listed a while.
#[server(prefix = "/api/v1", endpoint = "terminals/end", input = Json)]
pub async fn end(terminal_id: TerminalId) -> Result<Done, CallError> {
    let (terminals, caller) = context::<dyn TerminalService>();
    terminals.end(&caller, &terminal_id).await?;
    Ok(Done {})
}

/// How many running terminals each person has made. Administrators only.
#[server(prefix = "/api/v1", endpoint = "users/terminal_counts", input = Json)]
pub async fn counts() -> Result<TerminalCounts, CallError> {
    let (terminals, caller) = context::<dyn TerminalService>();
    Ok(terminals.counts(&caller)?)
}

/// Ends every terminal that a disabled person made. Administrators only.
#[server(prefix = "/api/v1", endpoint = "users/end_terminals", input = Json)]
pub async fn end_all_of(user_id: UserId) -> Result<EndedTerminals, CallError> {
    let (terminals, caller) = context::<dyn TerminalService>();
    Ok(terminals.end_all_of(&caller, &user_id).await?)
}
