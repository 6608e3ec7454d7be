//! One stream of a link, as parts: each a length, a kind, and JSON or bytes.

use std::future::poll_fn;

use bytes::{Buf, BufMut, Bytes, BytesMut};
use h2::client::ResponseFuture;
use h2::{RecvStream, SendStream};
use serde::Serialize;
use serde::de::DeserializeOwned;

const HEADER_BYTES: usize = 5;
const MESSAGE: u8 = 0;
const BYTES: u8 = 1;
const ERROR_BYTES: u8 = 2;

pub enum Part<Message> {
    Message(Message),
    Bytes(Bytes),
    /// From a job's standard error.
    ErrorBytes(Bytes),
}

/// Why a stream has nothing more to give or take.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum Broken {
    #[error("the other end is done with the stream")]
    Ended,
    #[error("the link is gone")]
    Lost,
    #[error("a message is not valid")]
    Rubbish,
    #[error("a message has more than {0} bytes")]
    TooLarge(usize),
}

impl From<h2::Error> for Broken {
    fn from(error: h2::Error) -> Self {
        if error.is_reset() {
            Self::Ended
        } else {
            Self::Lost
        }
    }
}

pub struct Stream {
    pub sender: Sender,
    pub receiver: Receiver,
}

/// Dropping it ends the stream.
pub struct Sender(pub SendStream<Bytes>);

impl Sender {
    pub async fn message(&mut self, message: &impl Serialize) -> Result<(), Broken> {
        let json = serde_json::to_vec(message).map_err(|_| Broken::Rubbish)?;
        self.write(MESSAGE, &json).await
    }

    pub async fn bytes(&mut self, bytes: &[u8]) -> Result<(), Broken> {
        self.write(BYTES, bytes).await
    }

    pub async fn part(&mut self, part: &Part<impl Serialize>) -> Result<(), Broken> {
        match part {
            Part::Message(message) => self.message(message).await,
            Part::Bytes(bytes) => self.write(BYTES, bytes).await,
            Part::ErrorBytes(bytes) => self.write(ERROR_BYTES, bytes).await,
        }
    }

    /// Waits for room in the stream's window. After a cancelled write, only dropping is safe.
    async fn write(&mut self, kind: u8, body: &[u8]) -> Result<(), Broken> {
        let mut part = BytesMut::with_capacity(HEADER_BYTES + body.len());
        part.put_u32(body.len().try_into().map_err(|_| Broken::Rubbish)?);
        part.put_u8(kind);
        part.put_slice(body);
        let mut rest = part.freeze();
        while !rest.is_empty() {
            self.0.reserve_capacity(rest.len());
            while self.0.capacity() == 0 {
                poll_fn(|context| self.0.poll_capacity(context))
                    .await
                    .ok_or(Broken::Ended)??;
            }
            let count = self.0.capacity().min(rest.len());
            self.0.send_data(rest.split_to(count), false)?;
        }
        Ok(())
    }
}

impl Drop for Sender {
    fn drop(&mut self) {
        let _ = self.0.send_data(Bytes::new(), true);
    }
}

pub struct Receiver {
    source: Source,
    unread: BytesMut,
    /// The most bytes in one part.
    pub limit: usize,
}

enum Source {
    Awaited(ResponseFuture),
    Open(RecvStream),
}

impl Receiver {
    pub fn of_request(body: RecvStream, limit: usize) -> Self {
        Self {
            source: Source::Open(body),
            unread: BytesMut::new(),
            limit,
        }
    }

    pub fn of_response(response: ResponseFuture, limit: usize) -> Self {
        Self {
            source: Source::Awaited(response),
            unread: BytesMut::new(),
            limit,
        }
    }

    /// For where bytes have no place.
    pub async fn message<Message: DeserializeOwned>(&mut self) -> Result<Message, Broken> {
        match self.part().await? {
            Part::Message(message) => Ok(message),
            Part::Bytes(_) | Part::ErrorBytes(_) => Err(Broken::Rubbish),
        }
    }

    /// Cancelling loses nothing.
    pub async fn part<Message: DeserializeOwned>(&mut self) -> Result<Part<Message>, Broken> {
        // HTTP/2 does not make a busy stream give way to other tasks.
        tokio::task::coop::consume_budget().await;
        self.fill(HEADER_BYTES).await?;
        let length = (&self.unread[..]).get_u32() as usize;
        if length > self.limit {
            return Err(Broken::TooLarge(self.limit));
        }
        self.fill(HEADER_BYTES + length).await?;
        let kind = self.unread.split_to(HEADER_BYTES)[HEADER_BYTES - 1];
        let body = self.unread.split_to(length).freeze();
        match kind {
            MESSAGE => serde_json::from_slice(&body)
                .map(Part::Message)
                .map_err(|_| Broken::Rubbish),
            BYTES => Ok(Part::Bytes(body)),
            ERROR_BYTES => Ok(Part::ErrorBytes(body)),
            _ => Err(Broken::Rubbish),
        }
    }

    async fn fill(&mut self, count: usize) -> Result<(), Broken> {
        while self.unread.len() < count {
            match &mut self.source {
                Source::Awaited(response) => {
                    self.source = Source::Open(response.await?.into_body())
                }
                Source::Open(body) => {
                    let data = body.data().await.ok_or(Broken::Ended)??;
                    // It fails only for a stream that is over, which the next read tells.
                    let _ = body.flow_control().release_capacity(data.len());
                    self.unread.extend_from_slice(&data);
                }
            }
        }
        Ok(())
    }
}
