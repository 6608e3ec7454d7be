//! A terminal's WebSocket: the handshake, then a viewer's frames out and its input in.

mod admission;
mod compression;
mod lateness;
mod ticket;

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::Duration;

use api::Caller;
use axum::extract::State;
use axum::extract::ws::Message;
use axum::http::HeaderMap;
use axum::response::Response;
use host::Hello;
use host::client::{Seen, Viewer};
use host::link::{Sight, Wish};
use parking_lot::Mutex;
use protocol::keys::is_report;
use protocol::limits::{FRAME_BYTES, HANDSHAKE};
use protocol::{
    ApiError, ClientMessage, ErrorCode, FrameKind, SUBPROTOCOL, ServerMessage, close_code,
};
use tokio::sync::Notify;
use tokio::time::{sleep, timeout};
use tokio_util::sync::CancellationToken;

use super::socket::{Close, Connection, Incoming, Upgrade, text};
use super::{App, AsPerson, Refusal};

use crate::metrics::METRICS;
use crate::rooms::Outbox;
use crate::terminals::Entry;
use admission::Admission;
use lateness::Lateness;

/// How long a removed terminal's viewer has to take its last frames.
const FAREWELL: Duration = Duration::from_secs(1);
/// Enough for a page to reload, and short enough that a closed one soon passes the lead on.
const SEAT_KEPT: Duration = Duration::from_secs(3);
const CLIENT_ID_BYTES: usize = 128;

pub async fn upgrade(
    State(app): State<Arc<App>>,
    AsPerson(caller): AsPerson,
    headers: HeaderMap,
    upgrade: Upgrade,
) -> Result<Response, Refusal> {
    let entry = app.terminals.redeem(&caller, ticket::offered(&headers)?)?;
    let admission = Admission::new(app.clone(), caller.clone(), entry.clone())?;
    Ok(upgrade.serve(
        app.clone(),
        Some(SUBPROTOCOL),
        move |connection| async move {
            let socket = TerminalSocket {
                admission,
                app,
                caller,
                entry,
                connection,
                handshake_done: CancellationToken::new(),
                exit_sent: Notify::new(),
                watch_only: AtomicBool::new(false),
                compresses: AtomicBool::new(false),
                keeps_seat: AtomicBool::new(false),
                frames_sent: AtomicU64::new(0),
                lateness: Mutex::default(),
            };
            socket.run().await
        },
    ))
}

impl Outbox for Connection {
    fn post(&self, message: &ServerMessage) {
        Connection::post(self, message);
    }
}

struct TerminalSocket {
    admission: Admission,
    app: Arc<App>,
    caller: Caller,
    entry: Arc<Entry>,
    connection: Arc<Connection>,
    handshake_done: CancellationToken,
    exit_sent: Notify,
    watch_only: AtomicBool,
    compresses: AtomicBool,
    keeps_seat: AtomicBool,
    frames_sent: AtomicU64,
    lateness: Mutex<Lateness>,
}

impl TerminalSocket {
    async fn run(&self) -> Close {
        let removed = async {
            self.entry.removed.cancelled().await;
            self.entry.release().await;
            let _ = timeout(FAREWELL, self.exit_sent.notified()).await;
        };
        let handshake_late = async {
            tokio::select! {
                () = self.handshake_done.cancelled() => std::future::pending().await,
                () = sleep(HANDSHAKE) => {}
            }
        };
        tokio::select! {
            biased;
            close = self.admission.follow(&self.connection, || self.be_present()) => close,
            Err(close) = self.converse() => close,
            () = removed => Close::REMOVED,
            () = handshake_late => Close::new(close_code::HANDSHAKE_LATE, "Send hello, then an ack, within 10 seconds."),
        }
    }

    async fn converse(&self) -> Result<std::convert::Infallible, Close> {
        let hello = self.hello().await?;
        let terminal = self.entry.terminal().map_err(|_| self.cut_off())?;
        if hello.is_passive || !hello.vantage.is_whole() {
            terminal.require_vantages().map_err(|_| self.cut_off())?;
        }
        let viewer = terminal.attach(hello).await.map_err(|_| self.cut_off())?;
        let _viewing = METRICS.count_viewer();
        let receive = async {
            loop {
                let handled = match self.connection.receive().await? {
                    Incoming::Binary(bytes) => self.input(&viewer, &bytes).await,
                    Incoming::Message(message) => self.handle(&viewer, message).await,
                    Incoming::Malformed(error) => Err(error),
                };
                handled.unwrap_or_else(|error| self.refuse(error));
            }
        };
        let closed = tokio::select! {
            closed = receive => closed,
            closed = self.deliver(&viewer) => closed,
        };
        if self.keeps_seat.load(Relaxed) {
            tokio::spawn(async move {
                sleep(SEAT_KEPT).await;
                drop(viewer);
            });
        }
        closed
    }

    async fn hello(&self) -> Result<Hello, Close> {
        loop {
            match self.connection.receive().await? {
                Incoming::Message(ClientMessage::Hello {
                    client_id: Some(id),
                    ..
                }) if id.len() > CLIENT_ID_BYTES => {
                    let limit = format!("A client_id can have at most {CLIENT_ID_BYTES} bytes.");
                    self.refuse(ErrorCode::BadInput.with(limit));
                }
                Incoming::Message(ClientMessage::Hello {
                    size,
                    after,
                    client_id,
                    theme,
                    watch_only,
                    backfill,
                    drop_late_input,
                    look,
                    copy_offers,
                    compress,
                }) => {
                    if drop_late_input {
                        self.lateness.lock().is_checked = true;
                        self.connection.date_input();
                    }
                    self.watch_only.store(watch_only, Relaxed);
                    self.compresses.store(compress, Relaxed);
                    let admission::Terms {
                        vantage,
                        is_view_only,
                    } = self.admission.terms;
                    let client = client_id.map(|id| format!("{}\n{id}", self.caller.user_id));
                    return Ok(Hello {
                        size,
                        theme,
                        after,
                        client,
                        takes_backfill: backfill,
                        look,
                        person: Some(self.caller.user_id.to_string()),
                        takes_copy_offers: copy_offers && !is_view_only,
                        vantage,
                        is_passive: is_view_only,
                    });
                }
                Incoming::Message(ClientMessage::Ping) => {
                    self.connection.post(&ServerMessage::Pong)
                }
                Incoming::Message(ClientMessage::Unknown) => {}
                Incoming::Malformed(error) => self.refuse(error),
                _ => self.refuse(ErrorCode::WrongState.with("Send hello first.")),
            }
        }
    }

    fn cut_off(&self) -> Close {
        match self.entry.removed.is_cancelled() {
            true => Close::REMOVED,
            false => Close::HOST_AWAY,
        }
    }

    async fn deliver(&self, viewer: &Viewer) -> Result<std::convert::Infallible, Close> {
        let mut has_joined = false;
        loop {
            match viewer.next().await.map_err(|_| self.cut_off())? {
                Seen::Frame(kind, mut frame) => {
                    if self.compresses.load(Relaxed) {
                        frame = compression::compressed(frame);
                    }
                    METRICS.sent_bytes.inc_by(frame.len() as u64);
                    METRICS
                        .skips
                        .inc_by((has_joined && kind == FrameKind::SnapshotEnd).into());
                    has_joined |= kind != FrameKind::SnapshotPart;
                    let is_first = self.frames_sent.fetch_add(1, Relaxed) == 0;
                    self.connection.send(Message::Binary(frame)).await?;
                    if is_first {
                        self.be_present();
                    }
                }
                Seen::Sight(sight) => self.pass_on(sight).await?,
            }
        }
    }

    async fn pass_on(&self, sight: Sight) -> Result<(), Close> {
        let send = async |message| self.connection.send(text(&message)).await;
        match sight {
            Sight::Ready { size, leader } => send(ServerMessage::Ready { size, leader }).await?,
            Sight::Layout(size) => send(ServerMessage::Layout(size)).await?,
            Sight::Leader(leader) => send(ServerMessage::Leader { leader }).await?,
            Sight::Scrollback { complete } => send(ServerMessage::Scrollback { complete }).await?,
            Sight::Exit(exit_code) => {
                send(ServerMessage::Exit { exit_code }).await?;
                self.exit_sent.notify_one();
            }
            Sight::CopyOffer(offer) => send(ServerMessage::CopyOffer(offer)).await?,
            Sight::OpenOffer(target) => send(ServerMessage::OpenOffer { target }).await?,
            Sight::Settled => self.connection.post_in_turn(&ServerMessage::Pong).await,
            Sight::InputRefused(error) => {
                METRICS.count_refusal(error.code);
                self.connection
                    .post_in_turn(&ServerMessage::Error(error))
                    .await;
            }
            Sight::TooManyViewers(problem) => {
                self.refuse(ErrorCode::OverLimit.with(problem));
                return Err(Close::TOO_MANY_VIEWERS);
            }
            Sight::Replaced => {
                // A change in sharing cuts outsiders off too, and then has the last word.
                drop(self.entry.sharing_turn.lock().await);
                tokio::task::yield_now().await;
                if self.admission.is_outdated() {
                    return Err(admission::TERMS_CHANGED);
                }
                return Err(Close::new(
                    close_code::REPLACED,
                    "A newer connection has this client_id.",
                ));
            }
            Sight::Summary(_) => {}
        }
        Ok(())
    }

    async fn input(&self, viewer: &Viewer, bytes: &[u8]) -> Result<(), ApiError> {
        if bytes.len() > FRAME_BYTES {
            return Err(ErrorCode::TooLarge.with("An input frame can have at most 64 KiB."));
        }
        // A browser sends focus and mouse reports without anyone typing.
        let is_typing = !is_report(bytes);
        match self.may_act(bytes.len()) {
            Err(_) if !is_typing => return Ok(()),
            allowed => allowed?,
        }
        viewer.input(bytes).await;
        METRICS.received_bytes.inc_by(bytes.len() as u64);
        if is_typing {
            self.entry.set_revived(false);
            self.app
                .terminals
                .note_use(&self.caller.user_id, &self.entry.id);
            self.admission
                .visit()
                .inspect(|visit| visit.announce_typing());
        }
        Ok(())
    }

    fn check_not_watching(&self) -> Result<(), ApiError> {
        self.admission.check_may_type()?;
        match self.watch_only.load(Relaxed) {
            true => {
                Err(ErrorCode::NotAllowed.with("You are only watching. Turn off Watch only first."))
            }
            false => Ok(()),
        }
    }

    /// Takes the length of the input, if that is what has come.
    fn may_act(&self, bytes: usize) -> Result<(), ApiError> {
        self.check_not_watching()?;
        self.lateness
            .lock()
            .check(self.connection.greatest_age(), bytes)
    }

    async fn handle(&self, viewer: &Viewer, message: ClientMessage) -> Result<(), ApiError> {
        match message {
            ClientMessage::Ack { frames } if frames <= self.frames_sent.load(Relaxed) => {
                viewer.wish(Wish::Ack(frames)).await;
                if frames > 0 && !self.handshake_done.is_cancelled() {
                    self.handshake_done.cancel();
                    if self.caller.user_id == self.entry.ownership().creator_id {
                        self.entry.seen_by_creator.cancel();
                    }
                }
            }
            ClientMessage::Ack { .. } => {
                return Err(ErrorCode::BadInput.with("The ack counts frames that were not sent."));
            }
            ClientMessage::Hello { .. } => {
                return Err(ErrorCode::WrongState.with("Send hello only once."));
            }
            ClientMessage::Resize(size) => viewer.wish(Wish::Resize(size)).await,
            ClientMessage::Theme { theme, look } => {
                viewer.wish(Wish::Theme(theme)).await;
                // An older host goes on reporting the standard colours.
                let _ = viewer.try_wish(Wish::Look(look)).await;
            }
            ClientMessage::Reset => {
                self.may_act(0)?;
                viewer.try_wish(Wish::Reset).await?;
            }
            ClientMessage::Lead => {
                self.check_not_watching()?;
                viewer.wish(Wish::Lead).await;
            }
            ClientMessage::Suggest { text } => {
                let user_id = &self.caller.user_id;
                let name = self.app.roster.directory().name(user_id);
                self.entry.suggest(user_id.as_str(), Some(name), &text)?;
                self.connection.post(&ServerMessage::Suggested);
            }
            ClientMessage::KeepSeat => self.keeps_seat.store(true, Relaxed),
            ClientMessage::Clear => {
                self.may_act(0)?;
                viewer.wish(Wish::Clear).await;
            }
            // A pong tells the client that all that it sent before has taken effect.
            ClientMessage::Ping => viewer.wish(Wish::Settle).await,
            ClientMessage::Unknown => {}
            ClientMessage::WatchOnly { on } => {
                self.watch_only.store(on, Relaxed);
                self.be_present();
            }
            other => {
                let no_room =
                    || ErrorCode::WrongState.with("Reactions and voice are for Team Terminals.");
                self.admission.visit().ok_or_else(no_room)?.handle(other)?;
            }
        }
        Ok(())
    }

    /// Someone is in a room from the moment that they are shown its output.
    fn be_present(&self) {
        if let Some(visit) = self
            .admission
            .visit()
            .filter(|_| self.frames_sent.load(Relaxed) > 0)
        {
            visit.be_present(self.watch_only.load(Relaxed) || self.admission.terms.is_view_only);
        }
    }

    fn refuse(&self, error: ApiError) {
        self.connection.refuse(error, ServerMessage::Error);
    }
}
