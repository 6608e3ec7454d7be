//! A connection's bytes on a stream of the link, both ways.

use std::time::Duration;

use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt};
use tokio::time::timeout;

use super::{EndOfBytes, Part, Stream};

const CHUNK_BYTES: usize = 32 * 1024;
/// What nobody has read for this long is given up, with the place that it holds.
pub const STALLED: Duration = Duration::from_secs(10 * 60);

/// Returns once the other end is done with the stream, which it is when either connection closes.
pub async fn carry(stream: Stream, connection: impl AsyncRead + AsyncWrite) {
    let Stream {
        mut sender,
        mut receiver,
    } = stream;
    let (mut reader, mut writer) = tokio::io::split(connection);
    let send = async move {
        let mut buffer = vec![0; CHUNK_BYTES];
        while let Ok(count @ 1..) = reader.read(&mut buffer).await
            && sender.bytes(&buffer[..count]).await.is_ok()
        {}
        drop(sender);
        // Letting go of the receiver too would cancel the stream, and the last bytes with it.
        std::future::pending().await
    };
    let receive = async {
        // A connection that takes no more may still have an answer to give.
        while let Ok(Part::Bytes(bytes)) = receiver.part::<EndOfBytes>().await
            && timeout(STALLED, writer.write_all(&bytes)).await.is_ok()
        {}
    };
    tokio::select! {
        () = send => {}
        () = receive => {}
    }
}
