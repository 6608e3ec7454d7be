//! Runs Leptos server functions with the contract's checks and true statuses. On its own, Leptos
//! answers every error with 500 and redirects callers that accept HTML.

use std::sync::Arc;

use api::alshival::chats::ChatService;
use api::alshival::setup::SetupService;
use api::alshival::tools::{AgentTools, ToolService};
use api::channels::ChannelService;
use api::files::{FileService, PreviewService};
use api::machines::MachineService;
use api::messages::MessageService;
use api::people::PeopleService;
use api::push::PushService;
use api::rooms::RoomService;
use api::sharing::SharingService;
use api::terminals::TerminalService;
use axum::body::{Body, to_bytes};
use axum::extract::{Request, State};
use axum::http::{Method, header};
use axum::response::{IntoResponse, Response};
use futures::StreamExt;
use leptos::prelude::provide_context;
use leptos::server_fn::axum::server_fn_paths;
use protocol::limits::BODY_BYTES;
use protocol::{ApiError, ErrorCode};

use super::{App, AsAgent, AsPerson, Refusal};
use crate::files::Files;

pub async fn call_as_person(
    State(app): State<Arc<App>>,
    AsPerson(caller): AsPerson,
    request: Request,
) -> Result<Response, Refusal> {
    let connections = app.connections.clone();
    let previews = Arc::new(super::preview::service(&app, request.headers()));
    let provide = move || {
        provide_context(caller.clone());
        provide_context::<Arc<dyn FileService>>(Arc::new(Files(app.terminals.clone())));
        provide_context::<Arc<dyn PreviewService>>(previews.clone());
        provide_context::<Arc<dyn ToolService>>(app.toolbox.clone());
        provide_context::<Arc<dyn RoomService>>(app.rooms.clone());
        provide_context::<Arc<dyn TerminalService>>(app.terminals.clone());
        provide_context::<Arc<dyn MachineService>>(app.machines.clone());
        provide_context::<Arc<dyn ChannelService>>(app.channels.clone());
        provide_context::<Arc<dyn ChatService>>(Arc::new(app.chats.clone()));
        provide_context::<Arc<dyn SetupService>>(Arc::new(app.chats.clone()));
        provide_context::<Arc<dyn PeopleService>>(app.people.clone());
        provide_context::<Arc<dyn PushService>>(app.push.clone());
        provide_context::<Arc<dyn MessageService>>(app.channels.clone());
        provide_context::<Arc<dyn SharingService>>(app.sharings.clone());
    };
    // A request is dropped when its client leaves, and what a person asked must not stop halfway.
    let failed = |_| ErrorCode::Internal.with("The server function failed.");
    connections
        .spawn(call(request, provide))
        .await
        .map_err(failed)?
}

pub async fn call_as_agent(AsAgent(tools): AsAgent, request: Request) -> Result<Response, Refusal> {
    call(request, move || {
        provide_context::<Arc<dyn AgentTools>>(Arc::new(tools.clone()))
    })
    .await
}

async fn call(
    request: Request,
    provide: impl Fn() + Clone + Send + 'static,
) -> Result<Response, Refusal> {
    if !server_fn_paths().any(|(path, _)| path == request.uri().path()) {
        return Err(ErrorCode::NotFound
            .with("There is no such server function.")
            .into());
    }
    if request.method() != Method::POST {
        return Err(ErrorCode::WrongMethod
            .with("Server functions are called with POST.")
            .into());
    }
    let (mut parts, body) = request.into_parts();
    parts.headers.remove(header::ACCEPT);
    let request = Request::from_parts(parts, json_object(body).await?);

    let response = leptos_axum::handle_server_fns_with_context(provide, request)
        .await
        .into_response();
    if response.status().is_success() {
        return Ok(response);
    }
    let body = to_bytes(response.into_body(), BODY_BYTES)
        .await
        .unwrap_or_default();
    let unreadable = |_| ErrorCode::Internal.with("The server function failed.");
    Err(Refusal(
        serde_json::from_slice(&body).unwrap_or_else(unreadable),
    ))
}

/// An empty body counts as an empty object.
async fn json_object(body: Body) -> Result<Body, ApiError> {
    let mut chunks = body.into_data_stream();
    let mut bytes = Vec::new();
    while let Some(chunk) = chunks.next().await {
        bytes.extend(chunk.map_err(|_| ErrorCode::BadInput.with("The request was cut short."))?);
        if bytes.len() > BODY_BYTES {
            return Err(ErrorCode::TooLarge.with("A request body can have at most 1 MiB."));
        }
    }
    if bytes.is_empty() {
        return Ok("{}".into());
    }
    match serde_json::from_slice::<serde_json::Map<_, _>>(&bytes) {
        Ok(_) => Ok(bytes.into()),
        Err(error) => {
            Err(ErrorCode::BadInput.with(format!("The body is not a JSON object: {error}.")))
        }
    }
}
