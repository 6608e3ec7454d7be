//! A loopback port whose connections go to the server. By it an agent here reaches its tools,
//! whatever certificates and proxies lie between the two machines.

use std::collections::BTreeMap;
use std::net::Ipv4Addr;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use parking_lot::Mutex;
use protocol::{ApiError, ErrorCode};
use tokio::net::{TcpListener, TcpStream};

use crate::link::{Broken, CallerId, EndOfBytes, Stream, carry};

/// Past this, the connection that has waited longest is dropped.
const MOST_WAITING: usize = 32;

/// Connections that the server has yet to accept.
#[derive(Default)]
pub struct Callers {
    count: AtomicU64,
    waiting: Mutex<BTreeMap<u64, TcpStream>>,
}

impl Callers {
    fn add(&self, connection: TcpStream) -> CallerId {
        let number = self.count.fetch_add(1, Relaxed);
        let mut waiting = self.waiting.lock();
        waiting.insert(number, connection);
        if waiting.len() > MOST_WAITING {
            waiting.pop_first();
        }
        CallerId(number)
    }
}

pub async fn listen(callers: &Callers, stream: Stream) -> Result<(), Broken> {
    let Stream {
        mut sender,
        mut receiver,
    } = stream;
    let bound = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await;
    let bound = bound
        .and_then(|listener| Ok((listener.local_addr()?.port(), listener)))
        .map_err(|error| ErrorCode::Internal.with(format!("No port can be opened: {error}.")));
    sender
        .message(&bound.as_ref().map(|(port, _)| port))
        .await?;
    let Ok((_, listener)) = bound else {
        return Ok(());
    };
    let announce = async {
        while let Ok((connection, _)) = listener.accept().await {
            let _ = connection.set_nodelay(true);
            sender.message(&callers.add(connection)).await?;
        }
        Ok(())
    };
    tokio::select! {
        announced = announce => announced,
        _ = receiver.part::<EndOfBytes>() => Ok(()),
    }
}

pub async fn accept(callers: &Callers, id: CallerId, mut stream: Stream) -> Result<(), Broken> {
    let connection = callers.waiting.lock().remove(&id.0);
    stream.sender.message(&Ok::<(), ApiError>(())).await?;
    if let Some(connection) = connection {
        carry(stream, connection).await;
    }
    Ok(())
}
