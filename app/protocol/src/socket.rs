//! Text messages on a terminal's socket.

use serde::{Deserialize, Serialize};

use crate::{
    ApiError, GridSize, Look, Reaction, Relay, Theme, UserId, VoiceDevice, VoiceId, VoiceSignal,
};

/// Where a signed-in client opens a terminal's socket. Its ticket says which terminal.
pub const SOCKET_PATH: &str = "/api/v1/socket";
/// The version of these messages, which a client offers beside its ticket.
pub const SUBPROTOCOL: &str = "terminal.v1";
/// A ticket travels as a second subprotocol, which keeps it out of URLs and access logs.
pub const TICKET_SUBPROTOCOL_PREFIX: &str = "ticket.";

/// Why the server closed a socket.
pub mod close_code {
    /// A message was over 1 MiB.
    pub const TOO_LARGE: u16 = 1009;
    /// The server is stopping.
    pub const RESTARTING: u16 = 1012;
    /// The person was signed out, disabled, or removed from the terminal's channel.
    pub const ACCESS_REVOKED: u16 = 4403;
    /// The terminal has left the list, so reconnecting is of no use.
    pub const TERMINAL_REMOVED: u16 = 4404;
    /// No `ack` came within [`crate::limits::HANDSHAKE`] of the upgrade.
    pub const HANDSHAKE_LATE: u16 = 4408;
    /// A newer connection has the same `client_id`.
    pub const REPLACED: u16 = 4409;
    /// The terminal already has 64 connections.
    pub const TOO_MANY_VIEWERS: u16 = 4429;
    /// The terminal's host cannot be reached. The terminal may return.
    pub const HOST_AWAY: u16 = 4503;
}

/// What a client sends as JSON, starting with `Hello`. Input goes in binary frames.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum ClientMessage {
    Hello {
        #[serde(flatten)]
        size: GridSize,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        after: Option<u64>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        client_id: Option<String>,
        #[serde(default)]
        theme: Theme,
        #[serde(default)]
        watch_only: bool,
        /// The client takes backfill frames and `scrollback` messages.
        #[serde(default)]
        backfill: bool,
        /// The client answers WebSocket pings at once, and wants late input dropped.
        #[serde(default)]
        drop_late_input: bool,
        #[serde(default)]
        look: Look,
        /// The client takes `copy_offer` and `open_offer` messages.
        #[serde(default)]
        copy_offers: bool,
        /// The client takes frames whose bytes are deflated.
        #[serde(default)]
        compress: bool,
    },
    /// The count of binary frames parsed on this connection.
    Ack {
        frames: u64,
    },
    Resize(GridSize),
    /// The leader's theme is the one that programs are told about.
    Theme {
        theme: Theme,
        #[serde(default)]
        look: Look,
    },
    Lead,
    /// The client is about to close, and may be back at once with the same `client_id`.
    KeepSeat,
    Clear,
    /// A command, for whoever manages the terminal to consider.
    Suggest {
        text: String,
    },
    /// Turns off the modes that a program left on.
    Reset,
    /// While it is on, the server refuses this connection's input.
    WatchOnly {
        on: bool,
    },
    /// One of the two.
    Reaction {
        emoji: Option<String>,
        gif_token: Option<String>,
    },
    VoiceJoin,
    VoiceLeave,
    VoiceMute {
        muted: bool,
    },
    VoiceSignal {
        to: VoiceId,
        signal: VoiceSignal,
    },
    Ping,
    #[serde(other)]
    Unknown,
}

/// What the server sends as JSON. Output goes in binary frames, each a [`crate::Frame`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum ServerMessage {
    Ready {
        #[serde(flatten)]
        size: GridSize,
        leader: bool,
    },
    /// Applies once the frames before it are parsed.
    Layout(GridSize),
    Leader {
        leader: bool,
    },
    /// Whether the client has all the lines that the server holds. It follows the first
    /// snapshot or output, and each change.
    Scrollback {
        complete: bool,
    },
    Exit {
        exit_code: Option<i32>,
    },
    CopyOffer(CopyOffer),
    /// From `neural-terminal open`: an absolute path, or a web address.
    OpenOffer {
        target: String,
    },
    /// A suggestion has been passed on.
    Suggested,
    Presence {
        participants: Vec<Participant>,
    },
    Typing {
        name: String,
    },
    Reaction {
        name: String,
        #[serde(flatten)]
        reaction: Reaction,
    },
    /// The answer to `voice_join`, sent again before the relay's credentials expire.
    VoiceJoined {
        id: VoiceId,
        relay: Option<Relay>,
    },
    /// The answer to a `voice_join` that failed, beside its `error`.
    VoiceRefused,
    VoiceRoom {
        devices: Vec<VoiceDevice>,
    },
    VoiceSignal {
        from: VoiceId,
        signal: VoiceSignal,
    },
    Pong,
    Error(ApiError),
    #[serde(other)]
    Unknown,
}

/// Text that a program would put on the clipboard, if the person agrees.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct CopyOffer {
    pub number: u64,
    /// Of the whole text. `None` if that is over [`crate::limits::COPY_BYTES`], and was dropped.
    pub bytes: Option<usize>,
    /// Its start, which is all of a short one.
    pub preview: String,
}

/// A person connected to a Team Terminal.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Participant {
    pub user_id: UserId,
    pub name: String,
    /// On all of their connections.
    pub watch_only: bool,
    /// They came by a guest's link, and `user_id` names nobody.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub guest: bool,
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(json: &str) -> ClientMessage {
        serde_json::from_str(json).unwrap()
    }

    #[test]
    fn sizes_are_clamped() {
        let message = parse(r#"{"type":"resize","cols":100000,"rows":-3}"#);
        assert_eq!(message, ClientMessage::Resize(GridSize::clamped(500, 2)));
    }

    #[test]
    fn unknown_types_and_fields_are_tolerated() {
        assert_eq!(
            parse(r#"{"type":"dance","steps":3}"#),
            ClientMessage::Unknown
        );
        assert_eq!(parse(r#"{"type":"ping","at":3}"#), ClientMessage::Ping);
    }

    #[test]
    fn ready_is_flat() {
        let ready = ServerMessage::Ready {
            size: GridSize::default(),
            leader: true,
        };
        let json = serde_json::to_string(&ready).unwrap();
        assert_eq!(
            json,
            r#"{"type":"ready","cols":80,"rows":24,"leader":true}"#
        );
    }
}
