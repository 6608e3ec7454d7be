//! The routes of `--auth accounts`.

use std::net::SocketAddr;
use std::sync::Arc;

use app::pages::{Offer, Page};
use axum::Form;
use axum::extract::{ConnectInfo, Query, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Redirect, Response};
use protocol::{ApiError, ErrorCode, User};
use serde::Deserialize;

use super::identity::{cookie, set_cookie};
use super::pages::{not_found, problem, respond};
use super::{App, AsPerson, Refusal, guard};
use crate::config::SignIn;
use crate::metrics::METRICS;
use crate::people::Redemption;
use crate::secret;

#[derive(Deserialize)]
pub struct Link {
    #[serde(default)]
    token: String,
    request_id: Option<String>,
}

pub async fn offer(
    State(app): State<Arc<App>>,
    ConnectInfo(peer): ConnectInfo<SocketAddr>,
    headers: HeaderMap,
    Query(link): Query<Link>,
) -> Response {
    let SignIn::Accounts = app.sign_in else {
        return not_found().await;
    };
    let token = link.token.trim().to_owned();
    let holder = async {
        app.people
            .link_holder(token.clone())
            .await?
            .ok_or_else(|| ErrorCode::NotSignedIn.with("The link is not valid."))
    };
    let current = signed_in(&app, &headers);
    match app.sign_in_attempts.make(peer, &headers, holder).await {
        Ok((user_id, name)) => {
            let replaces = current
                .filter(|user| user.id != user_id)
                .map(|user| user.name);
            // Some chat apps run a page's scripts to preview it, but none of them reaches loopback.
            let submits_itself = app.origins.is_loopback() && replaces.is_none();
            let offer = Offer {
                name,
                token,
                request_id: secret::random(),
                replaces,
                submits_itself,
            };
            respond(StatusCode::OK, Page::SignIn(offer))
        }
        Err(error) => refused(error, current, Some(token)),
    }
}

fn signed_in(app: &App, headers: &HeaderMap) -> Option<User> {
    let caller = app
        .people
        .caller_with_cookie(cookie(app, headers).as_deref())
        .ok()?;
    app.roster.directory().active(&caller.user_id).cloned()
}

fn refused(error: ApiError, current: Option<User>, token: Option<String>) -> Response {
    if error.code != ErrorCode::NotSignedIn {
        return problem("Signing in failed", error);
    }
    METRICS.count_refusal(error.code);
    respond(
        StatusCode::UNAUTHORIZED,
        Page::LinkRefused {
            signed_in_as: current.map(|user| user.name),
            token,
        },
    )
}

pub async fn redeem(
    State(app): State<Arc<App>>,
    ConnectInfo(peer): ConnectInfo<SocketAddr>,
    headers: HeaderMap,
    Form(link): Form<Link>,
) -> Result<Response, Refusal> {
    let SignIn::Accounts = app.sign_in else {
        return Ok(not_found().await);
    };
    guard::require_origin(&app, &headers)?;
    let user_agent = headers
        .get(header::USER_AGENT)
        .and_then(|value| value.to_str().ok());
    let redeem = app.people.clone().redeem(Redemption {
        token: link.token.trim().into(),
        request_id: link.request_id,
        user_agent: user_agent.unwrap_or_default().into(),
        cookie: cookie(&app, &headers),
    });
    Ok(
        match app.sign_in_attempts.make(peer, &headers, redeem).await {
            Ok(cookie) => {
                (set_cookie(&app, &headers, Some(cookie)), Redirect::to("/")).into_response()
            }
            Err(error) => refused(error, signed_in(&app, &headers), None),
        },
    )
}

pub async fn sign_out(
    State(app): State<Arc<App>>,
    AsPerson(caller): AsPerson,
    headers: HeaderMap,
) -> Result<Response, Refusal> {
    let refusal = || ErrorCode::WrongState.with("The proxy signed you in, so sign out there.");
    app.people
        .sign_out(caller.user_id, caller.device_id.ok_or_else(refusal)?)
        .await?;
    Ok((set_cookie(&app, &headers, None), Redirect::to("/")).into_response())
}
