//! A remote host's link: the same bytes in binary WebSocket messages, with a heartbeat.

use std::convert::Infallible;
use std::time::Duration;

use bytes::Bytes;
use futures::{Sink, SinkExt, Stream, StreamExt};

use tokio::io::{AsyncReadExt, AsyncWriteExt, DuplexStream};
use tokio::time::timeout;

use super::time_since_boot;

/// Where a host dials.
pub const PATH: &str = "/api/v1/host";
/// Holds the version of the link that the host speaks.
pub const VERSION_HEADER: &str = "x-neural-labs-link";
/// Holds the one-use token, while the credential in `Authorization` is new to the server.
pub const TOKEN_HEADER: &str = "x-neural-labs-host-token";
/// The server closes with this code when the host is at fault.
pub const REFUSED: u16 = 1008;
/// The most bytes in one message.
pub const MESSAGE_BYTES: usize = 16 * 1024;

/// An end with nothing to say sends an empty message this often.
const HEARTBEAT: Duration = Duration::from_secs(2);
/// What a link has held up for this long is never read, keys included.
const SILENCE: Duration = Duration::from_secs(8);

/// Two ends of a pipe: one for the link, and one to [`carry`].
pub fn pipe() -> (DuplexStream, DuplexStream) {
    tokio::io::duplex(MESSAGE_BYTES)
}

/// Why [`carry`] has stopped.
#[derive(Debug, PartialEq, Eq)]
pub enum Cut {
    /// The other end has gone, or has gone silent.
    There,
    /// This end has closed the pipe.
    Here,
}

/// Copies both ways until either end stops.
pub async fn carry(
    mut incoming: impl Stream<Item = Bytes> + Unpin,
    mut outgoing: impl Sink<Bytes> + Unpin,
    pipe: DuplexStream,
) -> Cut {
    let (mut from_link, mut to_link) = tokio::io::split(pipe);
    let receive = async {
        let mut last_heard = time_since_boot();
        loop {
            let bytes = timeout(SILENCE, incoming.next()).await.ok().flatten();
            let heard = time_since_boot();
            let silence = heard - std::mem::replace(&mut last_heard, heard);
            // What waited while this machine slept is ready before any timer is.
            let bytes = bytes.filter(|_| silence < SILENCE).ok_or(Cut::There)?;
            to_link.write_all(&bytes).await.map_err(|_| Cut::Here)?;
        }
    };
    let send = async {
        let mut buffer = vec![0; MESSAGE_BYTES];
        loop {
            let count = match timeout(HEARTBEAT, from_link.read(&mut buffer)).await {
                Ok(Ok(0) | Err(_)) => return Err(Cut::Here),
                Ok(Ok(count)) => count,
                Err(_) => 0,
            };
            let bytes = Bytes::copy_from_slice(&buffer[..count]);
            outgoing.send(bytes).await.map_err(|_| Cut::There)?;
        }
    };
    let Err(cut): Result<Infallible, Cut> = tokio::select! {
        stopped = receive => stopped,
        stopped = send => stopped,
    };
    cut
}
