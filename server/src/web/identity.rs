//! Who sent a request: by cookie, or by a proxy's headers.

use std::net::SocketAddr;
use std::sync::Arc;

use api::Caller;
use axum::extract::{ConnectInfo, FromRequestParts};
use axum::http::request::Parts;
use axum::http::{HeaderMap, header};
use cookie::time::Duration;
use cookie::{Cookie, SameSite};
use protocol::{ApiError, ErrorCode};
use subtle::ConstantTimeEq;

use super::{App, Refusal, guard};
use crate::accounts::is_connection_of;
use crate::alshival::{Toolbox, Tools};
use crate::config::SignIn;
use crate::store::devices;

const PROXY_HEADER_BYTES: usize = 256;

/// A signed-in person, acting from one of our own pages.
pub struct AsPerson(pub Caller);

impl FromRequestParts<Arc<App>> for AsPerson {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> Result<Self, Refusal> {
        let caller = identify(app, &parts.headers).await?;
        guard::require_origin(app, &parts.headers)?;
        Ok(Self(caller))
    }
}

/// An agent with a token. Cookies and a proxy's headers count for nothing here.
pub struct AsAgent(pub Tools);

impl FromRequestParts<Arc<App>> for AsAgent {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> Result<Self, Refusal> {
        let tools = tools_for(app.toolbox.clone(), &parts.headers)?;
        require_own_account(app, &tools, parts).await?;
        Ok(Self(tools))
    }
}

pub fn tools_for(toolbox: Arc<Toolbox>, headers: &HeaderMap) -> Result<Tools, ApiError> {
    if headers.contains_key(header::ORIGIN) {
        return Err(
            ErrorCode::WrongOrigin.with("Agent tools are not for web pages: send no Origin.")
        );
    }
    Tools::for_token(toolbox, bearer(headers))
}

/// An agent may hand its chat's token to a child on a command line, which every account can read.
async fn require_own_account(app: &App, tools: &Tools, parts: &Parts) -> Result<(), ApiError> {
    let doors = &app.machines.local;
    if doors.is_per_person()
        && let Some(tenant) = tools.tenant()?
        && let Some(port) = app.origins.local_port()
    {
        let uid = *doors.of(&tenant).uid.lock();
        let is_own = match uid.zip(parts.extensions.get::<ConnectInfo<SocketAddr>>()) {
            Some((uid, peer)) => is_connection_of(uid, peer.0, port).await,
            None => false,
        };
        if !is_own {
            return Err(ErrorCode::NotAllowed
                .with("A chat's token works only for the account that runs its agent."));
        }
    }
    Ok(())
}

/// Empty if there is none.
pub fn bearer(headers: &HeaderMap) -> &str {
    let authorization = headers
        .get(header::AUTHORIZATION)
        .and_then(|value| value.to_str().ok());
    let bearer = authorization
        .and_then(|value| value.split_once(' '))
        .filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"));
    bearer.unwrap_or_default().1.trim()
}

pub async fn identify(app: &App, headers: &HeaderMap) -> Result<Caller, ApiError> {
    let SignIn::Proxy { secret } = &app.sign_in else {
        return app
            .people
            .caller_with_cookie(cookie(app, headers).as_deref());
    };
    let offered = headers
        .get("x-neural-labs-proxy-secret")
        .map(|value| value.as_bytes());
    if !bool::from(offered.unwrap_or_default().ct_eq(secret.as_bytes())) {
        let problem = "X-Neural-Labs-Proxy-Secret is missing or wrong. Connect through the proxy.";
        return Err(ErrorCode::NotSignedIn.with(problem));
    }
    let id = proxy_header(headers, "x-forwarded-user").ok_or_else(|| {
        ErrorCode::NotSignedIn.with("The proxy must send one X-Forwarded-User of 1 to 256 bytes.")
    })?;
    let role = proxy_header(headers, "x-neural-labs-role");
    let is_admin = role.is_some_and(|role| role.eq_ignore_ascii_case("admin"));
    app.people
        .caller_from_proxy(
            id.into(),
            proxy_header(headers, "x-neural-labs-email"),
            is_admin,
        )
        .await
}

/// A repeated header counts as absent: one of the two is not the proxy's.
fn proxy_header<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    let [value] = headers.get_all(name).iter().collect::<Vec<_>>()[..] else {
        return None;
    };
    let text = str::from_utf8(value.as_bytes()).ok()?.trim();
    Some(text).filter(|text| {
        (1..=PROXY_HEADER_BYTES).contains(&text.len()) && !text.contains(char::is_control)
    })
}

const PLAIN_COOKIE: &str = "neural_session";
const SECURE_COOKIE: &str = "__Host-neural_session";

/// The names that this request's cookie may have, the usual one first. Beside the server's own
/// HTTPS, its loopback address keeps the plain cookie, and so those who were signed in there.
fn cookie_names(app: &App, headers: &HeaderMap) -> &'static [&'static str] {
    let header = |name| {
        headers
            .get(name)
            .and_then(|value| value.to_str().ok())
            .unwrap_or_default()
    };
    let is_at_loopback =
        app.reach.is_managed() && app.origins.is_loopback_host(header(header::HOST));
    match (
        app.reach.is_managed() || app.origins.is_https(),
        is_at_loopback,
    ) {
        (false, _) => &[PLAIN_COOKIE],
        (true, false) => &[SECURE_COOKIE],
        (true, true) if header(header::ORIGIN).starts_with("https:") => {
            &[SECURE_COOKIE, PLAIN_COOKIE]
        }
        (true, true) => &[PLAIN_COOKIE, SECURE_COOKIE],
    }
}

pub fn cookie(app: &App, headers: &HeaderMap) -> Option<String> {
    cookie_names(app, headers)
        .iter()
        .find_map(|name| cookie_named(name, headers))
}

pub fn cookie_named(name: &str, headers: &HeaderMap) -> Option<String> {
    let lines = headers
        .get_all(header::COOKIE)
        .iter()
        .map(|line| String::from_utf8_lossy(line.as_bytes()));
    let mut cookies = lines.flat_map(Cookie::split_parse).flatten();
    cookies
        .find(|cookie| cookie.name() == name)
        .map(|cookie| cookie.value().into())
}

/// A `Set-Cookie` header. With no value it removes the cookie.
pub fn set_cookie(
    app: &App,
    headers: &HeaderMap,
    value: Option<String>,
) -> [(header::HeaderName, String); 1] {
    let names = cookie_names(app, headers);
    let name = *names
        .iter()
        .find(|name| cookie_named(name, headers).is_some())
        .unwrap_or(&names[0]);
    let lifetime = Duration::seconds(if value.is_some() {
        devices::LIFETIME
    } else {
        0
    });
    let cookie = Cookie::build((name, value.unwrap_or_default()))
        .path("/")
        .http_only(true)
        .same_site(SameSite::Lax)
        .secure(name == SECURE_COOKIE)
        .max_age(lifetime);
    [(header::SET_COOKIE, cookie.to_string())]
}
