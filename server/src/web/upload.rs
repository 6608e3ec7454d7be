//! The upload route. Its body is the file, so it is not a server function.

use std::sync::Arc;

use axum::Json;
use axum::body::Body;
use axum::extract::rejection::QueryRejection;
use axum::extract::{Query, State};
use axum::http::{HeaderMap, header};
use futures::TryStreamExt;
use protocol::limits::UPLOAD_BYTES;
use protocol::{ErrorCode, TerminalId, Uploaded, upload_too_large};
use serde::Deserialize;

use super::{App, AsPerson, Refusal};
use crate::access::{Ownership, Right};

#[derive(Deserialize)]
pub struct Upload {
    name: String,
    /// Its machine gets the file. Without it, the server's own does.
    terminal_id: Option<TerminalId>,
    /// With a terminal, where the file goes in place of `uploads/`.
    folder: Option<String>,
}

pub async fn receive(
    State(app): State<Arc<App>>,
    AsPerson(caller): AsPerson,
    query: Result<Query<Upload>, QueryRejection>,
    headers: HeaderMap,
    body: Body,
) -> Result<Json<Uploaded>, Refusal> {
    let Query(upload) = query.map_err(|problem| ErrorCode::BadInput.with(problem.body_text()))?;
    let declared = headers
        .get(header::CONTENT_LENGTH)
        .and_then(|length| length.to_str().ok()?.parse::<u64>().ok());
    if declared.is_some_and(|length| length > UPLOAD_BYTES as u64) {
        return Err(upload_too_large().into());
    }
    let mut folder = None;
    let client = match upload.terminal_id {
        Some(id) => {
            let terminal = app.terminals.find(&caller, &id, Right::Join)?.terminal()?;
            if let Some(path) = &upload.folder {
                folder = Some(crate::files::find_folder(&terminal, path).await?);
            }
            terminal.client
        }
        None if upload.folder.is_some() => {
            return Err(ErrorCode::BadInput
                .with("A folder needs a terminal_id.")
                .into());
        }
        None => {
            let doors = &app.machines.local;
            doors
                .wait(&doors.tenant_of(&Ownership::private(caller.user_id)))
                .await?
                .client
        }
    };
    let body = body
        .into_data_stream()
        .map_err(|_| ErrorCode::BadInput.with("The upload was cut short."));
    let blame = |error| match app.shutdown.is_cancelled() {
        true => ErrorCode::OutsideFailure.with("The server stopped or restarted meanwhile."),
        false => error,
    };
    Ok(Json(Uploaded {
        path: client
            .upload(upload.name, folder, body)
            .await
            .map_err(blame)?,
    }))
}
