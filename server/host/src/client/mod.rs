//! The server's end of a link. It trusts nothing that a host says: each part is bounded, and the
//! first one that is not valid closes the link. No program's output can make a host send one.

mod files;
mod job;
mod listener;
mod news;
mod survey;
mod terminal;
mod upload;
mod viewer;

use std::sync::atomic::AtomicU64;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use bytes::Bytes;
use h2::client::SendRequest;
use protocol::{ApiError, ErrorCode};
use serde::de::DeserializeOwned;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;

use crate::link::{Broken, CONNECTION_WINDOW, Distance, Receiver, Request, Sender, Stream};
pub use files::Opened;
pub use job::{Job, Session};
pub use listener::Listener;
pub use news::Newsfeed;
pub use terminal::{Mirror, Terminal};
pub use viewer::{Seen, Viewer};

/// For an answer that holds no output.
const SMALL_ANSWER_BYTES: usize = 256 * 1024;
/// Long enough for a whole scrollback on a slow link.
const ANSWER_TIME: Duration = Duration::from_secs(60);
const REFUSAL_CHARS: usize = 1000;
const HEADER_BYTES: u32 = 1024;
/// What it may cost to hold unread frames that are tiny, which a window does not count.
const SMALL_FRAMES_BYTES: usize = 64 * 1024 * 1024;

/// A link to one host. Its clones are equal to it.
#[derive(Clone)]
pub struct Client(Arc<Link>);

struct Link {
    requests: SendRequest<Bytes>,
    closed: CancellationToken,
    fault: Arc<OnceLock<String>>,
    /// Cancelled a moment after `closed`, once any fault is known.
    settled: CancellationToken,
    jobs_started: AtomicU64,
    /// Known once the host has greeted.
    version: OnceLock<u32>,
    distance: Distance,
}

impl PartialEq for Client {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

/// The link failed before the host had answered.
#[derive(Debug, thiserror::Error)]
#[error("The machine did not answer.")]
pub struct NoAnswer;

impl From<NoAnswer> for ApiError {
    fn from(error: NoAnswer) -> Self {
        ErrorCode::OutsideFailure.with(error.to_string())
    }
}

impl Client {
    /// Begins a link over `pipe`. It lasts until it is closed or fails, or every clone is dropped.
    pub async fn over(
        pipe: impl AsyncRead + AsyncWrite + Unpin + Send + 'static,
        distance: Distance,
    ) -> Result<Self, NoAnswer> {
        let (requests, connection) = h2::client::Builder::new()
            .initial_window_size(distance.stream_window())
            .initial_connection_window_size(CONNECTION_WINDOW)
            .max_header_list_size(HEADER_BYTES)
            .data_frame_budget(SMALL_FRAMES_BYTES)
            .enable_push(false)
            .handshake(pipe)
            .await
            .map_err(|_| NoAnswer)?;
        let closed = CancellationToken::new();
        let fault = Arc::<OnceLock<String>>::default();
        let settled = CancellationToken::new();
        let client = Self(Arc::new(Link {
            settled: settled.clone(),
            requests,
            closed: closed.clone(),
            fault: fault.clone(),
            jobs_started: AtomicU64::new(0),
            version: OnceLock::new(),
            distance,
        }));
        tokio::spawn(async move {
            if let Some(Err(error)) = closed.run_until_cancelled(connection).await
                && error.is_library()
            {
                let _ = fault.set(Broken::Rubbish.to_string());
            }
            closed.cancel();
            settled.cancel();
        });
        Ok(client)
    }

    /// Cuts the link at once. The host's jobs end, and its terminals live on.
    pub fn close(&self) {
        self.0.closed.cancel();
    }

    /// Waits until the link is over.
    pub async fn closed(&self) {
        self.0.closed.cancelled().await;
    }

    /// Whether the link is over.
    pub fn is_closed(&self) -> bool {
        self.0.closed.is_cancelled()
    }

    fn require_version(&self, version: u32) -> Result<(), ApiError> {
        match self.0.version.get().is_some_and(|spoken| *spoken < version) {
            true => Err(ErrorCode::WrongState.with(
                "That runs under an older release, which cannot do this. Upgrade its machine if it is on another, and for a terminal open a new one.",
            )),
            false => Ok(()),
        }
    }

    /// What the host did wrong, if that is why the link closed.
    pub async fn fault(&self) -> Option<&str> {
        if self.is_closed() {
            self.0.settled.cancelled().await;
        }
        self.0.fault.get().map(String::as_str)
    }

    /// The absolute form of a path that must be a folder in the host's workspace.
    pub async fn find_folder(&self, path: String) -> Result<String, ApiError> {
        self.call(&Request::FindFolder(path)).await
    }

    /// Has the host keep who leads each terminal, and wait at least this long for the next server.
    pub async fn expect_return(&self, seconds: u32) -> Result<(), ApiError> {
        self.call(&Request::ExpectReturn(seconds)).await
    }

    /// Returns once the host has ended all that it runs, and is about to exit.
    pub async fn stop(&self) {
        if self.call::<()>(&Request::Stop).await.is_ok() {
            self.closed().await;
        }
    }

    async fn call<T: DeserializeOwned>(&self, request: &Request) -> Result<T, ApiError> {
        self.call_within(request, SMALL_ANSWER_BYTES, ANSWER_TIME)
            .await
    }

    async fn call_within<T: DeserializeOwned>(
        &self,
        request: &Request,
        limit: usize,
        time: Duration,
    ) -> Result<T, ApiError> {
        let call = async {
            // Dropping its sender would tell the host that nobody waits.
            let mut stream = self.open(request, limit).await?;
            self.answer(&mut stream.receiver).await
        };
        timeout(time, call).await.map_err(|_| NoAnswer)?
    }

    /// `limit` bounds each part that comes back.
    async fn open(&self, request: &Request, limit: usize) -> Result<Stream, NoAnswer> {
        let head = http::Request::post("http://host/")
            .body(())
            .map_err(|_| NoAnswer)?;
        let open = async {
            self.0
                .requests
                .clone()
                .ready()
                .await?
                .send_request(head, false)
        };
        let (response, body) = open.await.map_err(|_| {
            // Such as when it has used up its stream ids.
            self.close();
            NoAnswer
        })?;
        let mut sender = Sender(body);
        sender.message(request).await.map_err(|_| NoAnswer)?;
        Ok(Stream {
            sender,
            receiver: Receiver::of_response(response, limit),
        })
    }

    async fn answer<T: DeserializeOwned>(&self, receiver: &mut Receiver) -> Result<T, ApiError> {
        match receiver.message::<Result<T, ApiError>>().await {
            // A screen can be made as large, so it costs only this call.
            Err(Broken::TooLarge(_)) => {
                Err(ErrorCode::TooLarge.with("The machine's answer is too large."))
            }
            received => self.judge(received)?.map_err(tamed),
        }
    }

    /// Closes the link if the host is at fault.
    fn judge<T>(&self, received: Result<T, Broken>) -> Result<T, NoAnswer> {
        received.map_err(|broken| {
            if matches!(broken, Broken::Rubbish | Broken::TooLarge(_)) {
                let _ = self.0.fault.set(broken.to_string());
                self.close();
            }
            NoAnswer
        })
    }
}

/// A host's refusal, which cannot pass for one about the caller's sign-in or rights.
fn tamed(refusal: ApiError) -> ApiError {
    use ErrorCode::{BadInput, Internal, OverLimit, TooLarge, TooLate, WrongState};
    let code = match refusal.code {
        code @ (BadInput | WrongState | TooLarge | TooLate | OverLimit) => code,
        _ => Internal,
    };
    code.with(
        refusal
            .message
            .chars()
            .take(REFUSAL_CHARS)
            .collect::<String>(),
    )
}
