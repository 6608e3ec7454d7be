//! `!` commands.

use std::sync::Arc;
use std::time::Duration;

use encoding_rs::UTF_8;
use host::client::Job;
use protocol::chat::{Accepted, Body, Row, STREAM_BYTES, ShellRun, ShellStatus, Stream};
use protocol::{ApiError, ErrorCode, RowId};
use tokio::io::{AsyncReadExt, DuplexStream};
use tokio::time::{Instant, sleep, sleep_until};
use tokio_util::sync::CancellationToken;

use super::Chats;
use super::chat::Chat;
use super::news::title;

/// As much as a pipe holds.
const READ_BYTES: usize = 64 * 1024;

/// A crash loses no more of the output than this.
const SAVE_INTERVAL: Duration = Duration::from_secs(2);
/// Output that trickles is shown this often at most.
const SHOW_INTERVAL: Duration = Duration::from_millis(30);

/// What a shell reports for a command that cannot be run.
const CANNOT_RUN: i32 = 126;

impl Chats {
    pub(super) async fn start_command(
        &self,
        chat: Arc<Chat>,
        row_id: RowId,
        command: String,
    ) -> Result<Accepted, ApiError> {
        let to_run = command.clone();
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
            state
                .head
                .title
                .get_or_insert_with(|| title(&format!("!{command}")));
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
        command: String,
        cancel: CancellationToken,
    ) {
        let start = async {
            let venue = self.launcher.venue_of(&chat).await?;
            let cwd = chat.read(|state| state.head.setting.cwd.clone());
            venue.start_script(command, venue.folder(cwd).await?).await
        };
        let job = start.await;
        let session = job.as_ref().ok().map(|job| job.session.clone());
        let (status, exit_code) = match job {
            Ok(job) => follow(&chat, &row_id, job, cancel).await,
            Err(error) => {
                let problem = format!("The shell could not start: {error}\n");
                append(&chat, &row_id, Stream::Stderr, problem).await;
                (ShellStatus::Completed, Some(CANNOT_RUN))
            }
        };
        let _ = chat
            .record(move |state, _| state.end_command(&row_id, status, exit_code))
            .await;
        // What it left in the background runs on until its chat is deleted or the server stops.
        if let Some(session) = session {
            chat.closed.run_until_cancelled(session.gone()).await;
            session.end().await;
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
        ..
    } = job;
    let wait = async {
        let status = tokio::select! {
            // Once it has exited, a cancel changes nothing.
            biased;
            code = exit => match code {
                Ok(code) => (ShellStatus::Completed, Some(code)),
                // Its host was lost.
                Err(_) => (ShellStatus::Interrupted, None),
            },
            () = cancel.cancelled() => (ShellStatus::Cancelled, None),
            () = chat.closed.cancelled() => (ShellStatus::Interrupted, None),
        };
        if status.0 != ShellStatus::Completed {
            session.end().await;
        }

        status
    };
    let read = async {
        let both = futures::future::join(
            copy(chat, row_id, Stream::Stdout, stdout),
            copy(chat, row_id, Stream::Stderr, stderr),
        );
        let keep_saving = async {
            loop {
                sleep(SAVE_INTERVAL).await;
                chat.save().await;
            }
        };
        tokio::select! {
            _ = both => {}

            () = keep_saving => {}
        }
    };
    tokio::join!(wait, read).0
}

async fn copy(chat: &Arc<Chat>, row_id: &RowId, stream: Stream, mut pipe: DuplexStream) {
    let mut decoder = UTF_8.new_decoder_without_bom_handling();
    let mut bytes = vec![0; READ_BYTES];
    let mut unshown = String::new();
    let mut next_showing = Instant::now();
    let mut is_last = false;
    while !is_last {
        let count = tokio::select! {
            biased;
            count = pipe.read(&mut bytes) => Some(count.unwrap_or(0)),

            () = sleep_until(next_showing), if !unshown.is_empty() => None,
        };
        if let Some(count) = count {
            is_last = count == 0;
            unshown.reserve(decoder.max_utf8_buffer_length(count).unwrap_or(0));
            let _ = decoder.decode_to_string(&bytes[..count], &mut unshown, is_last);
        }
        if is_last || unshown.len() >= STREAM_BYTES || Instant::now() >= next_showing {
            append(chat, row_id, stream, std::mem::take(&mut unshown)).await;
            next_showing = Instant::now() + SHOW_INTERVAL;
        }
    }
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
