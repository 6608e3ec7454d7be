//! The limit on failed sign-ins from one address.

use std::net::{IpAddr, SocketAddr};
use std::time::Duration;

use tokio::time::Instant;

use axum::http::HeaderMap;
use parking_lot::Mutex;
use protocol::{ApiError, ErrorCode};

use crate::rate_limit::RateLimit;

const BURST: u32 = 20;
const INTERVAL: Duration = Duration::from_secs(3);

pub struct Attempts(Mutex<RateLimit<IpAddr>>);

impl Attempts {
    pub fn new() -> Self {
        Self(RateLimit::new(BURST, INTERVAL).into())
    }

    /// It is counted first, so that attempts made at once count too, and refunded if it works.
    pub(super) async fn make<T>(
        &self,
        peer: SocketAddr,
        headers: &HeaderMap,
        attempt: impl Future<Output = Result<T, ApiError>>,
    ) -> Result<T, ApiError> {
        let client = super::crowd::household(client_address(peer.ip().to_canonical(), headers));
        if !self.0.lock().allows(&client, Instant::now()) {
            return Err(ErrorCode::OverLimit
                .with("Too many sign-ins from this address have failed. Wait a minute."));
        }
        attempt.await.inspect(|_| self.0.lock().refund(&client))
    }
}

/// A peer on a private network is taken for our proxy.
pub fn may_be_proxy(peer: IpAddr) -> bool {
    match peer {
        IpAddr::V4(peer) => peer.is_private() || peer.is_loopback(),
        IpAddr::V6(peer) => peer.is_unique_local() || peer.is_loopback(),
    }
}

/// A proxy adds the client's address last.
fn client_address(peer: IpAddr, headers: &HeaderMap) -> IpAddr {
    let forwarded = headers.get_all("x-forwarded-for").iter().next_back();
    let forwarded =
        forwarded.and_then(|list| list.to_str().ok()?.rsplit(',').next()?.trim().parse().ok());
    forwarded.filter(|_| may_be_proxy(peer)).unwrap_or(peer)
}
