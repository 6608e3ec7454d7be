//! The files and ports of a terminal's machine.

use bytes::Bytes;
use futures::stream::{self, BoxStream, StreamExt};
use protocol::{ApiError, ErrorCode, FileInfo};
use serde::de::DeserializeOwned;
use tokio::io::DuplexStream;
use tokio::time::timeout;

use super::{ANSWER_TIME, Client, NoAnswer, SMALL_ANSWER_BYTES, Terminal, tamed};
use crate::link::{EndOfBytes, FileAsk, Part, Request, Span, Stream, carry};

const LIST_BYTES: usize = 4 * 1024 * 1024;
const PIPE_BYTES: usize = 64 * 1024;

/// A file that is open, or a folder that is ready to be archived.
pub struct Opened {
    pub info: FileInfo,
    client: Client,
    stream: Stream,
}

impl Terminal {
    /// Each path from the first of the folders that has it, or if there are none from the terminal's.
    pub async fn find_files(
        &self,
        paths: Vec<String>,
        folders: Vec<String>,
    ) -> Result<Vec<Option<FileInfo>>, ApiError> {
        Ok(self
            .begin(self.about(FileAsk::Find { paths, folders }), LIST_BYTES)
            .await?
            .0)
    }

    /// Its entries, and whether it has more.
    pub async fn list_folder(&self, path: String) -> Result<(Vec<FileInfo>, bool), ApiError> {
        Ok(self
            .begin(self.about(FileAsk::List(path)), LIST_BYTES)
            .await?
            .0)
    }

    /// Nothing is read until [`Opened::read`] is polled.
    pub async fn open_file(&self, path: String) -> Result<Opened, ApiError> {
        let (info, stream) = self
            .begin(self.about(FileAsk::Read(path)), SMALL_ANSWER_BYTES)
            .await?;
        Ok(Opened {
            info,
            client: self.client.clone(),
            stream,
        })
    }

    /// To a loopback port on which one of its own processes listens.
    pub async fn connect(&self, port: u16) -> Result<DuplexStream, ApiError> {
        let ((), stream) = self
            .begin(Request::Connect(self.id.clone(), port), SMALL_ANSWER_BYTES)
            .await?;
        let (ours, theirs) = tokio::io::duplex(PIPE_BYTES);
        tokio::spawn(carry(stream, ours));
        Ok(theirs)
    }

    fn about(&self, ask: FileAsk) -> Request {
        Request::Files(self.id.clone(), ask)
    }

    /// The first answer, and the stream for what follows it.
    async fn begin<T: DeserializeOwned>(
        &self,
        request: Request,
        limit: usize,
    ) -> Result<(T, Stream), ApiError> {
        self.client.require_version(3)?;
        let begin = async {
            let mut stream = self.client.open(&request, limit).await?;
            let answer: Result<T, ApiError> = self.client.judge(stream.receiver.message().await)?;
            let answer = answer.map_err(|refusal| match refusal.code {
                // Here these are about the file.
                code @ (ErrorCode::NotFound | ErrorCode::NotAllowed) => {
                    code.with(tamed(refusal).message)
                }
                _ => tamed(refusal),
            });
            Ok((answer?, stream))
        };
        timeout(ANSWER_TIME, begin).await.map_err(|_| NoAnswer)?
    }
}

impl Opened {
    /// It ends with an error unless the host has sent all that it had.
    pub fn read(self, span: Span) -> BoxStream<'static, Result<Bytes, ApiError>> {
        let next = |(mut opened, span): (Self, Option<Span>)| async move {
            if let Some(span) = span {
                opened
                    .stream
                    .sender
                    .message(&span)
                    .await
                    .map_err(|_| NoAnswer)?;
            }
            let part = timeout(ANSWER_TIME, opened.stream.receiver.part())
                .await
                .map_err(|_| NoAnswer)?;
            Ok(match opened.client.judge(part)? {
                Part::Bytes(bytes) | Part::ErrorBytes(bytes) => Some((bytes, (opened, None))),
                Part::Message(EndOfBytes {}) => None,
            })
        };
        stream::try_unfold((self, Some(span)), next).boxed()
    }
}
