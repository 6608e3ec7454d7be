//! Messages on a page's event socket.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::chat::{ChatInfo, Update};
use crate::{
    ApiError, Channel, ChannelId, ChannelMessage, ChatId, LaunchId, LinkId, MachineInfo, Notice,
    Reach, SignedInDevice, Subject, Team, TerminalId, TerminalInfo, TerminalList, User, UserId,
};

/// Where a signed-in page opens its event socket.
pub const EVENTS_PATH: &str = "/api/v1/events";

/// What a page asks for on its event socket.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum PageRequest {
    /// The chats to keep current, in place of any named before.
    FollowChats {
        chat_ids: Vec<ChatId>,
    },
    /// The page has these in sight. It holds for a minute.
    Looking {
        subjects: Vec<Subject>,
        /// The person has just done something, so they have seen these and those last named.
        #[serde(default)]
        seen: bool,
        /// When it was sent, in milliseconds on any steady clock.
        at: Option<f64>,
    },
    Ping,
    #[serde(other)]
    Unknown,
}

/// What the server tells a page without being asked.
///
/// The three lists come whole on connecting. After that they come whole again at each change, or
/// with `?changes=1`, the events from `Terminal` to `ChatRemoved` say what changed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "type", rename_all = "snake_case")]
#[allow(
    clippy::large_enum_variant,
    reason = "each is sent or applied as soon as it is made"
)]
pub enum PageEvent {
    /// With `?changes=1`, the first event: which build of the page the server serves.
    Build {
        build: String,
    },
    Terminals(TerminalList),
    Team(Team),
    /// The caller's private chats, most recently used first.
    Chats {
        chats: Vec<ChatInfo>,
    },
    /// One that is new to the list, or has changed.
    Terminal {
        terminal: TerminalInfo,
    },
    TerminalRemoved {
        terminal_id: TerminalId,
    },
    LastUsed {
        terminal_id: Option<TerminalId>,
    },
    /// Someone new or changed. They are in each channel for everyone unless disabled.
    User {
        user: User,
    },
    /// One that has come into view.
    Channel {
        channel: Channel,
    },
    ChannelChanged {
        channel_id: ChannelId,
        name: String,
        can_manage: bool,
        last_number: u32,
        read_number: u32,
        #[serde(flatten)]
        standing: crate::ChannelStanding,
    },
    /// Of a restricted channel.
    Member {
        channel_id: ChannelId,
        user_id: UserId,
        is_member: bool,
    },
    ChannelRemoved {
        channel_id: ChannelId,
    },
    Devices {
        devices: Vec<SignedInDevice>,
    },
    Link {
        link_id: LinkId,
        is_live: bool,
    },
    /// A private chat that is new or has changed.
    ChatListed {
        chat: ChatInfo,
    },
    ChatRemoved {
        chat_id: ChatId,
    },
    /// With `?changes=1`, for an administrator: the counts of running terminals that have changed.
    TerminalCounts {
        counts: BTreeMap<UserId, usize>,
    },
    /// With `?changes=1`: the caller's machines, whenever they differ from none or from the last.
    Machines {
        machines: Vec<MachineInfo>,
    },
    /// With `?changes=1`: the chats and channels that need the caller, likewise.
    Notices {
        notices: Vec<Notice>,
    },
    /// With `?changes=1`: on connecting, and at each change.
    Reach(Reach),
    /// Likewise: the caller's own.
    Appearance(crate::Appearance),
    /// A page that misses one sees the gap in the numbers, and asks for it.
    Message(ChannelMessage),
    /// Terminals that an agent has asked for, for one desktop to claim.
    Launches {
        launch_ids: Vec<LaunchId>,
    },
    /// News of a chat that the page follows.
    #[cfg_attr(target_arch = "wasm32", serde(skip_deserializing))]
    Chat(Update),
    Pong,
    Error(ApiError),
    #[serde(other)]
    Unknown,
}

impl PageEvent {
    /// The page reads a chat's event apart, as an [`Update`], with code that it loads late.
    pub fn is_chat(json: &str) -> bool {
        json.starts_with(r#"{"type":"chat","#)
    }
}

#[test]
fn only_a_chats_event_is_read_apart() {
    let update = Update {
        chat_id: ChatId::default(),
        is_whole: true,
        turn: Default::default(),
        changes: Vec::new(),
        are_offers_new: false,
        offers: None,
        usage: None,
    };
    let json = serde_json::to_string(&PageEvent::Chat(update.clone())).unwrap();
    assert!(PageEvent::is_chat(&json));
    assert_eq!(serde_json::from_str::<Update>(&json).unwrap(), update);

    let list = serde_json::to_string(&PageEvent::Chats { chats: Vec::new() }).unwrap();
    assert!(!PageEvent::is_chat(&list));
}
