//! The files and web apps of a terminal's machine, for those who may type in it.

use leptos::prelude::*;
use leptos::server_fn::codec::Json;
use protocol::{FileView, FoundFiles, Preview, TerminalId};

use crate::CallError;
#[cfg(feature = "ssr")]
use {
    crate::{Caller, context},
    protocol::ApiError,
};

/// What the server does for this module's functions about files.
#[cfg(feature = "ssr")]
#[async_trait::async_trait]
pub trait FileService: Send + Sync {
    async fn find(
        &self,
        caller: &Caller,
        id: &TerminalId,
        paths: Vec<String>,
        folders: Vec<String>,
    ) -> Result<FoundFiles, ApiError>;
    async fn view(
        &self,
        caller: &Caller,
        id: &TerminalId,
        path: String,
    ) -> Result<FileView, ApiError>;
}

/// And for web apps, at the address by which the caller came.
#[cfg(feature = "ssr")]
#[async_trait::async_trait]
pub trait PreviewService: Send + Sync {
    async fn open(
        &self,
        caller: &Caller,
        id: TerminalId,
        port: u16,
        path: &str,
    ) -> Result<Preview, ApiError>;
}

/// Which of some paths exist. A relative one is tried from each of `folders`, or else from the terminal's.
#[server(prefix = "/api/v1", endpoint = "files/find", input = Json)]
pub async fn find_files(
    terminal_id: TerminalId,
    paths: Vec<String>,
    folders: Option<Vec<String>>,
) -> Result<FoundFiles, CallError> {
    let (files, caller) = context::<dyn FileService>();
    Ok(files
        .find(&caller, &terminal_id, paths, folders.unwrap_or_default())
        .await?)
}

/// The first part of a file, or a folder's entries.
#[server(prefix = "/api/v1", endpoint = "files/view", input = Json)]
pub async fn view_file(terminal_id: TerminalId, path: String) -> Result<FileView, CallError> {
    let (files, caller) = context::<dyn FileService>();
    Ok(files.view(&caller, &terminal_id, path).await?)
}

/// An address on another origin, which works once and leaves a cookie there.
#[server(prefix = "/api/v1", endpoint = "previews/open", input = Json)]
pub async fn open_preview(
    terminal_id: TerminalId,
    port: u16,
    path: Option<String>,
) -> Result<Preview, CallError> {
    let (previews, caller) = context::<dyn PreviewService>();
    Ok(previews
        .open(&caller, terminal_id, port, path.as_deref().unwrap_or("/"))
        .await?)
}
