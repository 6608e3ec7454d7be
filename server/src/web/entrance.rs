//! What a new connection goes through before HTTP: the limits on its address, and TLS.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::sync::Arc;
use std::time::Duration;

use rustls_acme::acme::ACME_TLS_ALPN_NAME;
use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncWrite, AsyncWriteExt, BufReader};
use tokio::time::timeout;
use tokio_rustls::TlsAcceptor;
use tokio_util::io::InspectReader;

use super::App;
use super::attempts::may_be_proxy;
use super::crowd::Crowd;
use super::http::{Arrival, Http};

/// A page has a socket for each pane, and an office shares one address.
const CONNECTIONS_EACH: usize = 512;
/// Half of the process's descriptors.
const CONNECTIONS_IN_ALL: usize = 8192;
const HANDSHAKES_EACH: usize = 64;
const HANDSHAKES_IN_ALL: usize = 2048;
const HANDSHAKE_TIME: Duration = Duration::from_secs(10);
/// The first byte of TLS, with which no HTTP request starts.
const HANDSHAKE_RECORD: u8 = 0x16;

pub trait Stream: AsyncRead + AsyncWrite + Unpin + Send + 'static {}
impl<T: AsyncRead + AsyncWrite + Unpin + Send + 'static> Stream for T {}

pub struct Entrance {
    app: Arc<App>,
    http: Http,
    connections: Crowd,
    handshakes: Crowd,
}

fn is_own_machine(peer: IpAddr) -> bool {
    [
        IpAddr::from(Ipv4Addr::LOCALHOST),
        Ipv6Addr::LOCALHOST.into(),
    ]
    .contains(&peer.to_canonical())
}

impl Entrance {
    pub fn new(app: Arc<App>) -> Self {
        Self {
            http: Http::new(app.clone()),
            app,
            connections: Crowd::new(CONNECTIONS_EACH, CONNECTIONS_IN_ALL),
            handshakes: Crowd::new(HANDSHAKES_EACH, HANDSHAKES_IN_ALL),
        }
    }

    /// One that is over a limit is closed at once.
    pub fn accept(self: &Arc<Self>, stream: impl Stream, peer: SocketAddr) {
        let tls = self.app.reach.tls.clone().map(TlsAcceptor::from);
        // A proxy or a tunnel carries everyone's connections, and sets its own limits.
        let is_counted = !is_own_machine(peer.ip())
            && (tls.is_some() || !may_be_proxy(peer.ip().to_canonical()));
        let admit = |crowd: &Crowd| {
            if is_counted {
                crowd.admit(peer.ip()).map(Some)
            } else {
                Some(None)
            }
        };
        let Some(place) = admit(&self.connections) else {
            return;
        };
        // The stream holds the place, since a WebSocket outlives its HTTP connection.
        let stream = InspectReader::new(stream, move |_: &[u8]| _ = place.as_ref());
        let Some(tls) = tls else {
            return self.http.serve(stream, peer, Arrival::Relayed);
        };
        let Some(handshake) = admit(&self.handshakes) else {
            return;
        };
        let entrance = self.clone();
        self.app.connections.spawn(async move {
            // A failed handshake is its client's doing.
            let _ = timeout(HANDSHAKE_TIME, entrance.shake_hands(stream, peer, tls)).await;
            drop(handshake);
        });
    }

    /// One port speaks both, so that loopback keeps its plain address and others are told where to go.
    async fn shake_hands(
        &self,
        stream: impl Stream,
        peer: SocketAddr,
        tls: TlsAcceptor,
    ) -> std::io::Result<()> {
        let mut stream = BufReader::with_capacity(1, stream);
        let is_own = is_own_machine(peer.ip());
        if stream.fill_buf().await? != [HANDSHAKE_RECORD] {
            self.http.serve(
                stream,
                peer,
                if is_own {
                    Arrival::Relayed
                } else {
                    Arrival::Unprotected
                },
            );
            return Ok(());
        }
        let mut stream = tls.accept(stream).await?;
        if stream.get_ref().1.alpn_protocol() == Some(ACME_TLS_ALPN_NAME) {
            return stream.shutdown().await;
        }
        self.http.serve(
            stream,
            peer,
            if is_own {
                Arrival::Relayed
            } else {
                Arrival::Direct
            },
        );
        Ok(())
    }
}
