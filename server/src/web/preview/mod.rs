//! The way to a web app: from our own origin to its own, and who is let in there.

mod headers;
mod proxy;

use std::sync::Arc;

use api::files::PreviewService;
use axum::extract::{Path, RawQuery, Request, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Redirect, Response};
use cookie::{Cookie, SameSite};
use protocol::{ApiError, ErrorCode, TerminalId};
use url::{Position, Url, form_urlencoded};

use super::{App, guard, identity, pages};
use crate::previews::{ENTRY_PATH, PreviewsAt, WebApp};

const REOPEN: &str = "Open this web app from its terminal.";

pub fn service(app: &App, headers: &HeaderMap) -> PreviewsAt {
    PreviewsAt {
        previews: app.previews.clone(),
        host: host_of(headers).into(),
    }
}

fn host_of(headers: &HeaderMap) -> &str {
    headers
        .get(header::HOST)
        .and_then(|host| host.to_str().ok())
        .unwrap_or_default()
}

fn parameter(query: Option<&str>, name: &str) -> String {
    let mut pairs = form_urlencoded::parse(query.unwrap_or_default().as_bytes());
    pairs
        .find(|(key, _)| key == name)
        .map(|(_, value)| value.into())
        .unwrap_or_default()
}

/// On our own origin, so that a plain link leads to a preview. `url` is as the program printed it.
pub async fn lead_there(
    State(app): State<Arc<App>>,
    Path(id): Path<TerminalId>,
    RawQuery(query): RawQuery,
    headers: HeaderMap,
) -> Response {
    let find = async {
        let caller = identity::identify(&app, &headers).await?;
        let url = Url::parse(&parameter(query.as_deref(), "url")).ok();
        let url = url.filter(|url| {
            url.scheme() == "http" && protocol::is_own_machine(url.host_str().unwrap_or_default())
        });
        let url = url
            .ok_or_else(|| ErrorCode::BadInput.with("url must be an http address on localhost."))?;
        let is_beside_browser = app.origins.is_loopback_host(host_of(&headers))
            && app
                .terminals
                .visible(&caller.user_id, &id)
                .is_some_and(|(entry, right)| entry.info(right).machine.is_none());
        let port = url.port_or_known_default().unwrap_or_default();
        match service(&app, &headers)
            .open(&caller, id, port, &url[Position::BeforePath..])
            .await
        {
            Ok(preview) => Ok(preview.url),
            // Some other program's, such as a container's, which this browser can reach by itself.
            Err(error) if is_beside_browser && error.code == ErrorCode::NotFound => Ok(url.into()),
            Err(error) => Err(error),
        }
    };
    match find.await {
        Ok(url) => Redirect::to(&url).into_response(),
        Err(error) => pages::problem("This web app cannot be opened", error),
    }
}

/// Takes every request that is addressed to a preview, so that none of our own routes answers there.
pub async fn divert(State(app): State<Arc<App>>, request: Request, next: Next) -> Response {
    let Some((web_app, origin)) = app.previews.addresses.app_at(host_of(request.headers())) else {
        return next.run(request).await;
    };
    serve(app, web_app, origin, request)
        .await
        .unwrap_or_else(|error| {
            let status =
                StatusCode::from_u16(error.code.status()).unwrap_or(StatusCode::BAD_GATEWAY);
            (
                status,
                [
                    (header::CACHE_CONTROL, "no-store"),
                    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
                ],
                error.message,
            )
                .into_response()
        })
}

async fn serve(
    app: Arc<App>,
    web_app: WebApp,
    origin: Url,
    request: Request,
) -> Result<Response, ApiError> {
    if request.uri().path() == ENTRY_PATH {
        return enter(&app, &web_app, &origin, request.uri().query());
    }
    let headers = request.headers();
    // Previews under one name are the same site, so a browser would lend one another's cookie.
    if guard::is_embedded_elsewhere(headers)
        || headers
            .get(header::ORIGIN)
            .is_some_and(|sender| *sender != origin.origin().ascii_serialization())
    {
        return Err(ErrorCode::WrongOrigin.with("Only this web app's own pages may call it."));
    }
    let cookie = identity::cookie_named(headers::cookie_name(&origin), headers);
    let Some(caller) = cookie.and_then(|cookie| app.previews.holder(&web_app, &cookie)) else {
        return sign_in_again(&app, &web_app, &origin, &request);
    };
    let entry = app.previews.admit(&caller, &web_app)?;
    let connection = entry.terminal()?.connect(web_app.port).await;
    let connection = connection.map_err(|error| ErrorCode::OutsideFailure.with(error.message))?;
    let ended = app.stream_must_end(caller, entry);
    proxy::pass_on(
        request,
        connection,
        headers::Translation {
            origin,
            port: web_app.port,
        },
        ended,
    )
    .await
}

fn enter(
    app: &App,
    web_app: &WebApp,
    origin: &Url,
    query: Option<&str>,
) -> Result<Response, ApiError> {
    let spent = || {
        ErrorCode::NotSignedIn.with(format!(
            "This address has been used, or has expired. {REOPEN}"
        ))
    };
    let value = app
        .previews
        .enter(web_app, &parameter(query, "ticket"))
        .ok_or_else(spent)?;
    let cookie = Cookie::build((headers::cookie_name(origin), value))
        .path("/")
        .http_only(true)
        .same_site(SameSite::Lax)
        .secure(origin.scheme() == "https");
    let path = parameter(query, "path");
    let page = Url::parse(&format!(
        "{origin}{}",
        path.strip_prefix('/').unwrap_or_default()
    ))
    .unwrap_or_else(|_| origin.clone());
    let headers = [
        (header::SET_COOKIE, cookie.to_string()),
        (header::CACHE_CONTROL, "no-store".into()),
    ];
    Ok((headers, Redirect::to(page.as_str())).into_response())
}

/// A restart forgets every cookie, and a reload then gets a new one by itself.
fn sign_in_again(
    app: &App,
    web_app: &WebApp,
    origin: &Url,
    request: &Request,
) -> Result<Response, ApiError> {
    if request
        .headers()
        .get("sec-fetch-dest")
        .is_none_or(|place| place != "document")
    {
        return Err(ErrorCode::NotSignedIn.with(REOPEN));
    }
    let path = request
        .uri()
        .path_and_query()
        .map_or("/", |path| path.as_str());
    let printed = format!("http://localhost:{}{path}", web_app.port);
    let query = form_urlencoded::Serializer::new(String::new())
        .append_pair("url", &printed)
        .finish();
    let home = app.previews.addresses.home_of(origin);
    Ok(Redirect::to(&format!("{home}/preview/{}?{query}", web_app.terminal_id)).into_response())
}
