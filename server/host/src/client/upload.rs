//! Sending a file to a host's workspace.

use std::time::Duration;

use bytes::Bytes;
use futures::{Stream, StreamExt};
use protocol::ApiError;
use tokio::time::{Instant, sleep};

use super::{ANSWER_TIME, Client, NoAnswer};
use crate::link::{Distance, EndOfBytes, Request};

/// What is sent to another machine between two round trips. Keys wait behind it.
const LEAST_BATCH: usize = 2 * 1024;
const MOST_BATCH: usize = 1024 * 1024;
/// A batch grows while it adds less than this to a round trip, and otherwise shrinks.
const BATCH_TIME: Duration = Duration::from_millis(250);
const CHUNK_BYTES: usize = 32 * 1024;
const PATH_BYTES: usize = 32 * 1024;

struct Pace {
    batch: usize,
    /// What is left of this one.
    room: usize,
    started: Instant,
    quickest: Duration,
}

impl Pace {
    fn new() -> Self {
        Self {
            batch: LEAST_BATCH,
            room: LEAST_BATCH,
            started: Instant::now(),
            quickest: Duration::MAX,
        }
    }

    /// The link is ordered, so an answer shows that the batch has arrived.
    async fn make_room(&mut self, client: &Client) -> Result<(), ApiError> {
        if client.0.distance == Distance::Local {
            self.room = usize::MAX;
            return Ok(());
        }
        client
            .call::<serde::de::IgnoredAny>(&Request::Clock)
            .await?;
        let took = std::mem::replace(&mut self.started, Instant::now()).elapsed();
        self.quickest = self.quickest.min(took);
        let next = if took < self.quickest + BATCH_TIME {
            self.batch * 2
        } else {
            self.batch / 2
        };
        self.batch = next.clamp(LEAST_BATCH, MOST_BATCH);
        self.room = self.batch;
        Ok(())
    }
}

impl Client {
    /// Returns the path that the file was given. A failed upload leaves nothing behind.
    pub async fn upload(
        &self,
        name: String,
        folder: Option<String>,
        mut body: impl Stream<Item = Result<Bytes, ApiError>> + Unpin,
    ) -> Result<String, ApiError> {
        if folder.is_some() {
            self.require_version(3)?;
        }
        let mut stream = self
            .open(&Request::Upload { name, folder }, PATH_BYTES)
            .await?;
        let mut pace = Pace::new();
        let send = async {
            // A host that stops reading has an answer to give.
            'file: {
                while let Some(bytes) = body.next().await {
                    let mut bytes = bytes?;
                    while !bytes.is_empty() {
                        if pace.room == 0 {
                            pace.make_room(self).await?;
                        }
                        let chunk = bytes.split_to(bytes.len().min(pace.room).min(CHUNK_BYTES));
                        pace.room -= chunk.len();
                        if stream.sender.bytes(&chunk).await.is_err() {
                            break 'file;
                        }
                    }
                }
                let _ = stream.sender.message(&EndOfBytes {}).await;
            }
            sleep(ANSWER_TIME).await;
            Err(NoAnswer.into())
        };
        tokio::select! {
            answer = self.answer(&mut stream.receiver) => answer,
            failure = send => failure,
        }
    }
}
