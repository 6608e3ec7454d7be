//! `/metrics`, for administrators and for a scraper with the token.

use std::sync::Arc;

use axum::extract::State;
use axum::http::{HeaderMap, header};
use axum::response::IntoResponse;
use protocol::ErrorCode;
use subtle::ConstantTimeEq;

use super::{App, Refusal, identity};
use crate::metrics::METRICS;

pub const PATH: &str = "/metrics";
const OPEN_METRICS: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

pub fn has_token(app: &App, headers: &HeaderMap) -> bool {
    let offered = identity::bearer(headers).as_bytes();
    app.metrics_token
        .as_ref()
        .is_some_and(|token| offered.ct_eq(token.as_bytes()).into())
}

pub async fn report(
    State(app): State<Arc<App>>,
    headers: HeaderMap,
) -> Result<impl IntoResponse, Refusal> {
    if !has_token(&app, &headers) {
        let caller = identity::identify(&app, &headers).await?;
        if !app.roster.directory().is_admin(&caller.user_id) {
            return Err(ErrorCode::NotAllowed
                .with("Only an administrator can read the metrics.")
                .into());
        }
    }
    let report = METRICS.report(
        app.terminals.running().values().sum(),
        app.chats.launcher.running(),
    );
    Ok(([(header::CONTENT_TYPE, OPEN_METRICS)], report))
}
