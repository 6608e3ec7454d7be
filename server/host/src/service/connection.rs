//! A connection to a port that one of a terminal's own processes listens on.

use protocol::{ApiError, ErrorCode, TerminalId};
use tokio::net::TcpStream;
use tokio::sync::Semaphore;

use super::Host;
use crate::link::{Broken, Stream, carry};

const MOST_CONNECTIONS: usize = 256;

pub async fn connect(
    host: &Host,
    id: TerminalId,
    port: u16,
    mut stream: Stream,
) -> Result<(), Broken> {
    static PLACES: Semaphore = Semaphore::const_new(MOST_CONNECTIONS);
    let connect = async {
        let full = |_| {
            ErrorCode::OverLimit.with(format!(
                "This machine has {MOST_CONNECTIONS} connections to web apps already."
            ))
        };
        let place = PLACES.try_acquire().map_err(full)?;
        let silent = || {
            ErrorCode::WrongState.with(format!(
                "No program of this terminal listens on port {port}."
            ))
        };
        let terminal = host.terminals.get(&id).ok_or_else(silent)?;
        let address = terminal.listener(port).await.ok_or_else(silent)?;
        let connection = TcpStream::connect(address).await.map_err(|_| silent())?;
        let _ = connection.set_nodelay(true);
        Ok::<_, ApiError>((place, connection))
    };
    let connected = connect.await;
    stream.sender.message(&connected.as_ref().map(drop)).await?;
    if let Ok((_place, connection)) = connected {
        carry(stream, connection).await;
    }
    Ok(())
}
