//! The tokens of chats' own agents. They are never stored, and work only during a turn.

use std::collections::HashMap;
use std::sync::Arc;

use app::api::Caller;
use parking_lot::Mutex;
use tokio_util::sync::CancellationToken;

use super::holder::{Authority, Holder};
use crate::secret;

/// Told the id and title of each terminal that a chat's agent opens.
pub type OnLaunch = Arc<dyn Fn(String, String) + Send + Sync>;

#[derive(Clone)]
pub struct ChatLink {
    pub id: String,
    pub on_launch: OnLaunch,
    /// Cancelled by Stop and by the agent's end, but not by the end of a turn.
    pub withdrawn: CancellationToken,
}

struct Grant {
    chat: ChatLink,
    is_channel: bool,
    /// The sender of the turn in progress.
    user_id: Option<String>,
}

/// By digest.
#[derive(Clone, Default)]
pub struct ChatTokens(Arc<Mutex<HashMap<String, Grant>>>);

/// Void once dropped.
pub struct ChatToken {
    secret: String,
    all: ChatTokens,
}

impl ChatTokens {
    pub fn issue(&self, chat_id: &str, is_channel: bool, on_launch: OnLaunch) -> ChatToken {
        let chat = ChatLink { id: chat_id.into(), on_launch, withdrawn: CancellationToken::new() };
        let secret = secret::random();
        self.0.lock().insert(secret::digest(&secret), Grant { chat, is_channel, user_id: None });
        ChatToken { secret, all: self.clone() }
    }

    pub(super) fn holder(&self, digest: &str) -> Option<Holder> {
        let all = self.0.lock();
        let Grant { chat, is_channel, user_id } = all.get(digest)?;
        Some(Holder {
            caller: Caller { user_id: user_id.clone()?, device_id: None },
            channel_id: is_channel.then(|| chat.id.clone()),
            authority: Authority::Chat(chat.clone()),
        })
    }
}

impl ChatToken {
    pub fn secret(&self) -> &str {
        &self.secret
    }

    pub fn act_as(&self, user_id: Option<&str>) {
        if let Some(grant) = self.all.0.lock().get_mut(&secret::digest(&self.secret)) {
            grant.user_id = user_id.map(Into::into);
        }
    }

    /// Acts as nobody, and calls off the launches that have not started.
    pub fn withdraw(&self) {
        if let Some(grant) = self.all.0.lock().get_mut(&secret::digest(&self.secret)) {
            grant.user_id = None;
            std::mem::take(&mut grant.chat.withdrawn).cancel();
        }
    }
}

impl Drop for ChatToken {
    fn drop(&mut self) {
        self.withdraw();
        self.all.0.lock().remove(&secret::digest(&self.secret));
    }
}
