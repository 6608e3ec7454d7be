//! Refuses requests that are addressed to another name or sent by another site.

use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::header::{self, HeaderMap, HeaderValue};
use axum::middleware::Next;
use axum::response::Response;
use protocol::{ApiError, ErrorCode};

use super::{App, Refusal, metrics};

pub async fn check(
    State(app): State<Arc<App>>,
    request: Request,
    next: Next,
) -> Result<Response, Refusal> {
    let headers = request.headers();
    let header = |name| {
        headers
            .get(name)
            .map(|value| value.to_str().unwrap_or_default())
    };
    // A scraper comes by any name, such as a pod's address.
    let is_scraper = request.uri().path() == metrics::PATH && metrics::has_token(&app, headers);
    if !is_scraper && !header(header::HOST).is_some_and(|host| app.origins.accepts_host(host)) {
        return Err(mismatch(&app, "Host").into());
    }
    if header(header::ORIGIN).is_some_and(|origin| !app.origins.accepts_origin(origin)) {
        return Err(mismatch(&app, "Origin").into());
    }
    let mut response = next.run(request).await;
    let headers = response.headers_mut();
    headers
        .entry(header::CACHE_CONTROL)
        .or_insert(HeaderValue::from_static("no-store"));
    headers.insert(
        header::X_CONTENT_TYPE_OPTIONS,
        HeaderValue::from_static("nosniff"),
    );
    // `no-referrer` would also blank the Origin of our own forms.
    headers.insert(
        header::REFERRER_POLICY,
        HeaderValue::from_static("same-origin"),
    );
    Ok(response)
}

/// For requests that act. [`check`] has refused a wrong `Origin`; this refuses a missing one.
pub fn require_origin(app: &App, headers: &HeaderMap) -> Result<(), ApiError> {
    if headers.contains_key(header::ORIGIN) {
        Ok(())
    } else {
        Err(mismatch(app, "Origin"))
    }
}

/// Whether another origin's page asks for this as a part of itself, which sends no `Origin`.
pub fn is_embedded_elsewhere(headers: &HeaderMap) -> bool {
    let is = |name: &str, values: &[&str]| {
        headers
            .get(name)
            .is_some_and(|given| values.iter().any(|value| given == value))
    };
    is("sec-fetch-site", &["same-site", "cross-site"]) && !is("sec-fetch-dest", &["document"])
}

fn mismatch(app: &App, header: &str) -> ApiError {
    ErrorCode::WrongOrigin.with(format!(
        "The request's {header} header does not match {}. Use that address, or change \
         --public-origin (NEURAL_LABS_PUBLIC_ORIGIN).",
        app.origins.public()
    ))
}
