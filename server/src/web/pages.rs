//! HTML responses, each under a Content Security Policy with a fresh nonce.

use std::sync::Arc;

use api::Caller;
use api::terminals::TerminalService;
use app::pages::{Frame, HeadStart, Page, render};
use axum::extract::State;
use axum::http::{HeaderMap, StatusCode, Uri, header};
use axum::response::{Html, IntoResponse, Response};
use protocol::{ApiError, ErrorCode, SignedIn};

use super::{App, Refusal, assets, identity};
use crate::config::SignIn;
use crate::metrics::METRICS;
use crate::secret;

pub fn respond(status: StatusCode, page: Page) -> Response {
    let nonce = secret::random();
    let gifs = protocol::GIF_ORIGINS.join(" ");
    let probed = match &page {
        Page::Trust { origin, .. } => format!(" {origin}"),
        _ => String::new(),
    };
    // xterm.js sets its geometry in style attributes.
    let policy = format!(
        "default-src 'none'; script-src 'self' 'nonce-{nonce}' 'wasm-unsafe-eval'; \
         style-src 'self' 'nonce-{nonce}'; style-src-attr 'unsafe-inline'; font-src 'self'; \
         img-src 'self' {gifs}; connect-src 'self'{probed}; manifest-src 'self'; form-action 'self'; \
         base-uri 'none'; frame-ancestors 'none'"
    );
    let html = render(
        page,
        Frame {
            assets: assets::folder(),
            nonce,
        },
    );
    (
        status,
        [(header::CONTENT_SECURITY_POLICY, policy)],
        Html(html),
    )
        .into_response()
}

pub fn problem(title: &'static str, error: ApiError) -> Response {
    METRICS.count_refusal(error.code);
    let refusal = Refusal(error);
    respond(
        refusal.status(),
        Page::Problem {
            title,
            detail: refusal.0.message,
        },
    )
}

pub async fn desktop(State(app): State<Arc<App>>, uri: Uri, headers: HeaderMap) -> Response {
    let has_account = matches!(app.sign_in, SignIn::Accounts);
    let caller = match identity::identify(&app, &headers).await {
        Ok(caller) => caller,
        Err(_) if has_account => {
            return respond(StatusCode::UNAUTHORIZED, signed_out(&app, &headers));
        }
        Err(error) => return problem("You cannot use this workspace", error),
    };
    let Some(user) = app.roster.directory().active(&caller.user_id).cloned() else {
        return respond(StatusCode::UNAUTHORIZED, Page::SignedOut);
    };
    let appearance = app.roster.directory().appearance(&user.id);
    let page = respond(
        StatusCode::OK,
        Page::Desktop(
            Box::new(head_start(&app, &caller, uri.path())),
            SignedIn {
                user,
                has_account,
                appearance,
                runs_as_person: app.machines.local.is_per_person(),
                has_gifs: app.rooms.has_gifs(),
                build: assets::BUILD.into(),
            },
        ),
    );
    if caller.device_id.is_none() {
        return page;
    }
    app.people.touch(&caller).await;
    (
        identity::set_cookie(&app, &headers, identity::cookie(&app, &headers)),
        page,
    )
        .into_response()
}

/// With a ticket for the terminal that the page is likeliest to show first.
fn head_start(app: &App, caller: &Caller, path: &str) -> HeadStart {
    let list = TerminalService::list(&*app.terminals, caller);
    let linked = path.strip_prefix("/t/").map(Into::into);
    let first_own = list.terminals.iter().find(|info| info.is_own());
    let likeliest = linked
        .or_else(|| list.last_used_id.clone())
        .or_else(|| first_own.map(|info| info.id.clone()));
    let ticket = |id| Some((app.terminals.ticket(caller, &id).ok()?.ticket, id));
    HeadStart {
        is_newcomer: likeliest.is_none(),
        ticket: likeliest.and_then(ticket),
        list,
    }
}

fn signed_out(app: &App, headers: &HeaderMap) -> Page {
    match identity::cookie(app, headers) {
        Some(cookie) if app.people.is_disabled_with_cookie(&cookie) => Page::Disabled,
        _ => Page::SignedOut,
    }
}

pub async fn not_found() -> Response {
    problem(
        "Page not found",
        ErrorCode::NotFound.with("There is nothing at this address."),
    )
}
