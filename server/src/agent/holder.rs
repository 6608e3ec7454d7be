//! Whom a token acts as, where, and for how long.

use app::api::Caller;

use super::chat_tokens::ChatLink;
use crate::access;
use crate::people::Directory;
use crate::store::now;

pub enum Authority {
    /// A stored token, by its id.
    Token(String),
    Chat(ChatLink),
}

pub struct Holder {
    pub caller: Caller,
    pub channel_id: Option<String>,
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
            Authority::Token(id) => directory
                .tokens
                .iter()
                .any(|token| token.info.id == *id && now() < token.info.expires_at),
            Authority::Chat(chat) => !chat.withdrawn.is_cancelled(),
        };
        let is_member = |id: &String| {
            directory
                .channel(id)
                .and_then(|channel| access::to_channel(directory, user_id, channel))
                .is_some()
        };
        has_authority
            && directory.active(user_id).is_some()
            && self.channel_id.iter().all(is_member)
    }
}
