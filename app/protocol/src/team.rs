//! Channels and their messages.

use serde::{Deserialize, Serialize};

use crate::{ChannelId, LinkId, SignedInDevice, User, UserId};

/// Who can see a channel. It is chosen once, when the channel is made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Audience {
    /// Whoever is active.
    Everyone,
    Restricted,
}

/// A channel of Team Chat, with the caller's own rights and place in it.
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
    #[serde(flatten)]
    pub standing: ChannelStanding,
}

/// What is usually so of no channel. Each part is left out while it is not.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default)]
pub struct ChannelStanding {
    /// It can be read, and takes no new message or terminal.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub archived: bool,
    /// It is open to everyone, and the caller has put it aside.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub has_left: bool,
    /// Goes up when a message is edited or deleted.
    #[serde(skip_serializing_if = "is_zero")]
    pub revision: u32,
    /// For those who may manage it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub disabled_member_ids: Vec<UserId>,
}

fn is_zero(number: &u32) -> bool {
    *number == 0
}

impl Channel {
    /// How many messages follow the last that the caller has read.
    pub fn unread(&self) -> u32 {
        match self.is_current() {
            true => self.last_number.saturating_sub(self.read_number),
            false => 0,
        }
    }

    /// Neither archived nor left.
    pub fn is_current(&self) -> bool {
        !self.standing.archived && !self.standing.has_left
    }
}

/// A message in Team Chat, by a person or by Alshival.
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
    /// The channel's revision at which it was last edited or deleted. A deleted one has no text.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub revision: u32,
}

/// Up to [`crate::limits::MESSAGES_IN_PAGE`] consecutive messages of one channel.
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
