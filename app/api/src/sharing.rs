//! Sharing a private terminal, guests' links, and suggested commands.

use leptos::prelude::*;
use leptos::server_fn::codec::Json;
use protocol::{ChannelId, Done, GuestId, GuestLink, SuggestionId, TerminalId, TerminalInfo};

use crate::CallError;
#[cfg(feature = "ssr")]
use {
    crate::{Caller, context},
    protocol::{ApiError, Sharing},
};

/// What the server does for this module's functions.
#[cfg(feature = "ssr")]
#[async_trait::async_trait]
pub trait SharingService: Send + Sync {
    async fn share(
        &self,
        caller: &Caller,
        id: &TerminalId,
        channel_id: Option<ChannelId>,
        sharing: Sharing,
        only_if_shared: bool,
    ) -> Result<TerminalInfo, ApiError>;
    async fn unshare(&self, caller: &Caller, id: &TerminalId) -> Result<TerminalInfo, ApiError>;
    async fn invite_guest(
        &self,
        caller: &Caller,
        id: &TerminalId,
        ttl_s: Option<i64>,
        request_id: Option<&str>,
    ) -> Result<GuestLink, ApiError>;
    async fn revoke_guest(&self, caller: &Caller, guest_id: GuestId) -> Result<(), ApiError>;
    fn dismiss_suggestion(
        &self,
        caller: &Caller,
        id: &TerminalId,
        suggestion_id: &SuggestionId,
    ) -> Result<(), ApiError>;
}

/// Makes the caller's private terminal a Team Terminal of a channel, or of the workspace. On one that
/// is shared already, it changes the terms. Unless they are given, others only watch what comes next.
#[server(prefix = "/api/v1", endpoint = "terminals/share", input = Json)]
pub async fn share(
    terminal_id: TerminalId,
    channel_id: Option<ChannelId>,
    may_type: Option<bool>,
    includes_scrollback: Option<bool>,
    only_if_shared: Option<bool>,
) -> Result<TerminalInfo, CallError> {
    let (sharing, caller) = context::<dyn SharingService>();
    let terms = Sharing {
        may_type: may_type.unwrap_or(false),
        includes_scrollback: includes_scrollback.unwrap_or(false),
    };
    Ok(sharing
        .share(
            &caller,
            &terminal_id,
            channel_id,
            terms,
            only_if_shared.unwrap_or(false),
        )
        .await?)
}

/// Makes it private again. Guests' links stay.
#[server(prefix = "/api/v1", endpoint = "terminals/unshare", input = Json)]
pub async fn unshare(terminal_id: TerminalId) -> Result<TerminalInfo, CallError> {
    let (sharing, caller) = context::<dyn SharingService>();
    Ok(sharing.unshare(&caller, &terminal_id).await?)
}

/// A link by which anyone can watch the terminal's screen, for an hour unless `ttl_s` is given.
#[server(prefix = "/api/v1", endpoint = "guests/invite", input = Json)]
pub async fn invite_guest(
    terminal_id: TerminalId,
    ttl_s: Option<i64>,
    request_id: Option<String>,
) -> Result<GuestLink, CallError> {
    let (sharing, caller) = context::<dyn SharingService>();
    Ok(sharing
        .invite_guest(&caller, &terminal_id, ttl_s, request_id.as_deref())
        .await?)
}

/// Whoever is watching by the link is cut off.
#[server(prefix = "/api/v1", endpoint = "guests/revoke", input = Json)]
pub async fn revoke_guest(guest_id: GuestId) -> Result<Done, CallError> {
    let (sharing, caller) = context::<dyn SharingService>();
    sharing.revoke_guest(&caller, guest_id).await?;
    Ok(Done {})
}

/// Takes its card away, for everyone who sees it.
#[server(prefix = "/api/v1", endpoint = "terminals/dismiss_suggestion", input = Json)]
pub async fn dismiss_suggestion(
    terminal_id: TerminalId,
    suggestion_id: SuggestionId,
) -> Result<Done, CallError> {
    let (sharing, caller) = context::<dyn SharingService>();
    sharing.dismiss_suggestion(&caller, &terminal_id, &suggestion_id)?;
    Ok(Done {})
}
