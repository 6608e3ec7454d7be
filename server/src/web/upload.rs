//! The upload route. Its body is the file, so it is not a server function.

use std::sync::Arc;

use axum::Json;
use axum::body::{Body, HttpBody};
use axum::extract::rejection::QueryRejection;
use axum::extract::{Query, State};
use protocol::limits::UPLOAD_BYTES;
use protocol::{ErrorCode, Uploaded};
use serde::Deserialize;

use super::{App, Person, Refusal};
use crate::uploads;

#[derive(Deserialize)]
pub struct Upload {
    name: String,
}

pub async fn receive(
    State(app): State<Arc<App>>,
    Person(_): Person,
    query: Result<Query<Upload>, QueryRejection>,
    body: Body,
) -> Result<Json<Uploaded>, Refusal> {
    let Query(upload) = query.map_err(|problem| ErrorCode::BadInput.with(problem.body_text()))?;
    if body.size_hint().lower() > UPLOAD_BYTES as u64 {
        return Err(uploads::too_large().into());
    }
    let path = uploads::store(app.terminals.workspace_root(), &upload.name, body).await?;
    Ok(Json(Uploaded { path: path.to_string_lossy().into() }))
}
