//! A loopback port on a host's machine, whose connections come here.

use protocol::ApiError;
use tokio::io::DuplexStream;
use tokio::time::timeout;

use super::{ANSWER_TIME, Client, NoAnswer, SMALL_ANSWER_BYTES};
use crate::link::{Request, Stream, carry};

const PIPE_BYTES: usize = 64 * 1024;

/// Dropping it closes the port.
pub struct Listener {
    pub port: u16,
    client: Client,
    stream: Stream,
}

impl Client {
    /// Has the host open a port.
    pub async fn listen(&self) -> Result<Listener, ApiError> {
        self.require_version(4)?;
        let mut stream = self.open(&Request::Listen, SMALL_ANSWER_BYTES).await?;
        let port = timeout(ANSWER_TIME, self.answer(&mut stream.receiver)).await;
        Ok(Listener {
            port: port.map_err(|_| NoAnswer)??,
            client: self.clone(),
            stream,
        })
    }
}

impl Listener {
    /// Fails once the link has.
    pub async fn accept(&mut self) -> Result<DuplexStream, ApiError> {
        let client = &self.client;
        let id = client.judge(self.stream.receiver.message().await)?;
        let mut stream = client
            .open(&Request::Accept(id), SMALL_ANSWER_BYTES)
            .await?;
        client.answer::<()>(&mut stream.receiver).await?;
        let (ours, theirs) = tokio::io::duplex(PIPE_BYTES);
        tokio::spawn(carry(stream, ours));
        Ok(theirs)
    }
}
