//! Serving one link: a task for each stream.

use std::collections::HashMap;
use std::future::poll_fn;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use parking_lot::Mutex;
use protocol::ApiError;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use super::{Host, connection, files, job, listener, news, survey, terminal, upload, viewer};
use crate::link::{CONNECTION_WINDOW, Distance, JobId, Receiver, Request, Sender, Stream};

/// An agent's input or a command, as JSON makes the most of them.
const REQUEST_BYTES: usize = 2 * 1024 * 1024;
/// For the last frames and answers of a host that is leaving.
const FAREWELL: Duration = Duration::from_millis(1500);

#[derive(Default)]
pub struct Link {
    pub closed: CancellationToken,
    /// What must be cleared away before another server hears from this host: jobs and uploads.
    pub chores: TaskTracker,
    /// Viewers, and calls about terminals.
    pub viewers: TaskTracker,
    /// Cancelling one ends that job.
    pub jobs: Mutex<HashMap<JobId, CancellationToken>>,
    pub callers: listener::Callers,
    pub keeps_seats: AtomicBool,
}

impl Host {
    /// Serves a link until it closes, and its jobs have ended.
    pub fn serve<Pipe: AsyncRead + AsyncWrite + Unpin + Send + 'static>(
        self: &Arc<Self>,
        pipe: Pipe,
        distance: Distance,
    ) -> impl Future<Output = ()> + use<Pipe> {
        let host = self.clone();
        self.links.track_future(async move {
            let link = Arc::<Link>::default();
            let accept = host.accept_streams(&link, pipe, distance);
            link.closed.run_until_cancelled(accept).await;
            link.closed.cancel();
            link.chores.close();
            link.chores.wait().await;
            host.standing.send_modify(|standing| {
                let is_latest = standing
                    .link
                    .as_ref()
                    .is_some_and(|latest| Arc::ptr_eq(latest, &link));
                standing.is_linked &= !is_latest;
            });
        })
    }

    async fn accept_streams(
        self: &Arc<Self>,
        link: &Arc<Link>,
        pipe: impl AsyncRead + AsyncWrite + Unpin,
        distance: Distance,
    ) -> Option<()> {
        let handshake = h2::server::Builder::new()
            .initial_window_size(distance.stream_window())
            .initial_connection_window_size(CONNECTION_WINDOW)
            // Many callers may give up at once, and that is no attack: a server is trusted.
            .max_pending_accept_reset_streams(usize::MAX)
            .max_local_error_reset_streams(None)
            .handshake(pipe);
        let mut connection = self.leaving.run_until_cancelled(handshake).await?.ok()?;
        while let Some(accepted) = self.leaving.run_until_cancelled(connection.accept()).await {
            let (request, mut response) = accepted?.ok()?;
            if let Ok(body) = response.send_response(http::Response::new(()), false) {
                let receiver = Receiver::of_request(request.into_body(), REQUEST_BYTES);
                let stream = Stream {
                    sender: Sender(body),
                    receiver,
                };
                tokio::spawn(self.clone().serve_stream(link.clone(), stream));
            }
        }
        link.jobs
            .lock()
            .values()
            .for_each(CancellationToken::cancel);
        connection.graceful_shutdown();
        timeout(FAREWELL, poll_fn(|context| connection.poll_closed(context)))
            .await
            .ok()?
            .ok()
    }

    /// Each part is boxed, so that a viewer's task does not hold room for a job's.
    async fn serve_stream(self: Arc<Self>, link: Arc<Link>, mut stream: Stream) {
        let Ok(request) = stream.receiver.message().await else {
            return;
        };
        // Nothing that a lost server asked may happen behind its successor's back.
        if link.closed.is_cancelled() {
            return;
        }
        let done = Ok::<(), ApiError>(());
        // An answer fails only when nobody waits for it.
        let _ = match request {
            Request::Follow(terms) => {
                Box::pin(news::report(&self, link, terms, stream.sender)).await
            }
            Request::Create(id, blueprint) => {
                let created = link
                    .chores
                    .track_future(terminal::create(&self, id, blueprint));
                stream.sender.message(&Box::pin(created).await).await
            }
            Request::Terminal(id, ask) => {
                Box::pin(
                    link.viewers
                        .track_future(terminal::answer(&self, id, ask, stream)),
                )
                .await
            }
            Request::View(id, hello) => {
                Box::pin(
                    link.viewers
                        .track_future(viewer::view(&self, &link, id, hello, stream)),
                )
                .await
            }
            Request::Job(id, plan) => {
                Box::pin(
                    link.chores
                        .track_future(job::run_job(&self, &link, id, plan, stream)),
                )
                .await
            }
            Request::EndJob(id) => {
                link.jobs.lock().get(&id).inspect(|ending| ending.cancel());
                stream.sender.message(&done).await
            }
            Request::Files(id, ask) => Box::pin(files::answer(&self, id, ask, stream)).await,
            Request::Connect(id, port) => {
                Box::pin(connection::connect(&self, id, port, stream)).await
            }
            Request::Upload { name, folder } => {
                let stored = upload::store(&self.uploads_root, folder, &name, &mut stream.receiver);
                let stored = Box::pin(link.chores.track_future(stored)).await;
                stream.sender.message(&stored).await
            }
            Request::FindFolder(path) => stream.sender.message(&self.find_folder(&path)).await,
            Request::Survey(asked) => Box::pin(survey::answer(&self, asked, stream)).await,
            Request::Listen => Box::pin(listener::listen(&link.callers, stream)).await,
            Request::Accept(id) => Box::pin(listener::accept(&link.callers, id, stream)).await,
            Request::Clock => {
                stream
                    .sender
                    .message(&Ok::<_, ApiError>(terminal::clock()))
                    .await
            }
            Request::ExpectReturn(seconds) => {
                self.standing.send_modify(|standing| {
                    standing
                        .terms
                        .iter_mut()
                        .for_each(|terms| terms.grace_seconds = terms.grace_seconds.max(seconds));
                });
                link.keeps_seats.store(true, Relaxed);
                stream.sender.message(&done).await
            }
            Request::Stop => {
                self.stop_requested.cancel();
                stream.sender.message(&done).await
            }
        };
    }
}
