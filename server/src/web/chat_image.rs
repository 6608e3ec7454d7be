//! The route of a chat's images. Its body is the image, so it is not a server function.

use std::sync::Arc;

use axum::Json;
use axum::body::{Body, to_bytes};
use axum::extract::rejection::QueryRejection;
use axum::extract::{Query, State};
use axum::http::{HeaderMap, header};
use axum::response::{IntoResponse, Response};
use protocol::chat::PostedImage;
use protocol::{ChatId, ErrorCode, ImageId};
use serde::Deserialize;

use super::{App, AsPerson, Refusal, guard, identity};
use crate::alshival::IMAGE_BYTES;

#[derive(Deserialize)]
pub struct Place {
    chat_id: ChatId,
    #[serde(default)]
    image_id: ImageId,
}

pub async fn receive(
    State(app): State<Arc<App>>,
    AsPerson(caller): AsPerson,
    query: Result<Query<Place>, QueryRejection>,
    body: Body,
) -> Result<Json<PostedImage>, Refusal> {
    let Query(place) = query.map_err(|problem| ErrorCode::BadInput.with(problem.body_text()))?;
    let bytes = to_bytes(body, IMAGE_BYTES).await.map_err(|_| {
        ErrorCode::TooLarge.with("The image has more than 3.5 MiB, or was cut short.")
    })?;
    let image_id = app
        .chats
        .post_image(&caller, place.chat_id, bytes.into())
        .await?;
    Ok(Json(PostedImage { image_id }))
}

pub async fn send(
    State(app): State<Arc<App>>,
    query: Result<Query<Place>, QueryRejection>,
    request: HeaderMap,
) -> Result<Response, Refusal> {
    if guard::is_embedded_elsewhere(&request) {
        return Err(ErrorCode::WrongOrigin
            .with("Another site's page cannot load a chat's images.")
            .into());
    }
    let caller = identity::identify(&app, &request).await?;
    let Query(place) = query.map_err(|problem| ErrorCode::BadInput.with(problem.body_text()))?;
    let image = app
        .chats
        .image(&caller, place.chat_id, place.image_id)
        .await?;
    let headers = [
        (header::CONTENT_TYPE, image.media_type),
        (header::CONTENT_SECURITY_POLICY, "sandbox".into()),
    ];
    Ok((headers, image.bytes).into_response())
}
