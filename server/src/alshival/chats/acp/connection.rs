//! The process, its pipes, and why it ended.

use std::collections::VecDeque;
use std::io;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use agent_client_protocol::v1::schema::{
    CreateElicitationRequest, RequestPermissionRequest, SessionNotification,
};
use agent_client_protocol::{self as acp, Lines};
use futures::{Stream, StreamExt};
use host::client::{Job, Session};
use serde::Deserialize;
use tokio::io::{AsyncReadExt, AsyncWriteExt, DuplexStream};
use tokio::sync::{mpsc, oneshot};
use tokio::time::timeout;
use tokio_util::codec::{FramedRead, LinesCodec};
use tokio_util::sync::CancellationToken;
use tokio_util::task::AbortOnDropHandle;

use super::{Event, Fault, Peer, quirks, reports, requests};
use crate::text;

/// Reports that the chat has not yet taken. Past this the agent's output is not read.
const QUEUED_EVENTS: usize = 64;
const LINE_BYTES: usize = 16 * 1024 * 1024;
/// The end of its standard error is shown when it dies. It is never logged.
const STDERR_BYTES: usize = 1024;
const QUOTED_GARBAGE_BYTES: usize = 200;
/// For its last messages, and its last words, to arrive.
const LAST_WORDS: Duration = Duration::from_millis(300);

pub struct Connection {
    /// Closes once the agent is of no more use.
    pub events: mpsc::Receiver<Event>,
    peer: oneshot::Receiver<Peer>,
    /// Cancelled as soon as it dies or prints garbage. The cause follows, after its last words.
    pub failing: CancellationToken,
    cause: Arc<OnceLock<String>>,
    session: Session,
    _task: AbortOnDropHandle<()>,
}

impl Connection {
    pub fn over(job: Job) -> Self {
        let (reports, events) = mpsc::channel(QUEUED_EVENTS);
        let (connected, peer) = oneshot::channel();
        let cause = Arc::<OnceLock<_>>::default();
        let session = job.session.clone();
        let failing = CancellationToken::new();
        let task = tokio::spawn(supervise(
            job,
            reports,
            connected,
            failing.clone(),
            cause.clone(),
        ));
        Self {
            events,
            peer,
            failing,
            cause,
            session,
            _task: AbortOnDropHandle::new(task),
        }
    }

    /// Call it once.
    pub async fn peer(&mut self) -> Result<Peer, Fault> {
        (&mut self.peer).await.map_err(|_| self.fault())
    }

    pub fn is_broken(&self) -> bool {
        self.cause.get().is_some()
    }

    pub fn fault(&self) -> Fault {
        Fault::Broken(
            self.cause
                .get()
                .cloned()
                .unwrap_or_else(|| "The agent has gone.".into()),
        )
    }

    pub async fn end(self) {
        let session = self.session.clone();
        // Closing its input is what asks an agent to leave.
        drop(self);
        session.end().await;
    }
}

/// The library never sees a pipe fail, so that the cause is known before any request does.
async fn supervise(
    job: Job,
    reports: mpsc::Sender<Event>,
    connected: oneshot::Sender<Peer>,
    failing: CancellationToken,
    cause: Arc<OnceLock<String>>,
) {
    let Job {
        stdin,
        stdout,
        stderr,
        mut exit,
        ..
    } = job;
    let (spoiled, mut garbage) = mpsc::channel(1);
    let outgoing = futures::sink::unfold(stdin, |mut stdin, line: String| async move {
        let _ = stdin.write_all((line + "\n").as_bytes()).await;
        io::Result::Ok(stdin)
    });
    let incoming = messages(stdout, reports.clone(), spoiled).chain(futures::stream::pending());
    let updates = reports.clone();
    let permissions = reports.clone();
    let questions = reports;
    let protocol = acp::Client
        .v1()
        .on_receive_notification(
            async move |notification: SessionNotification, _| {
                let update = notification.update;
                let event = quirks::event(&update).unwrap_or_else(|| reports::event(update));
                let _ = updates.send(event).await;
                Ok(())
            },
            acp::on_receive_notification!(),
        )
        .on_receive_request(
            async move |request: RequestPermissionRequest, responder, _| {
                let _ = permissions
                    .send(requests::permission(request, responder))
                    .await;
                Ok(())
            },
            acp::on_receive_request!(),
        )
        .on_receive_request(
            async move |request: CreateElicitationRequest, responder, _| {
                if let Some(question) = requests::question(request, responder) {
                    let _ = questions.send(question).await;
                }
                Ok(())
            },
            acp::on_receive_request!(),
        )
        .connect_with(
            Lines::new(Box::pin(outgoing), Box::pin(incoming)),
            async |peer: Peer| {
                let _ = connected.send(peer);
                std::future::pending::<Result<(), acp::Error>>().await
            },
        );
    let mut protocol = std::pin::pin!(protocol);

    let mut last_words = VecDeque::new();
    let wait = async {
        let mut listen = std::pin::pin!(keep_tail(stderr, &mut last_words));
        let problem = tokio::select! {
            Some(problem) = garbage.recv() => problem,
            code = &mut exit => match code {
                Ok(code) => format!("The agent exited with code {code}."),
                Err(_) => "The agent was lost with the process that runs the server's shells.".into(),
            },
            never = &mut listen => match never {},
        };
        failing.cancel();
        let _ = timeout(LAST_WORDS, listen).await;
        problem
    };
    let problem = tokio::select! {
        problem = wait => problem,
        _ = &mut protocol => "The agent broke the protocol.".into(),
    };
    let said = String::from_utf8_lossy(last_words.make_contiguous());
    let _ = cause.set(format!("{problem}\n{}", said.trim()).trim_end().into());
}

/// Ends at the first line that is not a message, and says what was wrong with it.
fn messages(
    stdout: DuplexStream,
    reports: mpsc::Sender<Event>,
    spoiled: mpsc::Sender<String>,
) -> impl Stream<Item = io::Result<String>> {
    #[derive(Deserialize)]
    struct Envelope {
        #[serde(rename = "jsonrpc")]
        _version: String,
    }
    let lines = FramedRead::new(stdout, LinesCodec::new_with_max_length(LINE_BYTES));
    futures::stream::unfold(
        (lines, reports, spoiled),
        |(mut lines, reports, spoiled)| async move {
            // The library's own queues have no bound.
            drop(reports.reserve().await.ok()?);
            let problem = loop {
                match lines.next().await? {
                    Ok(line) if line.trim().is_empty() => {}
                    Ok(line) if serde_json::from_str::<Envelope>(&line).is_ok() => {
                        return Some((Ok(line), (lines, reports, spoiled)));
                    }
                    Ok(line) => break text::clipped(&line, QUOTED_GARBAGE_BYTES),
                    Err(error) => break error.to_string(),
                }
            };
            let _ = spoiled.try_send(format!(
                "The agent printed something that is not ACP: {problem}"
            ));
            None
        },
    )
}

async fn keep_tail(mut pipe: DuplexStream, tail: &mut VecDeque<u8>) -> std::convert::Infallible {
    let mut bytes = [0; STDERR_BYTES];
    while let Ok(count @ 1..) = pipe.read(&mut bytes).await {
        tail.extend(&bytes[..count]);
        tail.drain(..tail.len().saturating_sub(STDERR_BYTES));
    }
    std::future::pending().await
}
