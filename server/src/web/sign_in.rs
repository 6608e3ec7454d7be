//! The routes of `--auth accounts`.

use std::sync::Arc;

use app::pages::Page;
use axum::Form;
use axum::extract::{Query, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Redirect, Response};
use protocol::ErrorCode;
use serde::Deserialize;

use super::identity::set_cookie;
use super::pages::{not_found, problem, respond};
use super::{App, Person, Refusal, guard};
use crate::config::SignIn;

#[derive(Deserialize)]
pub struct Link {
    #[serde(default)]
    token: String,
}

pub async fn offer(State(app): State<Arc<App>>, Query(link): Query<Link>) -> Response {
    let SignIn::Accounts = app.sign_in else { return not_found().await };
    let token = link.token.trim().to_owned();
    match app.people.link_holder(token.clone()).await {
        // Some chat apps run a page's scripts to preview it, but none of them reaches loopback.
        Ok(Some(name)) => respond(
            StatusCode::OK,
            Page::SignIn { name, token, submits_itself: app.origins.is_loopback() },
        ),
        Ok(None) => respond(StatusCode::UNAUTHORIZED, Page::LinkRefused),
        Err(error) => problem("Signing in failed", error),
    }
}

pub async fn redeem(
    State(app): State<Arc<App>>,
    headers: HeaderMap,
    Form(link): Form<Link>,
) -> Result<Response, Refusal> {
    let SignIn::Accounts = app.sign_in else { return Ok(not_found().await) };
    guard::require_origin(&app, &headers)?;
    let user_agent = headers.get(header::USER_AGENT).and_then(|value| value.to_str().ok());
    Ok(
        match app
            .people
            .redeem(link.token.trim().into(), user_agent.unwrap_or_default().into())
            .await
        {
            Ok(cookie) => (set_cookie(&app, Some(cookie)), Redirect::to("/")).into_response(),
            Err(error) if error.code == ErrorCode::NotSignedIn => {
                respond(StatusCode::UNAUTHORIZED, Page::LinkRefused)
            }
            Err(error) => problem("Signing in failed", error),
        },
    )
}

pub async fn sign_out(
    State(app): State<Arc<App>>,
    Person(caller): Person,
) -> Result<Response, Refusal> {
    let refusal = || ErrorCode::WrongState.with("The proxy signed you in, so sign out there.");
    app.people.sign_out(caller.device_id.ok_or_else(refusal)?).await?;
    Ok((set_cookie(&app, None), Redirect::to("/")).into_response())
}
