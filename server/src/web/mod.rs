//! HTTP: the routes, and what stands in front of all of them.

mod api;
mod assets;
mod attempts;
mod chat_image;
mod crowd;
mod download;
mod entrance;
mod events;
mod guard;
mod guest;
mod host_socket;
mod http;
mod identity;
pub mod mcp;
mod metrics;
mod pages;
mod preview;
mod sign_in;
mod socket;
mod terminal_socket;
mod trust;
mod upload;

use std::sync::Arc;

use ::api::Caller;
use axum::extract::State;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use axum::routing::{any, get, post};
use axum::{Json, Router, middleware};
use protocol::chat::IMAGE_PATH;
use protocol::{ApiError, DOWNLOAD_PATH, EVENTS_PATH, SOCKET_PATH, UPLOAD_PATH};
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use crate::alshival::{Chats, Toolbox};
use crate::attention::Notices;
use crate::channels::Channels;
use crate::config::{Origins, SignIn};
use crate::directory::Roster;
use crate::hosts::Hosts;
use crate::machines::Machines;
use crate::metrics::METRICS;
use crate::news::News;
use crate::people::People;
use crate::previews::Previews;
use crate::push::Push;
use crate::reach::Reach;
use crate::rooms::Rooms;
use crate::sharing::Sharings;
use crate::store::{Store, links};
use crate::terminals::{Entry, Terminals};
pub use attempts::Attempts;
pub use entrance::Entrance;
use identity::{AsAgent, AsPerson};

/// What every request can reach.
pub struct App {
    pub origins: Origins,
    pub reach: Reach,
    pub sign_in: SignIn,
    pub sign_in_attempts: Attempts,
    pub metrics_token: Option<String>,
    pub store: Store,
    pub news: News,
    pub roster: Roster,
    pub people: Arc<People>,
    pub channels: Arc<Channels>,
    pub machines: Arc<Machines>,
    pub terminals: Arc<Terminals>,
    pub hosts: Arc<Hosts>,
    pub rooms: Arc<Rooms>,
    pub sharings: Arc<Sharings>,
    pub previews: Arc<Previews>,
    pub toolbox: Arc<Toolbox>,
    pub chats: Chats,
    pub notices: Notices,
    pub push: Arc<Push>,
    pub shutdown: CancellationToken,
    /// HTTP connections, sockets, and calls that have outlived theirs.
    pub connections: TaskTracker,
}

impl App {
    /// For a download or a preview: returns once the caller may no longer type there, or the server stops.
    async fn stream_must_end(self: Arc<Self>, caller: Caller, entry: Arc<Entry>) {
        let lost = self.terminals.typing_lost(&caller, &entry);
        self.shutdown.run_until_cancelled(lost).await;
    }
}

fn router(app: Arc<App>) -> Router {
    Router::new()
        .route("/", get(pages::desktop))
        .route("/t/{id}", get(pages::desktop))
        .route("/chat/{id}", get(pages::desktop))
        .route("/channel/{id}", get(pages::desktop))
        .route(assets::ROUTE, get(assets::serve))
        .route(links::PATH, get(sign_in::offer).post(sign_in::redeem))
        .route(metrics::PATH, get(metrics::report))
        .route("/sign-out", post(sign_in::sign_out))
        .route(SOCKET_PATH, get(terminal_socket::upgrade))
        .route(EVENTS_PATH, get(events::upgrade))
        .route(UPLOAD_PATH, post(upload::receive))
        .route(DOWNLOAD_PATH, get(download::send))
        .route(IMAGE_PATH, get(chat_image::send).post(chat_image::receive))
        .route("/preview/{id}", get(preview::lead_there))
        .route("/api/v1/agent/{name}", any(api::call_as_agent))
        .route("/api/{*name}", any(api::call_as_person))
        .route(
            "/mcp",
            any(|AsAgent(tools), request| mcp::serve(tools, request)),
        )
        .merge(guest::routes())
        .fallback(pages::not_found)
        .layer(middleware::from_fn_with_state(app.clone(), guard::check))
        // Health checks come by any name, such as a pod's address.
        .route("/healthz", get(health))
        // So do hosts, which carry no cookie for another site to borrow.
        .route(host::link::websocket::PATH, get(host_socket::upgrade))
        .merge(trust::routes())
        .layer(middleware::from_fn_with_state(app.clone(), preview::divert))
        .with_state(app)
}

async fn health(State(app): State<Arc<App>>) -> (StatusCode, String) {
    match app.store.check_health().await {
        Ok(()) => (StatusCode::OK, "ok\n".into()),
        Err(error) => (StatusCode::SERVICE_UNAVAILABLE, format!("{error}\n")),
    }
}

/// An [`ApiError`] as a response.
pub struct Refusal(pub ApiError);

impl Refusal {
    fn status(&self) -> StatusCode {
        StatusCode::from_u16(self.0.code.status()).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR)
    }
}

impl From<ApiError> for Refusal {
    fn from(error: ApiError) -> Self {
        Self(error)
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        METRICS.count_refusal(self.0.code);
        (self.status(), Json(self.0)).into_response()
    }
}
