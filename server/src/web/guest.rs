//! All that a guest reaches: one page, and a socket that shows one terminal's screen.

use std::convert::Infallible;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use app::pages::Page;
use axum::Router;
use axum::extract::ws::Message;
use axum::extract::{Path, State};
use axum::http::StatusCode;
use axum::response::Response;
use axum::routing::get;
use host::client::{Seen, Viewer};
use host::link::{Sight, Wish};
use host::{Hello, Vantage};
use protocol::{ApiError, ClientMessage, ErrorCode, SUBPROTOCOL, ServerMessage};

use super::socket::{Close, Connection, Incoming, Upgrade, text};
use super::{App, Refusal, pages};
use crate::metrics::METRICS;
use crate::sharing::Seat;

pub fn routes() -> Router<Arc<App>> {
    Router::new()
        .route("/guest/{token}", get(page))
        .route("/guest/{token}/", get(page))
        .route("/guest/{token}/socket", get(upgrade))
}

async fn page(State(app): State<Arc<App>>, Path(token): Path<String>) -> Response {
    match app.sharings.guests.look_up(&token) {
        Ok((entry, pass)) => {
            let inviter = app.roster.directory().name(&pass.row.inviter_id);
            pages::respond(
                StatusCode::OK,
                Page::Guest {
                    title: entry.title(),
                    inviter,
                },
            )
        }
        Err(error) => pages::respond(
            StatusCode::NOT_FOUND,
            Page::GuestRefused {
                detail: error.message,
            },
        ),
    }
}

async fn upgrade(
    State(app): State<Arc<App>>,
    Path(token): Path<String>,
    upgrade: Upgrade,
) -> Result<Response, Refusal> {
    let (entry, pass) = app.sharings.guests.look_up(&token)?;
    Ok(
        upgrade.serve(app.clone(), Some(SUBPROTOCOL), async move |connection| {
            let Some(seat) = Seat::take(entry, pass) else {
                return Close::TOO_MANY_VIEWERS;
            };
            let _present = app.rooms.show_guest(&seat.entry);
            let socket = GuestSocket {
                seat,
                connection,
                frames_sent: AtomicU64::new(0),
            };
            tokio::select! {
                biased;
                () = socket.seat.lost() => Close::ACCESS_REVOKED,
                () = socket.seat.entry.removed.cancelled() => Close::REMOVED,
                Err(close) = socket.converse() => close,
            }
        }),
    )
}

struct GuestSocket {
    seat: Seat,
    connection: Arc<Connection>,
    frames_sent: AtomicU64,
}

impl GuestSocket {
    async fn converse(&self) -> Result<Infallible, Close> {
        let terminal = self.seat.entry.terminal().map_err(|_| Close::HOST_AWAY)?;
        terminal.require_vantages().map_err(|_| Close::HOST_AWAY)?;
        let hello = Hello {
            vantage: Vantage::Screen,
            is_passive: true,
            ..Hello::default()
        };
        let viewer = terminal.attach(hello).await.map_err(|_| Close::HOST_AWAY)?;
        let _viewing = METRICS.count_viewer();
        tokio::select! {
            closed = self.receive(&viewer) => closed,
            closed = self.deliver(&viewer) => closed,
        }
    }

    async fn receive(&self, viewer: &Viewer) -> Result<Infallible, Close> {
        loop {
            let handled = match self.connection.receive().await? {
                Incoming::Message(message) => self.handle(viewer, message).await,
                Incoming::Binary(_) => Err(only_watching()),
                Incoming::Malformed(error) => Err(error),
            };
            handled.unwrap_or_else(|error| self.connection.refuse(error, ServerMessage::Error));
        }
    }

    async fn handle(&self, viewer: &Viewer, message: ClientMessage) -> Result<(), ApiError> {
        match message {
            ClientMessage::Ack { frames } => {
                viewer
                    .wish(Wish::Ack(frames.min(self.frames_sent.load(Relaxed))))
                    .await
            }
            ClientMessage::Ping => self.connection.post(&ServerMessage::Pong),
            ClientMessage::Suggest { text } => {
                self.seat.suggest(&text)?;
                self.connection.post(&ServerMessage::Suggested);
            }
            ClientMessage::Hello { .. } | ClientMessage::Unknown => {}
            _ => return Err(only_watching()),
        }
        Ok(())
    }

    async fn deliver(&self, viewer: &Viewer) -> Result<Infallible, Close> {
        loop {
            let message = match viewer.next().await.map_err(|_| Close::HOST_AWAY)? {
                Seen::Frame(_, frame) => {
                    METRICS.sent_bytes.inc_by(frame.len() as u64);
                    self.frames_sent.fetch_add(1, Relaxed);
                    Message::Binary(frame)
                }
                Seen::Sight(Sight::Ready { size, .. }) => text(&ServerMessage::Ready {
                    size,
                    leader: false,
                }),
                Seen::Sight(Sight::Layout(size)) => text(&ServerMessage::Layout(size)),
                Seen::Sight(Sight::Exit(exit_code)) => text(&ServerMessage::Exit { exit_code }),
                Seen::Sight(Sight::TooManyViewers(_)) => return Err(Close::TOO_MANY_VIEWERS),
                Seen::Sight(_) => continue,
            };
            self.connection.send(message).await?;
        }
    }
}

fn only_watching() -> ApiError {
    ErrorCode::NotAllowed.with("A guest can only watch, and suggest a command.")
}
