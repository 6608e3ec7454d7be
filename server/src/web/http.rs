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
use tokio::io::{AsyncRead, AsyncWrite};
use tower_http::timeout::RequestBodyTimeoutLayer;

use super::{App, router};

/// From connecting, or from the last response, to the end of a request's headers.
const HEADER_DEADLINE: Duration = Duration::from_secs(15);
/// Between two parts of a request's body. A phone's upload can stall for a good while.
const BODY_SILENCE: Duration = Duration::from_secs(60);

pub struct Http {
    app: Arc<App>,
    routes: TowerToHyperService<Router>,
}

impl Http {
    pub fn new(app: Arc<App>) -> Self {
        let routes = router(app.clone()).layer(RequestBodyTimeoutLayer::new(BODY_SILENCE));
        Self {
            app,
            routes: TowerToHyperService::new(routes.with_state(())),
        }
    }

    pub fn accept(
        &self,
        stream: impl AsyncRead + AsyncWrite + Unpin + Send + 'static,
        peer: SocketAddr,
    ) {
        let routes = self.routes.clone();
        let service = service_fn(move |mut request: hyper::Request<hyper::body::Incoming>| {
            request.extensions_mut().insert(ConnectInfo(peer));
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
            if shutdown
                .run_until_cancelled(connection.as_mut())
                .await
                .is_none()
            {
                connection.as_mut().graceful_shutdown();
                let _ = connection.await;
            }
        });
    }
}
