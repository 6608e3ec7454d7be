//! Messages on a page's event socket.

use serde::{Deserialize, Serialize};

use crate::TerminalList;

/// Where a signed-in page opens its event socket.
pub const EVENTS_PATH: &str = "/api/v1/events";

/// What the server tells a page without being asked.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum PageEvent {
    /// The whole list, on connecting and after each change.
    Terminals(TerminalList),
    Pong,
    #[serde(other)]
    Unknown,
}
