//! `gifs/*`. The rest of a room goes over its terminal's socket.

use leptos::prelude::*;
use leptos::server_fn::codec::Json;
use protocol::{GifPage, TerminalId};

use crate::CallError;
#[cfg(feature = "ssr")]
use {
    crate::{Caller, context},
    protocol::ApiError,
};

/// What the server does for this module's functions.
#[cfg(feature = "ssr")]
#[async_trait::async_trait]
pub trait RoomService: Send + Sync {
    async fn search_gifs(
        &self,
        caller: &Caller,
        id: &TerminalId,
        query: Option<String>,
        cursor: Option<String>,
    ) -> Result<GifPage, ApiError>;
}

/// Finds GIFs to react with in a Team Terminal. With no query, the featured ones.
#[server(prefix = "/api/v1", endpoint = "gifs/search", input = Json)]
pub async fn search_gifs(
    terminal_id: TerminalId,
    query: Option<String>,
    cursor: Option<String>,
) -> Result<GifPage, CallError> {
    let (rooms, caller) = context::<dyn RoomService>();
    Ok(rooms
        .search_gifs(&caller, &terminal_id, query, cursor)
        .await?)
}
