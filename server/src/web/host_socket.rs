//! The WebSocket by which another machine's host dials in.

use std::sync::Arc;
use std::time::Duration;

use api::Caller;
use axum::extract::State;
use axum::extract::ws::rejection::WebSocketUpgradeRejection;
use axum::extract::ws::{CloseFrame, Message, WebSocket, WebSocketUpgrade};
use axum::http::{HeaderMap, header};
use axum::response::Response;
use futures::{SinkExt, StreamExt, future};
use host::client::Client;
use host::link::websocket::{self, MESSAGE_BYTES, REFUSED, TOKEN_HEADER, VERSION_HEADER};
use host::link::{self, Distance};
use protocol::{ErrorCode, close_code};
use tokio::time::timeout;

use super::identity::bearer;
use super::{App, Refusal};
use crate::machines::Machine;
use crate::text;

/// What a close frame has room for, less an ellipsis.
const REASON_BYTES: usize = 120;
const CLOSING: Duration = Duration::from_secs(1);

pub async fn upgrade(
    State(app): State<Arc<App>>,
    headers: HeaderMap,
    upgrade: Result<WebSocketUpgrade, WebSocketUpgradeRejection>,
) -> Result<Response, Refusal> {
    if headers.contains_key(header::ORIGIN) {
        return Err(ErrorCode::WrongOrigin
            .with("This socket is not for web pages.")
            .into());
    }
    let upgrade = upgrade.map_err(|problem| ErrorCode::BadInput.with(problem.body_text()))?;
    let header = |name| headers.get(name).and_then(|value| value.to_str().ok());
    let version = header(VERSION_HEADER).and_then(|version| version.trim().parse().ok());
    let version = version
        .ok_or_else(|| ErrorCode::BadInput.with("Only `neural-terminal host` connects here."))?;
    link::check_version(version).map_err(|problem| ErrorCode::BadInput.with(problem))?;
    // Last, so that a host which is refused for another reason keeps its token.
    let (machine, permit) = app
        .machines
        .admit(bearer(&headers), header(TOKEN_HEADER))
        .await?;
    let upgrade = upgrade
        .read_buffer_size(MESSAGE_BYTES)
        .max_message_size(MESSAGE_BYTES)
        .max_frame_size(MESSAGE_BYTES);
    Ok(upgrade.on_upgrade(async move |mut socket| {
        let (code, reason) = converse(&app, &machine, &mut socket).await;
        if code == REFUSED {
            tracing::warn!(machine = machine.id.as_str(), reason, "a host was refused");
        }
        let reason = text::clipped(&reason, REASON_BYTES).into();
        let close = async {
            let _ = socket
                .send(Message::Close(Some(CloseFrame { code, reason })))
                .await;
            // Closing with data unread would reset the connection, and could lose the reason.
            while let Some(Ok(_)) = socket.next().await {}
        };
        let _ = timeout(CLOSING, close).await;
        drop(permit);
    }))
}

/// Returns the code and the reason to close with, once the machine's terminals are marked as away.
async fn converse(app: &App, machine: &Arc<Machine>, socket: &mut WebSocket) -> (u16, String) {
    let (pipe, carried) = websocket::pipe();
    let Ok(client) = Client::over(pipe, Distance::Remote).await else {
        return (1001, String::new());
    };
    let (sink, stream) = socket.split();
    let mut violation = None;
    let incoming = stream.map(|message| match message {
        Ok(Message::Binary(bytes)) => Some(bytes),
        Ok(Message::Ping(_) | Message::Pong(_)) => Some(Default::default()),
        Ok(Message::Close(_)) => None,
        Ok(Message::Text(_)) => {
            violation = Some("The host was cut off: a message is not valid.");
            None
        }
        Err(error) => {
            let is_too_large = matches!(
                error.into_inner().downcast_ref(),
                Some(tungstenite::Error::Capacity(_))
            );
            violation = is_too_large.then_some("The host was cut off: a message is too large.");
            None
        }
    });
    let incoming = incoming.scan((), |(), bytes| future::ready(bytes));
    let outgoing = sink.with(|bytes| future::ok::<_, axum::Error>(Message::Binary(bytes)));
    let owner = Caller::person(machine.owner_id.clone());
    let carry = async {
        let close = tokio::select! {
            biased;
            () = machine.removed.cancelled() => (close_code::ACCESS_REVOKED, "This machine was removed."),
            () = app.roster.access_lost(&owner, |_| true) => (close_code::ACCESS_REVOKED, "The machine's owner is disabled."),
            () = app.shutdown.cancelled() => (close_code::RESTARTING, "The server is restarting."),
            _ = websocket::carry(incoming, outgoing, carried) => (1001, "The link has ended."),
        };
        client.close();
        close
    };
    let (followed, (code, reason)) =
        tokio::join!(app.hosts.follow_machine(machine, client.clone()), carry);
    match violation.map(Into::into).or(followed.err()) {
        Some(refusal) => (REFUSED, refusal),
        None => (code, reason.into()),
    }
}
