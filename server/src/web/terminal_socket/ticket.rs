//! A browser can set no header on a WebSocket, so the ticket comes as a subprotocol.

use axum::http::HeaderMap;
use axum::http::header::SEC_WEBSOCKET_PROTOCOL;
use protocol::{ApiError, ErrorCode, SUBPROTOCOL, TICKET_SUBPROTOCOL_PREFIX};

pub fn offered(headers: &HeaderMap) -> Result<&str, ApiError> {
    let offers = headers
        .get_all(SEC_WEBSOCKET_PROTOCOL)
        .iter()
        .filter_map(|value| value.to_str().ok());
    let offers: Vec<_> = offers
        .flat_map(|value| value.split(','))
        .map(str::trim)
        .collect();
    let ticket = offers
        .iter()
        .find_map(|offer| offer.strip_prefix(TICKET_SUBPROTOCOL_PREFIX));
    ticket
        .filter(|_| offers.contains(&SUBPROTOCOL))
        .ok_or_else(|| {
            let wanted = format!("{SUBPROTOCOL} and {TICKET_SUBPROTOCOL_PREFIX}TICKET");
            ErrorCode::BadInput.with(format!("Offer the subprotocols {wanted}."))
        })
}
