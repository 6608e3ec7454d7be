//! Whom a token acts as, where, and for how long.

use std::sync::Arc;

use api::Caller;

use protocol::ChannelId;
use protocol::agent::TokenInfo;

use super::chat_tokens::ChatLink;
use super::check_channel;
use crate::access::Right;
use crate::directory::Directory;
use crate::terminals::Entry;

/// What an agent may do to a terminal to which its person holds `right`. One that is held to a
/// channel reaches only that channel's, and speaks to the channel, so it gets no more of a shared
/// terminal than the channel does.
pub fn reach(
    channel_id: Option<&ChannelId>,
    (entry, right): (Arc<Entry>, Right),
) -> Option<(Arc<Entry>, Right)> {
    if channel_id.is_none() {
        return Some((entry, right));
    }
    let ownership = entry.ownership();
    (ownership.channel_id.as_ref() == channel_id)
        .then(|| (entry, ownership.shared_right().unwrap_or(right)))
}

pub enum Authority {
    /// A stored token.
    Token(TokenInfo),
    Chat(ChatLink),
}

pub struct Holder {
    pub caller: Caller,
    pub channel_id: Option<ChannelId>,
    pub authority: Authority,
}

impl Holder {
    pub fn chat(&self) -> Option<&ChatLink> {
        match &self.authority {
            Authority::Chat(chat) => Some(chat),
            Authority::Token(_) => None,
        }
    }

    /// Whether the two share their request ids.
    pub fn is_peer_of(&self, other: &Self) -> bool {
        self.caller.user_id == other.caller.user_id
            && self.channel_id == other.channel_id
            && self.chat().map(|chat| &chat.id) == other.chat().map(|chat| &chat.id)
    }

    /// For what was asked earlier and happens only now.
    pub fn may_still_act(&self, directory: &Directory) -> bool {
        let user_id = &self.caller.user_id;
        let has_authority = match &self.authority {
            Authority::Token(info) => directory
                .person(user_id)
                .is_some_and(|person| person.live_tokens().any(|token| token.info.id == info.id)),
            Authority::Chat(chat) => !chat.withdrawn.is_cancelled(),
        };
        has_authority
            && directory.active(user_id).is_some()
            && check_channel(directory, &self.caller, self.channel_id.as_ref()).is_ok()
    }
}
