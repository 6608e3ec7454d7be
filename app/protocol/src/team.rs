//! Channels and their messages.

use serde::{Deserialize, Serialize};

use crate::{ChannelId, LinkId, SignedInDevice, User, UserId};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Audience {
    /// Whoever is active.
    Everyone,
    Restricted,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Channel {
    pub id: ChannelId,
    pub name: String,
    pub audience: Audience,
    /// The active people who can see it.
    pub member_ids: Vec<UserId>,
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
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ChannelMessage {
    pub channel_id: ChannelId,
    /// Counts a channel's messages from 1, without gaps.
    pub number: u32,
    pub author_id: UserId,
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
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct MessagePage {
    /// Oldest first.
    pub messages: Vec<ChannelMessage>,
}

/// The team, as one person may see it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Team {
    pub users: Vec<User>,
    pub channels: Vec<Channel>,
    /// The caller's own.
    pub devices: Vec<SignedInDevice>,
    /// The sign-in links that still work: the caller's own, and for an administrator everyone's.
    #[serde(default)]
    pub link_ids: Vec<LinkId>,
}
