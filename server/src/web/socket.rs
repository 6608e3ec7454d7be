//! What both WebSockets share: limits, heartbeats, malformed text and closing.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use axum::body::Bytes;
use axum::extract::FromRequestParts;
use axum::extract::ws::{CloseFrame, Message, WebSocket, WebSocketUpgrade};
use axum::http::request::Parts;
use axum::response::Response;
use futures::stream::{SplitSink, SplitStream};
use futures::{SinkExt, StreamExt};
use protocol::{ApiError, ErrorCode, close_code};
use serde::Serialize;
use serde::de::DeserializeOwned;
use tokio::sync::{Mutex, Notify, mpsc};
use tokio::time::{Instant, sleep, sleep_until, timeout};

use super::{App, Refusal};
use crate::metrics::METRICS;

const PING_INTERVAL: Duration = Duration::from_secs(10);
/// For a connection whose input is dated by its pongs.
const DATING_PING_INTERVAL: Duration = Duration::from_secs(2);
const SILENCE: Duration = Duration::from_secs(30);
const CLOSING: Duration = Duration::from_secs(1);
/// Larger than any valid message, so that one just over a limit gets an error and not a close.
const MESSAGE_BYTES: usize = 1024 * 1024;
/// The default is 128 KiB for each socket, and it is zeroed before every read.
const READ_BUFFER_BYTES: usize = 8 * 1024;
/// Small messages waiting behind a full socket. More are dropped: that client is not reading.
const OUTBOX_MESSAGES: usize = 1024;
const OUTBOX_BURST: usize = 32;

/// Why a connection ends.
pub struct Close {
    code: u16,
    reason: &'static str,
}

impl Close {
    pub const GONE: Self = Self::new(1001, "The connection went silent.");
    pub const ACCESS_REVOKED: Self =
        Self::new(close_code::ACCESS_REVOKED, "You no longer have access.");
    pub const REMOVED: Self = Self::new(close_code::TERMINAL_REMOVED, "The terminal was closed.");
    pub const HOST_AWAY: Self = Self::new(
        close_code::HOST_AWAY,
        "The terminal's machine is out of reach.",
    );
    pub const TOO_MANY_VIEWERS: Self = Self::new(
        close_code::TOO_MANY_VIEWERS,
        "This terminal has too many viewers.",
    );
    const RESTARTING: Self = Self::new(close_code::RESTARTING, "The server is restarting.");
    const TOO_LARGE: Self = Self::new(close_code::TOO_LARGE, "A message can have at most 1 MiB.");
    const MALFORMED: Self = Self::new(1002, "The frame is not valid WebSocket.");

    pub const fn new(code: u16, reason: &'static str) -> Self {
        Self { code, reason }
    }
}

pub fn text(message: &impl Serialize) -> Message {
    Message::text(serde_json::to_string(message).unwrap_or_default())
}

/// A request to open a WebSocket.
pub struct Upgrade(WebSocketUpgrade);

impl<S: Send + Sync> FromRequestParts<S> for Upgrade {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self, Refusal> {
        let upgrade = WebSocketUpgrade::from_request_parts(parts, state).await;
        upgrade
            .map(Self)
            .map_err(|problem| ErrorCode::BadInput.with(problem.body_text()).into())
    }
}

impl Upgrade {
    /// Accepts the socket, and keeps it until `converse` returns, it goes silent or the server stops.
    pub fn serve<F: Future<Output = Close> + Send>(
        self,
        app: Arc<App>,
        subprotocol: Option<&'static str>,
        converse: impl FnOnce(Arc<Connection>) -> F + Send + 'static,
    ) -> Response {
        let upgrade = self
            .0
            .protocols(subprotocol)
            .read_buffer_size(READ_BUFFER_BYTES);
        let upgrade = upgrade
            .max_message_size(MESSAGE_BYTES)
            .max_frame_size(MESSAGE_BYTES);
        upgrade.on_upgrade(async move |socket| {
            let _counted = app.connections.token();
            let (sink, stream) = socket.split();
            let (outbox, mut posted) = mpsc::channel(OUTBOX_MESSAGES);
            let last_heard = Instant::now().into();
            let connection = Arc::new(Connection {
                sink: sink.into(),
                stream: stream.into(),
                outbox,
                last_heard,
                opened: Instant::now(),
                answered_ping: Duration::ZERO.into(),
                dates_input: Notify::new(),
            });
            let close = tokio::select! {
                biased;
                () = app.shutdown.cancelled() => Close::RESTARTING,
                close = converse(connection.clone()) => close,
                Err(close) = connection.forward(&mut posted) => close,
                close = connection.heartbeat() => close,
            };
            let _ = timeout(CLOSING, connection.close(&mut posted, close)).await;
        })
    }
}

pub enum Incoming<Request> {
    Binary(Bytes),
    Message(Request),
    /// Text that is none of this socket's messages.
    Malformed(ApiError),
}

fn close_for(error: axum::Error) -> Close {
    match error.into_inner().downcast_ref() {
        Some(tungstenite::Error::Capacity(_)) => Close::TOO_LARGE,
        _ => Close::MALFORMED,
    }
}

pub struct Connection {
    sink: Mutex<SplitSink<WebSocket, Message>>,
    stream: Mutex<SplitStream<WebSocket>>,
    outbox: mpsc::Sender<Message>,
    last_heard: parking_lot::Mutex<Instant>,
    opened: Instant,
    /// When the last ping that was answered had been sent, counted from `opened`.
    answered_ping: parking_lot::Mutex<Duration>,
    dates_input: Notify,
}

impl Connection {
    /// Waits for room in the socket.
    pub async fn send(&self, message: Message) -> Result<(), Close> {
        self.sink
            .lock()
            .await
            .send(message)
            .await
            .map_err(|_| Close::GONE)
    }

    /// Never waits, so that reading is not held up by writing.
    pub fn post(&self, message: &impl Serialize) {
        let _ = self.outbox.try_send(text(message));
    }

    /// Waits for room behind what has been posted.
    pub async fn post_in_turn(&self, message: &impl Serialize) {
        let _ = self.outbox.send(text(message)).await;
    }

    /// `as_message` is this socket's form of an error.
    pub fn refuse<Reply: Serialize>(&self, error: ApiError, as_message: fn(ApiError) -> Reply) {
        METRICS.count_refusal(error.code);
        self.post(&as_message(error));
    }

    /// Pings more often, so that [`Self::greatest_age`] is close to the truth.
    pub fn date_input(&self) {
        self.dates_input.notify_one();
    }

    /// The longest that the message just received can have been on its way. A socket is ordered,
    /// so it was sent after the last pong, and no clock of the client's is needed.
    pub fn greatest_age(&self) -> Duration {
        self.opened
            .elapsed()
            .saturating_sub(*self.answered_ping.lock())
    }

    /// The next message that is not one of WebSocket's own.
    pub async fn receive<Request: DeserializeOwned>(&self) -> Result<Incoming<Request>, Close> {
        let mut stream = self.stream.lock().await;
        loop {
            // A burst of refused messages would fill the outbox before any of it was sent.
            if self.outbox.capacity() < OUTBOX_MESSAGES - OUTBOX_BURST {
                tokio::task::yield_now().await;
            }
            let message = stream.next().await.ok_or(Close::GONE)?.map_err(close_for)?;
            *self.last_heard.lock() = Instant::now();
            let json = match message {
                Message::Binary(bytes) => return Ok(Incoming::Binary(bytes)),
                Message::Text(json) => json,
                Message::Pong(payload) => {
                    if let Ok(sent) = payload[..].try_into().map(u64::from_be_bytes) {
                        *self.answered_ping.lock() = Duration::from_millis(sent);
                    }
                    continue;
                }
                Message::Close(_) | Message::Ping(_) => continue,
            };
            return Ok(match serde_json::from_str(&json) {
                Ok(message) => Incoming::Message(message),
                Err(error) => {
                    let problem = format!("The message is not valid: {:.200}.", error.to_string());
                    Incoming::Malformed(ErrorCode::BadInput.with(problem))
                }
            });
        }
    }

    async fn forward(&self, posted: &mut mpsc::Receiver<Message>) -> Result<Infallible, Close> {
        loop {
            self.send(posted.recv().await.ok_or(Close::GONE)?).await?;
        }
    }

    /// Pings keep proxies from dropping an idle socket, and find a dead one.
    async fn heartbeat(&self) -> Close {
        let mut interval = PING_INTERVAL;
        loop {
            let deadline = *self.last_heard.lock() + SILENCE;
            if deadline <= Instant::now() {
                return Close::GONE;
            }
            tokio::select! {
                () = sleep(interval) => {}
                () = self.dates_input.notified() => interval = DATING_PING_INTERVAL,
                () = sleep_until(deadline) => continue,
            }
            let sent = self.opened.elapsed().as_millis() as u64;
            let _ = self
                .outbox
                .try_send(Message::Ping(Bytes::copy_from_slice(&sent.to_be_bytes())));
        }
    }

    async fn close(&self, posted: &mut mpsc::Receiver<Message>, close: Close) -> Result<(), Close> {
        while let Ok(message) = posted.try_recv() {
            self.send(message).await?;
        }
        self.send(Message::Close(Some(CloseFrame {
            code: close.code,
            reason: close.reason.into(),
        })))
        .await?;
        // Closing with data unread would reset the connection, and could lose the reason.
        let mut stream = self.stream.lock().await;
        while let Some(Ok(_)) = stream.next().await {}
        if close.code == close_code::TOO_LARGE {
            // The stream has ended with the rest of that message unread; give the reason time.
            std::future::pending::<()>().await;
        }
        Ok(())
    }
}
