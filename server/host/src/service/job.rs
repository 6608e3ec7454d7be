//! A job's stream: its pipes, its exit, and the end of what it left behind.

use std::path::PathBuf;
use std::time::Duration;

use bytes::Bytes;
use engine::{Exit, Job, Session};
use protocol::{ApiError, ErrorCode};
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWriteExt};
use tokio::process::{ChildStderr, ChildStdin, ChildStdout};
use tokio::sync::Mutex;
use tokio::time::{sleep, timeout};
use tokio_util::sync::CancellationToken;

use super::Host;
use super::link::Link;
use crate::link::{
    Broken, EndOfBytes, JobId, JobNews, JobPlan, Part, Program, Receiver, Sender, Stream,
};

/// As much as a pipe holds.
const READ_BYTES: usize = 64 * 1024;
/// A child that was left in the background can hold the pipes open for ever.
const DRAIN_AFTER_EXIT: Duration = Duration::from_millis(500);
/// How soon it is noticed that a job's background children have all gone.
const LEFTOVERS_INTERVAL: Duration = Duration::from_secs(60);
/// Between the hang-up and the kill, once the link is gone. The next server waits for this.
const ORPHAN_GRACE: Duration = Duration::from_millis(100);

pub async fn run_job(
    host: &Host,
    link: &Link,
    id: JobId,
    plan: JobPlan,
    stream: Stream,
) -> Result<(), Broken> {
    let Stream {
        mut sender,
        receiver,
    } = stream;
    let takes_input = matches!(plan.program, Program::Direct { .. });
    let folder = host
        .workspace_root
        .join(plan.folder.as_deref().unwrap_or_default());
    let folder: PathBuf = folder.components().collect();
    let command = host.shell.job(plan, &folder);
    let Job {
        stdin,
        stdout,
        stderr,
        exit,
        session,
    } = match host.engine.job(&command, takes_input) {
        Ok(job) => job,
        Err(error) => {
            let refusal = ErrorCode::Internal.with(error.to_string());
            return sender.message(&Err::<(), _>(refusal)).await;
        }
    };
    let ending = CancellationToken::new();
    link.jobs.lock().insert(id, ending.clone());
    let _ = sender.message(&Ok::<(), ApiError>(())).await;

    let has_exited = CancellationToken::new();
    let live = async {
        let follow = follow(sender, stdout, stderr, exit, &has_exited);
        let end = async {
            ending
                .run_until_cancelled(outlast(&session, &has_exited))
                .await;
            if is_running(&session, &has_exited).await {
                session.end().await;
            }
        };
        // Its stream stays open until both are over.
        let _kept = tokio::join!(follow, end);
    };
    let feed = async {
        feed(receiver, stdin).await;
        ending.cancel();
        link.closed.cancelled().await;
    };
    let is_orphan = tokio::select! {
        () = live => false,
        () = feed => true,
        () = link.closed.cancelled() => true,
    };
    if is_orphan && is_running(&session, &has_exited).await {
        session.end_within(ORPHAN_GRACE).await;
    }
    link.jobs.lock().remove(&id);
    Ok(())
}

/// Once its leader has exited, a session's id may be someone else's.
async fn is_running(session: &Session, has_exited: &CancellationToken) -> bool {
    !has_exited.is_cancelled() || session.has_leftovers().await
}

/// Returns once the job and what it left in the background are gone.
async fn outlast(session: &Session, has_exited: &CancellationToken) {
    has_exited.cancelled().await;
    while session.has_leftovers().await {
        sleep(LEFTOVERS_INTERVAL).await;
    }
}

/// Returns when the server lets go of the stream.
async fn feed(mut receiver: Receiver, mut stdin: Option<ChildStdin>) {
    while let Ok(part) = receiver.part().await {
        match (part, &mut stdin) {
            (Part::Bytes(bytes), Some(stdin)) => _ = stdin.write_all(&bytes).await,
            (Part::Message(EndOfBytes {}), _) => stdin = None,
            _ => {}
        }
    }
}

/// Sends the output and the exit, and gives the sender back.
async fn follow(
    sender: Sender,
    stdout: ChildStdout,
    stderr: ChildStderr,
    exit: Exit,
    has_exited: &CancellationToken,
) -> Sender {
    let sender = Mutex::new(sender);
    let overdue = CancellationToken::new();
    let drained = CancellationToken::new();
    let copy_both = async {
        tokio::join!(
            copy(stdout, Part::Bytes, &sender, &overdue),
            copy(stderr, Part::ErrorBytes, &sender, &overdue),
        );
        drained.cancel();
    };
    let tell_exit = async {
        let code = exit.await.unwrap_or(-1);
        has_exited.cancel();
        let _ = sender.lock().await.message(&JobNews::Exited(code)).await;
        let _ = timeout(DRAIN_AFTER_EXIT, drained.cancelled()).await;
        overdue.cancel();
    };
    tokio::join!(copy_both, tell_exit);
    let mut sender = sender.into_inner();
    let _ = sender.message(&JobNews::Drained).await;
    sender
}

async fn copy(
    mut pipe: impl AsyncRead + Unpin + Send + 'static,
    as_part: fn(Bytes) -> Part<JobNews>,
    sender: &Mutex<Sender>,
    overdue: &CancellationToken,
) {
    let mut buffer = vec![0; READ_BYTES];
    let mut is_last = false;
    while !is_last {
        // However late this is, one more read takes all that the pipe held at the exit.
        is_last = overdue.is_cancelled();
        let count = tokio::select! {
            biased;
            count = pipe.read(&mut buffer) => count.unwrap_or(0),
            () = overdue.cancelled() => 0,
        };
        if count == 0 {
            break;
        }
        let part = as_part(Bytes::copy_from_slice(&buffer[..count]));
        let _ = sender.lock().await.part(&part).await;
    }
    // Closing the pipe would kill a child that was left in the background, at its next write.
    tokio::spawn(async move { tokio::io::copy(&mut pipe, &mut tokio::io::sink()).await });
}
