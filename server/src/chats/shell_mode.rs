//! `!` commands.

use std::sync::Arc;
use std::time::Duration;

use encoding_rs::UTF_8;
use engine::Job;
use protocol::chat::{Accepted, Body, Row, ShellRun, ShellStatus, Stream};
use protocol::{ApiError, ErrorCode};
use tokio::io::{AsyncRead, AsyncReadExt};
use tokio::time::sleep;
use tokio_util::sync::CancellationToken;

use super::Chats;
use super::chat::Chat;
use super::state::State;

/// As much as a pipe holds.
const READ_BYTES: usize = 64 * 1024;
/// A child that was left in the background can hold the pipes open for ever.
const DRAIN_AFTER_EXIT: Duration = Duration::from_millis(500);
/// A crash loses no more of the output than this.
const SAVE_INTERVAL: Duration = Duration::from_secs(2);
/// What a shell reports for a command that cannot be run.
const CANNOT_RUN: i32 = 126;

impl Chats {
    pub(super) async fn start_command(
        self,
        chat: Arc<Chat>,
        row_id: String,
        command: String,
    ) -> Result<Accepted, ApiError> {
        let (to_run, cancel) = (self.launcher.login_shell(&command), CancellationToken::new());
        let add = |state: &mut State| {
            if state.item(&row_id).is_some() {
                return Ok(false);
            }
            if state.rows().any(Row::is_running_command) {
                return Err(ErrorCode::WrongState
                    .with("A command is still running in this chat. Wait for it, or cancel it."));
            }
            state.make_room()?;
            state.add_as(&row_id, Body::Shell(ShellRun { command, ..ShellRun::default() }), None);
            *chat.command.lock() = Some((row_id.clone(), cancel.clone()));
            Ok(true)
        };
        let is_new = chat.change(add).await?;
        if !is_new {
            return Ok(Accepted { row_id });
        }
        let (job, id) = (Job::start(&to_run), row_id.clone());
        self.tasks.clone().spawn(async move {
            let (status, exit_code) = match job {
                Ok(job) => follow(&chat, &id, job, cancel).await,
                Err(error) => {
                    let problem = format!(
                        "The shell could not start in {}: {error}\n",
                        to_run.folder.display()
                    );
                    append(&chat, &id, Stream::Stderr, &problem).await;
                    (ShellStatus::Completed, Some(CANNOT_RUN))
                }
            };
            chat.record(|state| state.end_command(&id, status, exit_code)).await;
            self.wake(&chat);
        });
        Ok(Accepted { row_id })
    }
}

async fn follow(
    chat: &Chat,
    row_id: &str,
    job: Job,
    cancel: CancellationToken,
) -> (ShellStatus, Option<i32>) {
    let Job { stdout, stderr, exit, processes } = job;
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
            processes.end().await;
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
    chat: &Chat,
    row_id: &str,
    stream: Stream,
    mut pipe: impl AsyncRead + Unpin + Send + 'static,
    overdue: &CancellationToken,
) {
    let (mut decoder, mut bytes) = (UTF_8.new_decoder_without_bom_handling(), vec![0; READ_BYTES]);
    let mut is_last = false;
    while !is_last {
        // However late this is, one more read takes all that the pipe held at the exit.
        is_last = overdue.is_cancelled();
        let count = tokio::select! {
            biased;
            count = pipe.read(&mut bytes) => count.unwrap_or(0),
            () = overdue.cancelled() => 0,
        };
        is_last |= count == 0;
        let mut text = String::with_capacity(decoder.max_utf8_buffer_length(count).unwrap_or(0));
        let _ = decoder.decode_to_string(&bytes[..count], &mut text, is_last);
        append(chat, row_id, stream, &text).await;
    }
    // Closing the pipe would kill a child that was left in the background, at its next write.
    let discard = async move { tokio::io::copy(&mut pipe, &mut tokio::io::sink()).await };
    tokio::spawn(chat.closed.clone().run_until_cancelled_owned(discard));
}

async fn append(chat: &Chat, row_id: &str, stream: Stream, text: &str) {
    let append = |state: &mut State| {
        if let Some(Body::Shell(run)) = state.body_mut(row_id) {
            run.append(stream, text);
        }
    };
    chat.show(append).await;
}
