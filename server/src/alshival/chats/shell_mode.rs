//! `!` commands.

use std::sync::Arc;
use std::time::Duration;

use encoding_rs::UTF_8;
use engine::{Command, Job, Session};
use protocol::chat::{Accepted, Body, Row, STREAM_BYTES, ShellRun, ShellStatus, Stream};
use protocol::{ApiError, ErrorCode, RowId};
use tokio::io::{AsyncRead, AsyncReadExt};
use tokio::time::{Instant, sleep, sleep_until, timeout};
use tokio_util::sync::CancellationToken;

use super::Chats;
use super::chat::Chat;

/// As much as a pipe holds.
const READ_BYTES: usize = 64 * 1024;
/// A child that was left in the background can hold the pipes open for ever.
const DRAIN_AFTER_EXIT: Duration = Duration::from_millis(500);
/// A crash loses no more of the output than this.
const SAVE_INTERVAL: Duration = Duration::from_secs(2);
/// Output that trickles is shown this often at most.
const SHOW_INTERVAL: Duration = Duration::from_millis(30);
/// How soon it is noticed that a command's background children have all gone.
const LEFTOVERS_INTERVAL: Duration = Duration::from_secs(60);
/// What a shell reports for a command that cannot be run.
const CANNOT_RUN: i32 = 126;

impl Chats {
    pub(super) async fn start_command(
        &self,
        chat: Arc<Chat>,
        row_id: RowId,
        command: String,
    ) -> Result<Accepted, ApiError> {
        let to_run = self.launcher.login_shell(&command);
        let id = row_id.clone();
        let added = chat.change(move |state, controls| {
            if state.item(&id).is_some() {
                return Ok(None);
            }
            if state.rows().any(Row::is_running_command) {
                return Err(ErrorCode::WrongState
                    .with("A command is still running in this chat. Wait for it, or cancel it."));
            }
            state.make_room()?;
            state.add_as(
                &id,
                Body::Shell(ShellRun {
                    command,
                    ..ShellRun::default()
                }),
                None,
            );
            let cancel = CancellationToken::new();
            controls.command = Some((id, cancel.clone()));
            Ok(Some(cancel))
        });
        if let Some(cancel) = added.await? {
            self.spawn(
                &chat,
                self.clone()
                    .run_command(chat.clone(), row_id.clone(), to_run, cancel),
            );
        }
        Ok(Accepted { row_id })
    }

    async fn run_command(
        self,
        chat: Arc<Chat>,
        row_id: RowId,
        command: Command,
        cancel: CancellationToken,
    ) {
        let job = self.launcher.host.job(&command);
        let session = job.as_ref().ok().map(|job| job.session.clone());
        let (status, exit_code) = match job {
            Ok(job) => follow(&chat, &row_id, job, cancel).await,
            Err(error) => {
                let folder = command.folder.display();
                let problem = format!("The shell could not start in {folder}: {error}\n");
                append(&chat, &row_id, Stream::Stderr, problem).await;
                (ShellStatus::Completed, Some(CANNOT_RUN))
            }
        };
        let _ = chat
            .record(move |state, _| state.end_command(&row_id, status, exit_code))
            .await;
        if let Some(session) = session {
            end_with_chat(&chat, session).await;
        }
    }
}

/// What a command left in the background runs on until its chat is deleted or the server stops.
async fn end_with_chat(chat: &Chat, session: Session) {
    while session.has_leftovers().await {
        if timeout(LEFTOVERS_INTERVAL, chat.closed.cancelled())
            .await
            .is_ok()
        {
            return session.end_leftovers().await;
        }
    }
}

async fn follow(
    chat: &Arc<Chat>,
    row_id: &RowId,
    job: Job,
    cancel: CancellationToken,
) -> (ShellStatus, Option<i32>) {
    let Job {
        stdout,
        stderr,
        exit,
        session,
    } = job;
    let (ending, has_ended) = tokio::sync::oneshot::channel();
    let wait = async {
        let status = tokio::select! {
            // Once it has exited, a cancel changes nothing.
            biased;
            code = exit => (ShellStatus::Completed, code.ok()),
            () = cancel.cancelled() => (ShellStatus::Cancelled, None),
            () = chat.closed.cancelled() => (ShellStatus::Interrupted, None),
        };
        if status.0 != ShellStatus::Completed {
            session.end().await;
        }
        let _ = ending.send(());
        status
    };
    let read = async {
        let overdue = CancellationToken::new();
        let both = futures::future::join(
            copy(chat, row_id, Stream::Stdout, stdout, &overdue),
            copy(chat, row_id, Stream::Stderr, stderr, &overdue),
        );
        let give_up = async {
            let _ = has_ended.await;
            sleep(DRAIN_AFTER_EXIT).await;
            overdue.cancel();
            std::future::pending().await
        };
        let keep_saving = async {
            loop {
                sleep(SAVE_INTERVAL).await;
                chat.save().await;
            }
        };
        tokio::select! {
            _ = both => {}
            () = give_up => {}
            () = keep_saving => {}
        }
    };
    tokio::join!(wait, read).0
}

async fn copy(
    chat: &Arc<Chat>,
    row_id: &RowId,
    stream: Stream,
    mut pipe: impl AsyncRead + Unpin + Send + 'static,
    overdue: &CancellationToken,
) {
    let mut decoder = UTF_8.new_decoder_without_bom_handling();
    let mut bytes = vec![0; READ_BYTES];
    let mut unshown = String::new();
    let mut next_showing = Instant::now();
    let mut is_last = false;
    while !is_last {
        // However late this is, one more read takes all that the pipe held at the exit.
        let is_overdue = overdue.is_cancelled();
        let count = tokio::select! {
            biased;
            count = pipe.read(&mut bytes) => Some(count.unwrap_or(0)),
            () = overdue.cancelled() => Some(0),
            () = sleep_until(next_showing), if !unshown.is_empty() => None,
        };
        if let Some(count) = count {
            is_last = is_overdue || count == 0;
            unshown.reserve(decoder.max_utf8_buffer_length(count).unwrap_or(0));
            let _ = decoder.decode_to_string(&bytes[..count], &mut unshown, is_last);
        }
        if is_last || unshown.len() >= STREAM_BYTES || Instant::now() >= next_showing {
            append(chat, row_id, stream, std::mem::take(&mut unshown)).await;
            next_showing = Instant::now() + SHOW_INTERVAL;
        }
    }
    // Closing the pipe would kill a child that was left in the background, at its next write.
    let discard = async move { tokio::io::copy(&mut pipe, &mut tokio::io::sink()).await };
    tokio::spawn(chat.closed.clone().run_until_cancelled_owned(discard));
}

async fn append(chat: &Arc<Chat>, row_id: &RowId, stream: Stream, text: String) {
    let row_id = row_id.clone();
    let shown = chat.show(move |state, _| {
        if let Some(Body::Shell(run)) = state.body_mut(&row_id) {
            run.append(stream, &text);
        }
    });
    let _ = shown.await;
}
