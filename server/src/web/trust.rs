//! What another device is given before it has HTTPS: the way there, and the local authority.

use std::sync::Arc;

use app::pages::Page;
use axum::Router;
use axum::extract::State;
use axum::http::{StatusCode, Uri, header};
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::get;

use super::{App, assets, health, pages};
use crate::reach::TRUST_PATH;

const AUTHORITY_PATH: &str = "/trust/neural-terminal.crt";

/// They hold nothing secret, so they answer by any name.
pub fn routes() -> Router<Arc<App>> {
    Router::new()
        .route(TRUST_PATH, get(walk_through))
        .route(AUTHORITY_PATH, get(authority))
}

pub fn unprotected_router(app: Arc<App>) -> Router {
    routes()
        .route(assets::ROUTE, get(assets::serve))
        .route("/healthz", get(health))
        .fallback(get(redirect))
        .with_state(app)
}

async fn redirect(State(app): State<Arc<App>>, uri: Uri) -> Response {
    if let Some(problem) = app.reach.problem() {
        tracing::debug!(problem, "a visitor came before HTTPS was ready");
        return (
            StatusCode::SERVICE_UNAVAILABLE,
            "This server has no certificate yet.\n",
        )
            .into_response();
    }
    let path = uri
        .path_and_query()
        .map(|path| path.as_str())
        .filter(|path| path.starts_with('/'))
        .unwrap_or("/");
    match app.reach.authority() {
        // That page tells a device that trusts the authority to go on.
        Some(_) if path == "/" => Redirect::temporary(TRUST_PATH),
        _ => Redirect::temporary(&(app.origins.public() + path)),
    }
    .into_response()
}

async fn walk_through(State(app): State<Arc<App>>) -> Response {
    let Some(protocol::Trust { fingerprint, .. }) = app.reach.trust() else {
        return pages::not_found().await;
    };
    let page = Page::Trust {
        origin: app.origins.public(),
        certificate: AUTHORITY_PATH,
        fingerprint,
    };
    (
        [(header::CACHE_CONTROL, "no-store")],
        pages::respond(StatusCode::OK, page),
    )
        .into_response()
}

async fn authority(State(app): State<Arc<App>>) -> Response {
    match app.reach.authority() {
        // Safari offers to install this type.
        Some(certificate) => (
            [
                (header::CONTENT_TYPE, "application/x-x509-ca-cert"),
                (header::CACHE_CONTROL, "no-store"),
            ],
            certificate.to_vec(),
        )
            .into_response(),
        None => pages::not_found().await,
    }
}
