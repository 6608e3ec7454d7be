//! `terminals/*`.

#![allow(clippy::too_many_arguments, reason = "they are the fields of a request")]

use leptos::prelude::*;
use leptos::server_fn::codec::Json;
use protocol::{
    AgentMode, Done, GifPage, Inspection, MatchCount, Scope, TerminalInfo, TerminalList,
    TerminalText, Ticket,
};

use super::CallError;
#[cfg(feature = "ssr")]
use {
    super::{Caller, context},
    protocol::{ApiError, GridSize},
};

#[cfg(feature = "ssr")]
pub struct NewTerminal {
    pub scope: Scope,
    pub title: Option<String>,
    pub channel_id: Option<String>,
    pub size: GridSize,
    /// Start in this terminal's folder.
    pub cwd_of: Option<String>,
    /// A terminal lost in a restart. Every browser that names it gets the same new one.
    pub replaces: Option<String>,
    /// Run in place of an interactive shell.
    pub command: Option<String>,
    pub agent_mode: Option<AgentMode>,
    pub request_id: Option<String>,
}

#[cfg(feature = "ssr")]
#[async_trait::async_trait]
pub trait TerminalService: Send + Sync {
    fn list(&self, caller: &Caller) -> TerminalList;
    async fn create(&self, caller: &Caller, new: NewTerminal) -> Result<TerminalInfo, ApiError>;
    fn ticket(&self, caller: &Caller, id: &str) -> Result<Ticket, ApiError>;
    fn focus(&self, caller: &Caller, id: &str) -> Result<(), ApiError>;
    async fn inspect(&self, caller: &Caller, id: &str) -> Result<Inspection, ApiError>;
    async fn text(&self, caller: &Caller, id: &str) -> Result<TerminalText, ApiError>;
    async fn count_matches(
        &self,
        caller: &Caller,
        id: &str,
        query: &str,
    ) -> Result<MatchCount, ApiError>;
    async fn rename(&self, caller: &Caller, id: &str, title: &str) -> Result<(), ApiError>;
    async fn set_agent_mode(
        &self,
        caller: &Caller,
        id: &str,
        mode: AgentMode,
        expires_at: Option<i64>,
    ) -> Result<(), ApiError>;
    async fn end(&self, caller: &Caller, id: &str) -> Result<(), ApiError>;
    async fn search_gifs(
        &self,
        caller: &Caller,
        id: &str,
        query: &str,
        cursor: &str,
    ) -> Result<GifPage, ApiError>;
}

#[server(prefix = "/api/v1", endpoint = "terminals/list", input = Json)]
pub async fn list() -> Result<TerminalList, CallError> {
    let (terminals, caller) = context::<dyn TerminalService>();
    Ok(terminals.list(&caller))
}

#[server(prefix = "/api/v1", endpoint = "terminals/create", input = Json)]
pub async fn create(
    scope: Scope,
    title: Option<String>,
    channel_id: Option<String>,
    cols: Option<i64>,
    rows: Option<i64>,
    cwd_of: Option<String>,
    replaces: Option<String>,
    command: Option<String>,
    agent_mode: Option<AgentMode>,
    request_id: Option<String>,
) -> Result<TerminalInfo, CallError> {
    let (terminals, caller) = context::<dyn TerminalService>();
    let usual = GridSize::default();
    let size =
        GridSize::clamped(cols.unwrap_or(usual.cols().into()), rows.unwrap_or(usual.rows().into()));
    let new = NewTerminal {
        scope,
        title,
        channel_id,
        size,
        cwd_of,
        replaces,
        command,
        agent_mode,
        request_id,
    };
    Ok(terminals.create(&caller, new).await?)
}

#[server(prefix = "/api/v1", endpoint = "terminals/inspect", input = Json)]
pub async fn inspect(terminal_id: String) -> Result<Inspection, CallError> {
    let (terminals, caller) = context::<dyn TerminalService>();
    Ok(terminals.inspect(&caller, &terminal_id).await?)
}

#[server(prefix = "/api/v1", endpoint = "terminals/text", input = Json)]
pub async fn text(terminal_id: String) -> Result<TerminalText, CallError> {
    let (terminals, caller) = context::<dyn TerminalService>();
    Ok(terminals.text(&caller, &terminal_id).await?)
}

#[server(prefix = "/api/v1", endpoint = "terminals/count_matches", input = Json)]
pub async fn count_matches(terminal_id: String, query: String) -> Result<MatchCount, CallError> {
    let (terminals, caller) = context::<dyn TerminalService>();
    Ok(terminals.count_matches(&caller, &terminal_id, &query).await?)
}

#[server(name = IssueTicket, prefix = "/api/v1", endpoint = "terminals/ticket", input = Json)]
pub async fn ticket(terminal_id: String) -> Result<Ticket, CallError> {
    let (terminals, caller) = context::<dyn TerminalService>();
    Ok(terminals.ticket(&caller, &terminal_id)?)
}

#[server(prefix = "/api/v1", endpoint = "terminals/focus", input = Json)]
pub async fn focus(terminal_id: String) -> Result<Done, CallError> {
    let (terminals, caller) = context::<dyn TerminalService>();
    terminals.focus(&caller, &terminal_id)?;
    Ok(Done {})
}

#[server(prefix = "/api/v1", endpoint = "terminals/rename", input = Json)]
pub async fn rename(terminal_id: String, title: String) -> Result<Done, CallError> {
    let (terminals, caller) = context::<dyn TerminalService>();
    terminals.rename(&caller, &terminal_id, &title).await?;
    Ok(Done {})
}

#[server(prefix = "/api/v1", endpoint = "terminals/set_agent_mode", input = Json)]
pub async fn set_agent_mode(
    terminal_id: String,
    mode: AgentMode,
    expires_at: Option<i64>,
) -> Result<Done, CallError> {
    let (terminals, caller) = context::<dyn TerminalService>();
    let changed = terminals.set_agent_mode(&caller, &terminal_id, mode, expires_at).await;
    // A pause that failed on the disk is a pause all the same.
    let is_refused =
        changed.as_ref().is_err_and(|error| error.code != protocol::ErrorCode::Internal);
    if mode == AgentMode::StatusOnly && !is_refused {
        context::<dyn super::chats::ChatService>().0.withdraw_snapshots(&terminal_id).await;
    }
    changed?;
    Ok(Done {})
}

#[server(prefix = "/api/v1", endpoint = "terminals/end", input = Json)]
pub async fn end(terminal_id: String) -> Result<Done, CallError> {
    let (terminals, caller) = context::<dyn TerminalService>();
    terminals.end(&caller, &terminal_id).await?;
    Ok(Done {})
}

#[server(prefix = "/api/v1", endpoint = "gifs/search", input = Json)]
pub async fn search_gifs(
    terminal_id: String,
    query: Option<String>,
    cursor: Option<String>,
) -> Result<GifPage, CallError> {
    let (terminals, caller) = context::<dyn TerminalService>();
    let (query, cursor) = (query.unwrap_or_default(), cursor.unwrap_or_default());
    Ok(terminals.search_gifs(&caller, &terminal_id, &query, &cursor).await?)
}
