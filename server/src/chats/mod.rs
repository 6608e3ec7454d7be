//! Chats with Alshival: one for each private conversation, and one for each channel.

mod acp;
mod chat;
mod index;
mod launcher;
mod limits;
mod mentions;
mod messages;
mod mirror;
mod prompt;
mod queue;
mod runner;
mod service;
mod shell_mode;
mod state;
mod transcriber;
mod turn;

use std::collections::HashMap;
use std::sync::Arc;

use app::api::Caller;
use protocol::ApiError;
use tokio::sync::{Mutex, RwLock};
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use crate::access::{self, Right};
use crate::agent::Agents;
use crate::channels::Channels;
use crate::people::People;
use crate::store::chats::ChatRow;
use chat::Chat;
use index::Index;
pub use launcher::{Launcher, find_agent};
pub use mirror::Mirror;
use state::State;

/// Cheap to clone, so that each task can have it.
#[derive(Clone)]
pub struct Chats {
    people: Arc<People>,
    channels: Arc<Channels>,
    agents: Arc<Agents>,
    pub launcher: Arc<Launcher>,
    pub index: Index,
    /// The chats that are in use.
    loaded: Arc<Mutex<HashMap<String, Arc<Chat>>>>,
    /// Read from taking snapshots until they are in a chat, where a pause can find them.
    freezing: Arc<RwLock<()>>,
    shutdown: CancellationToken,
    tasks: TaskTracker,
}

impl Chats {
    pub fn new(
        people: Arc<People>,
        channels: Arc<Channels>,
        agents: Arc<Agents>,
        launcher: Launcher,
        private: Vec<ChatRow>,
    ) -> Self {
        let index = Index::default();
        private.into_iter().for_each(|head| index.add(&State::new(head, Vec::new())));
        Self {
            people,
            channels,
            agents,
            launcher: launcher.into(),
            index,
            loaded: Arc::default(),
            freezing: Arc::default(),
            shutdown: CancellationToken::new(),
            tasks: TaskTracker::new(),
        }
    }

    /// Ends every agent and command.
    pub async fn shut_down(&self) {
        self.shutdown.cancel();
        self.tasks.close();
        self.tasks.wait().await;
    }

    /// A private chat is its owner's alone. A channel's chat goes by the channel's rights.
    fn right(&self, user_id: &str, id: &str) -> Option<Right> {
        let directory = self.people.directory();
        match directory.channel(id) {
            Some(channel) => access::to_channel(&directory, user_id, channel),
            None => directory
                .active(user_id)
                .filter(|_| self.index.is_owner(user_id, id))
                .map(|_| Right::Manage),
        }
    }

    async fn find(&self, caller: &Caller, id: &str) -> Result<Arc<Chat>, ApiError> {
        access::require(self.right(&caller.user_id, id), Right::Join, "chat")?;
        let mut loaded = self.loaded.lock().await;
        if let Some(chat) = loaded.get(id) {
            return Ok(chat.clone());
        }
        loaded.retain(|_, chat| Arc::strong_count(chat) > 1 || !chat.is_at_rest());
        let is_channel = self.people.directory().channel(id).is_some();
        let (store, closed) = (self.people.store.clone(), self.shutdown.child_token());
        let chat = Arc::new(Chat::load(id, is_channel, store, self.index.clone(), closed).await?);
        chat.save().await;
        loaded.insert(id.into(), chat.clone());
        Ok(chat)
    }

    async fn find_private(&self, caller: &Caller, id: &str) -> Result<Arc<Chat>, ApiError> {
        match self.index.is_owner(&caller.user_id, id) {
            true => self.find(caller, id).await,
            false => Err(access::not_found("private chat")),
        }
    }

    /// Where a new row goes among a channel's messages.
    fn after_message(&self, chat: &Chat) -> Option<u32> {
        chat.is_channel
            .then(|| self.channels.positions.borrow().last.get(&chat.id).copied().unwrap_or(0))
    }

    /// A request is dropped when its client leaves, and this work must not stop halfway.
    async fn to_the_end<T: Send + 'static>(
        &self,
        work: impl Future<Output = Result<T, ApiError>> + Send + 'static,
    ) -> Result<T, ApiError> {
        let failed = |_| protocol::ErrorCode::Internal.with("The chat failed.");
        self.tasks.spawn(work).await.map_err(failed)?
    }
}
