//! Channels and their messages.

use serde::{Deserialize, Serialize};

use crate::{SignedInDevice, User};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Audience {
    /// Whoever is active.
    Everyone,
    Restricted,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Channel {
    pub id: String,
    pub name: String,
    pub audience: Audience,
    /// The active people who can see it.
    pub member_ids: Vec<String>,
    pub can_manage: bool,
    /// The number of its newest message, and of the newest that the caller has read.
    pub last_number: u32,
    pub read_number: u32,
}

impl Channel {
    pub fn unread(&self) -> u32 {
        self.last_number.saturating_sub(self.read_number)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ChannelMessage {
    pub channel_id: String,
    /// Counts a channel's messages from 1, without gaps.
    pub number: u32,
    pub author_id: String,
    /// Alshival wrote it, in answer to the author.
    #[serde(default)]
    pub from_agent: bool,
    pub text: String,
    /// The text as it is shown, with no markup of the author's own.
    pub html: String,
    /// Seconds since the Unix epoch.
    pub sent_at: i64,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct MessagePage {
    /// Oldest first.
    pub messages: Vec<ChannelMessage>,
}

/// The team, as one person may see it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Team {
    pub users: Vec<User>,
    pub channels: Vec<Channel>,
    /// The caller's own.
    pub devices: Vec<SignedInDevice>,
    /// The sign-in links that still work: the caller's own, and for an administrator everyone's.
    #[serde(default)]
    pub link_ids: Vec<String>,
}
