//! The tokens of chats' own agents. They are never stored, and work only during a turn.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use api::Caller;
use protocol::{ChannelId, ChatId, TerminalId, UserId};
use tokio::sync::watch;
use tokio_util::sync::CancellationToken;

use super::holder::{Authority, Holder};
use crate::secret;

/// Told the id and title of each terminal that a chat's agent opens.
pub type OnLaunch = Arc<dyn Fn(TerminalId, String) + Send + Sync>;

#[derive(Clone)]
pub struct ChatLink {
    pub id: ChatId,
    pub on_launch: OnLaunch,
    /// Cancelled by Stop and by the agent's end, but not by the end of a turn.
    pub withdrawn: CancellationToken,
}

pub struct Grant {
    chat: ChatLink,
    channel_id: Option<ChannelId>,
    /// The sender of the turn in progress.
    user_id: Option<UserId>,
    was_presented: AtomicBool,
}

/// By digest.
#[derive(Clone, Default)]
pub struct ChatTokens(watch::Sender<HashMap<String, Grant>>);

/// Void once dropped.
pub struct ChatToken {
    secret: String,
    all: ChatTokens,
}

impl ChatTokens {
    pub fn issue(
        &self,
        id: ChatId,
        channel_id: Option<ChannelId>,
        on_launch: OnLaunch,
    ) -> ChatToken {
        let chat = ChatLink {
            id,
            on_launch,
            withdrawn: CancellationToken::new(),
        };
        let secret = secret::random();
        let grant = Grant {
            chat,
            channel_id,
            user_id: None,
            was_presented: false.into(),
        };
        self.0
            .send_modify(|all| _ = all.insert(secret::digest(&secret), grant));
        ChatToken {
            secret,
            all: self.clone(),
        }
    }

    pub(super) fn holder(&self, digest: &str) -> Option<Holder> {
        let all = self.0.borrow();
        let Grant {
            chat,
            channel_id,
            user_id,
            was_presented,
        } = all.get(digest)?;
        was_presented.store(true, Relaxed);
        Some(Holder {
            caller: Caller::person(user_id.clone()?),
            channel_id: channel_id.clone(),
            authority: Authority::Chat(chat.clone()),
        })
    }

    /// Signalled when any token starts or stops acting for someone.
    pub(super) fn changes(&self) -> watch::Receiver<HashMap<String, Grant>> {
        self.0.subscribe()
    }
}

impl ChatToken {
    pub fn secret(&self) -> &str {
        &self.secret
    }

    /// Whether its agent has ever come for the tools, if only to list them.
    pub fn was_presented(&self) -> bool {
        let all = self.all.0.borrow();
        let grant = all.get(&secret::digest(&self.secret));
        grant.is_some_and(|grant| grant.was_presented.load(Relaxed))
    }

    pub fn act_as(&self, user_id: Option<&UserId>) {
        self.change(|grant| grant.user_id = user_id.cloned());
    }

    /// Acts as nobody, and calls off the launches that have not started.
    pub fn withdraw(&self) {
        self.change(|grant| {
            grant.user_id = None;
            std::mem::take(&mut grant.chat.withdrawn).cancel();
        });
    }

    fn change(&self, change: impl FnOnce(&mut Grant)) {
        let digest = secret::digest(&self.secret);
        self.all
            .0
            .send_if_modified(|all| all.get_mut(&digest).map(change).is_some());
    }
}

impl Drop for ChatToken {
    fn drop(&mut self) {
        self.withdraw();
        self.all
            .0
            .send_modify(|all| _ = all.remove(&secret::digest(&self.secret)));
    }
}
