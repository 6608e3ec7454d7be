//! What a terminal's socket carries for its voice room. It never carries audio.

use serde::{Deserialize, Serialize};

/// Counts a room's joins. Of two devices, the later one makes the offers, so they never collide.
pub type VoiceId = u32;

/// One connection in a call. A person who joins from two browsers has two.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct VoiceDevice {
    pub id: VoiceId,
    pub name: String,
    pub muted: bool,
}

/// Credentials for the TURN relay, in the shape of WebRTC's `RTCIceServer`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Relay {
    pub urls: Vec<String>,
    pub username: String,
    pub credential: String,
}

/// A step of WebRTC's negotiation, which the server passes from one device to another.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum VoiceSignal {
    /// A session description.
    Offer(String),
    Answer(String),
    /// An `RTCIceCandidate` as JSON.
    Candidate(String),
    /// Asks the device that makes the offers for an ICE restart.
    Restart,
}
