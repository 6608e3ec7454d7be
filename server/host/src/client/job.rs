//! A program on pipes, run by a host.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use protocol::ApiError;
use tokio::io::{AsyncReadExt, AsyncWriteExt, DuplexStream, duplex};
use tokio::sync::oneshot;
use tokio_util::sync::{CancellationToken, DropGuard};

use super::{Client, SMALL_ANSWER_BYTES};
use crate::link::{EndOfBytes, JobId, JobNews, JobPlan, Part, Receiver, Request, Sender, Stream};

/// As much as a pipe holds.
const PIPE_BYTES: usize = 64 * 1024;

/// Its output ends soon after its exit, even if a child that it left still has the pipes. Output
/// that is neither read nor dropped holds up the rest.
pub struct Job {
    pub stdin: DuplexStream,
    pub stdout: DuplexStream,
    pub stderr: DuplexStream,
    /// It fails if the host is lost first.
    pub exit: oneshot::Receiver<i32>,
    pub session: Session,
}

/// A job's program and all that it started. Dropping the last clone ends them.
#[derive(Clone)]
pub struct Session {
    ending: CancellationToken,
    gone: CancellationToken,
    _ends_when_dropped: Arc<DropGuard>,
}

impl Session {
    /// Hangs up on its processes, kills those that stay, and waits until they are gone.
    pub async fn end(&self) {
        self.ending.cancel();
        self.gone().await;
    }

    /// Waits until nothing of it runs, which the host can take a minute to notice.
    pub async fn gone(&self) {
        self.gone.cancelled().await;
    }
}

impl Client {
    /// Starts a job, which ends when the link does. A refusal gives the system's own words.
    pub async fn job(&self, plan: JobPlan) -> Result<Job, ApiError> {
        if plan.folder.is_some() {
            self.require_version(4)?;
        }
        let id = JobId(self.0.jobs_started.fetch_add(1, Relaxed));
        let Stream {
            sender,
            mut receiver,
        } = self
            .open(&Request::Job(id, plan), SMALL_ANSWER_BYTES)
            .await?;
        self.answer::<()>(&mut receiver).await?;

        let (stdin, from_stdin) = duplex(PIPE_BYTES);
        let (stdout, to_stdout) = duplex(PIPE_BYTES);
        let (stderr, to_stderr) = duplex(PIPE_BYTES);
        let (exited, exit) = oneshot::channel();
        let ending = CancellationToken::new();
        let gone = CancellationToken::new();
        let session = Session {
            ending: ending.clone(),
            gone: gone.clone(),
            _ends_when_dropped: ending.clone().drop_guard().into(),
        };
        let client = self.clone();
        tokio::spawn(async move {
            let _gone = gone.drop_guard();
            // By a stream of its own, because the job may not be reading its input.
            let end_when_asked = async {
                ending.cancelled().await;
                let _ = client.call::<()>(&Request::EndJob(id)).await;
                std::future::pending().await
            };
            tokio::select! {
                () = client.receive_output(receiver, to_stdout, to_stderr, exited) => {}
                () = send_input(from_stdin, sender) => {}
                () = end_when_asked => {}
            }
        });
        Ok(Job {
            stdin,
            stdout,
            stderr,
            exit,
            session,
        })
    }

    async fn receive_output(
        &self,
        mut receiver: Receiver,
        mut stdout: DuplexStream,
        mut stderr: DuplexStream,
        exited: oneshot::Sender<i32>,
    ) {
        let mut exited = Some(exited);
        // A write fails when nobody wants that output.
        while let Ok(part) = self.judge(receiver.part().await) {
            match part {
                Part::Bytes(bytes) => _ = stdout.write_all(&bytes).await,
                Part::ErrorBytes(bytes) => _ = stderr.write_all(&bytes).await,
                Part::Message(JobNews::Exited(code)) => {
                    _ = exited.take().map(|exited| exited.send(code))
                }
                Part::Message(JobNews::Drained) => {
                    _ = tokio::join!(stdout.shutdown(), stderr.shutdown())
                }
            }
        }
    }
}

/// Never returns, since dropping the sender would end the job.
async fn send_input(mut stdin: DuplexStream, mut sender: Sender) {
    let mut buffer = vec![0; PIPE_BYTES];
    while let Ok(count @ 1..) = stdin.read(&mut buffer).await {
        let _ = sender.bytes(&buffer[..count]).await;
    }
    let _ = sender.message(&EndOfBytes {}).await;
    std::future::pending().await
}
