//! The upload route. Its body is the file, so it is not a server function.

use std::sync::Arc;

use axum::Json;
use axum::body::Body;
use axum::extract::rejection::QueryRejection;
use axum::extract::{Query, State};
use axum::http::{HeaderMap, header};
use protocol::limits::UPLOAD_BYTES;
use protocol::{ErrorCode, Uploaded};
use serde::Deserialize;

use super::{App, AsPerson, Refusal};
use crate::uploads;

#[derive(Deserialize)]
pub struct Upload {
    name: String,
}

pub async fn receive(
    State(app): State<Arc<App>>,
    AsPerson(_): AsPerson,
    query: Result<Query<Upload>, QueryRejection>,
    headers: HeaderMap,
    body: Body,
) -> Result<Json<Uploaded>, Refusal> {
    let Query(upload) = query.map_err(|problem| ErrorCode::BadInput.with(problem.body_text()))?;
    let declared = headers
        .get(header::CONTENT_LENGTH)
        .and_then(|length| length.to_str().ok()?.parse::<u64>().ok());
    if declared.is_some_and(|length| length > UPLOAD_BYTES as u64) {
        return Err(uploads::too_large().into());
    }
    let path = uploads::store(app.terminals.workspace_root(), &upload.name, body).await?;
    Ok(Json(Uploaded {
        path: path.to_string_lossy().into(),
    }))
}
