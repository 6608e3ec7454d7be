//! Opening a WebSocket to the server, over TLS unless it is on this machine.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use protocol::ApiError;
use rustls::pki_types::ServerName;
use tokio::net::TcpStream;
use tokio::time::timeout;
use tokio_rustls::TlsConnector;
use tokio_rustls::client::TlsStream;
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::tungstenite::{self, ClientRequestBuilder};
use tokio_tungstenite::{WebSocketStream, client_async_with_config};
use tokio_util::either::Either;
use url::{Host, Url};

use crate::link::VERSION;
use crate::link::websocket::{MESSAGE_BYTES, PATH, TOKEN_HEADER, VERSION_HEADER};

const DIAL_TIME: Duration = Duration::from_secs(10);

pub type Socket = WebSocketStream<Either<TcpStream, TlsStream<TcpStream>>>;

pub enum Failure {
    /// By the server itself, and not by a proxy before it.
    Refused(ApiError),
    Unreachable(String),
    /// Something on this machine is wrong.
    Unusable(anyhow::Error),
}

pub struct Dialer {
    name: String,
    port: u16,
    uri: http::Uri,
    tls: Option<TlsConnector>,
}

impl Dialer {
    pub fn new(server: &Url) -> Result<Self> {
        let (name, is_loopback) = match server.host().context("--server names no machine")? {
            Host::Domain(name) => (name.into(), name == "localhost"),
            Host::Ipv4(address) => (address.to_string(), address.is_loopback()),
            Host::Ipv6(address) => (address.to_string(), address.is_loopback()),
        };
        let tls = match server.scheme() {
            "https" => Some(Arc::new(crate::trust::client_config()?).into()),
            _ if is_loopback => None,
            _ => bail!(
                "--server must use https://, since anyone on the way to {name} could otherwise run \
                 commands on this machine"
            ),
        };
        let uri = server
            .join(PATH)?
            .as_str()
            .replacen("http", "ws", 1)
            .parse()?;
        let port = server.port_or_known_default().unwrap_or_default();
        Ok(Self {
            name,
            port,
            uri,
            tls,
        })
    }

    pub async fn dial(&self, credential: &str, token: Option<&str>) -> Result<Socket, Failure> {
        let mut request = ClientRequestBuilder::new(self.uri.clone())
            .with_header(
                http::header::AUTHORIZATION.as_str(),
                format!("Bearer {credential}"),
            )
            .with_header(VERSION_HEADER, VERSION.to_string());
        if let Some(token) = token {
            request = request.with_header(TOKEN_HEADER, token);
        }
        let late = |_| Failure::Unreachable("The server did not answer within 10 seconds.".into());
        let dialed = timeout(DIAL_TIME, self.open(request)).await.map_err(late)?;
        dialed.map_err(|error| match error {
            tungstenite::Error::Http(response) => {
                let body = response.body().as_deref().unwrap_or_default();
                let status = response.status();
                serde_json::from_slice(body).map_or_else(
                    |_| {
                        Failure::Unreachable(format!(
                            "{PATH} answered {status}. A proxy must pass it on, with no sign-in."
                        ))
                    },
                    Failure::Refused,
                )
            }
            tungstenite::Error::Io(error)
                if error
                    .get_ref()
                    .is_some_and(|cause| cause.is::<rustls::Error>()) =>
            {
                Failure::Unreachable(format!(
                    "TLS failed: {error}. SSL_CERT_FILE can name an authority to trust."
                ))
            }
            other => Failure::Unreachable(other.to_string()),
        })
    }

    async fn open(&self, request: ClientRequestBuilder) -> tungstenite::Result<Socket> {
        let stream = TcpStream::connect((&*self.name, self.port)).await?;
        // Nagle's algorithm would hold an echo back.
        stream.set_nodelay(true)?;
        let stream = match &self.tls {
            Some(tls) => {
                let name =
                    ServerName::try_from(self.name.clone()).map_err(std::io::Error::other)?;
                Either::Right(tls.connect(name, stream).await?)
            }
            None => Either::Left(stream),
        };
        let config = WebSocketConfig::default().read_buffer_size(MESSAGE_BYTES);
        Ok(client_async_with_config(request, stream, Some(config))
            .await?
            .0)
    }
}
