//! HTTP connections, and how long a client may take over a request.

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::extract::ConnectInfo;
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;
use tower_http::timeout::RequestBodyTimeoutLayer;

use super::entrance::Stream;
use super::{App, router, trust};

/// From connecting, or from the last response, to the end of a request's headers.
const HEADER_DEADLINE: Duration = Duration::from_secs(15);
/// Between two parts of a request's body. A phone's upload can stall for a good while.
const BODY_SILENCE: Duration = Duration::from_secs(60);

/// At shutdown, a connection that was just accepted has this long for its request.
const FIRST_REQUEST: Duration = Duration::from_millis(150);

/// How a connection came.
#[derive(Clone, Copy, PartialEq)]
pub enum Arrival {
    /// Perhaps through a proxy, which then names the client.
    Relayed,
    /// By the server's own TLS. Whatever it says of another client is its own invention.
    Direct,
    /// In the clear from another machine, though the server has TLS.
    Unprotected,
}

pub struct Http {
    app: Arc<App>,
    routes: Router,
    unprotected_routes: Router,
}

impl Http {
    pub fn new(app: Arc<App>) -> Self {
        Self {
            routes: router(app.clone())
                .layer(RequestBodyTimeoutLayer::new(BODY_SILENCE))
                .with_state(()),
            unprotected_routes: trust::unprotected_router(app.clone()),
            app,
        }
    }

    pub fn serve(&self, stream: impl Stream, peer: SocketAddr, arrival: Arrival) {
        let routes = TowerToHyperService::new(match arrival {
            Arrival::Unprotected => self.unprotected_routes.clone(),
            Arrival::Relayed | Arrival::Direct => self.routes.clone(),
        });
        let has_request = CancellationToken::new();
        let note_request = has_request.clone();
        let service = service_fn(move |mut request: hyper::Request<hyper::body::Incoming>| {
            note_request.cancel();
            request.extensions_mut().insert(ConnectInfo(peer));
            if arrival == Arrival::Direct {
                request.headers_mut().remove("x-forwarded-for");
            }
            routes.call(request)
        });
        let connection = http1::Builder::new()
            .timer(TokioTimer::new())
            .header_read_timeout(HEADER_DEADLINE)
            .serve_connection(TokioIo::new(stream), service)
            .with_upgrades();
        let shutdown = self.app.shutdown.clone();
        // A connection's error is its client's doing, and it has been answered if it could be.
        self.app.connections.spawn(async move {
            let mut connection = std::pin::pin!(connection);
            let closing = async {
                shutdown.cancelled().await;
                let _ = timeout(FIRST_REQUEST, has_request.cancelled()).await;
            };
            tokio::select! {
                _ = connection.as_mut() => return,
                () = closing => connection.as_mut().graceful_shutdown(),
            }
            let _ = connection.await;
        });
    }
}
