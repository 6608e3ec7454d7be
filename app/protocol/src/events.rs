//! Messages on a page's event socket.

use serde::{Deserialize, Serialize};

use crate::chat::{ChatInfo, Update};
use crate::{ChannelMessage, Team, TerminalList};

/// Where a signed-in page opens its event socket.
pub const EVENTS_PATH: &str = "/api/v1/events";

/// What the server tells a page without being asked.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum PageEvent {
    /// The whole list, on connecting and after each change.
    Terminals(TerminalList),
    /// Also whole, on connecting and after each change.
    Team(Team),
    /// A page that misses one sees the gap in the numbers, and asks for it.
    Message(ChannelMessage),
    /// Terminals that an agent has asked for, for one desktop to claim.
    Launches {
        launch_ids: Vec<String>,
    },
    /// The caller's private chats, whole.
    Chats {
        chats: Vec<ChatInfo>,
    },
    /// News of a chat that the page follows.
    Chat(Update),
    Pong,
    #[serde(other)]
    Unknown,
}
