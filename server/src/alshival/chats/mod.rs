//! Chats with Alshival: one for each private conversation, and one for each channel.

mod acp;
mod actor;
mod agents;
mod answers;
mod call;
mod calling;
mod chat;
mod diffs;
mod hand_over;
mod images;
mod index;
mod keeper;
mod launcher;
mod limits;
mod loaded;
mod mentions;
mod messages;
mod mirror;
mod news;
mod patience;
mod prompt;
mod prose;
mod queue;
mod runner;
mod running;
mod scribe;
mod service;
mod setup;
mod shell_mode;
mod sign_in;
mod starting;
mod state;
mod transcriber;
mod turn;

use std::sync::Arc;

use api::Caller;
use protocol::{ApiError, ChatId, UserId};
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use super::tools::Toolbox;
use crate::access::{self, Right};
use crate::attention::Notices;
use crate::channels::Channels;
use crate::directory::Roster;
use crate::news::News;
use crate::store::{Store, chats};
pub use agents::find_agent;
use chat::Chat;
pub use images::IMAGE_BYTES;
use index::Index;
use keeper::Keeper;
pub use launcher::Launcher;
use loaded::Loaded;
pub use mirror::Mirror;
use runner::Runner;
use state::State;

/// Cheap to clone, so that each task can have it.
#[derive(Clone)]
pub struct Chats {
    roster: Roster,
    store: Store,
    channels: Arc<Channels>,
    toolbox: Arc<Toolbox>,
    pub launcher: Arc<Launcher>,
    pub index: Index,
    notices: Notices,
    loaded: Arc<Loaded>,
    shutdown: CancellationToken,
    tasks: TaskTracker,
}

impl Chats {
    pub async fn load(
        roster: Roster,
        store: Store,
        news: News,
        notices: Notices,
        channels: Arc<Channels>,
        toolbox: Arc<Toolbox>,
        launcher: Launcher,
    ) -> Result<Self, ApiError> {
        let index = Index::new(news);
        for head in store.read(|db| Ok(chats::all_private(db)?)).await? {
            index.add(&State::new(head, Vec::new()));
        }
        Ok(Self {
            roster,
            store,
            channels,
            toolbox,
            launcher: launcher.into(),
            index,
            notices,
            loaded: Arc::default(),
            shutdown: CancellationToken::new(),
            tasks: TaskTracker::new(),
        })
    }

    /// Ends every agent and command, and what they left in the background.
    pub async fn shut_down(&self) {
        self.shutdown.cancel();
        self.tasks.close();
        self.tasks.wait().await;
        self.loaded.release_latest();
    }

    /// A private chat is its owner's alone. A channel's chat goes by the channel's rights.
    fn right(&self, user_id: &UserId, id: &ChatId) -> Option<Right> {
        let directory = self.roster.directory();
        let as_owner = || {
            directory
                .active(user_id)
                .and(self.index.find(user_id, id))
                .map(|_| Right::Manage)
        };
        access::to_channel(&directory, user_id, &id.as_channel()).or_else(as_owner)
    }

    async fn find(&self, caller: &Caller, id: &ChatId) -> Result<Arc<Chat>, ApiError> {
        access::require(self.right(&caller.user_id, id), Right::Join, "chat")?;
        self.loaded.get_or_load(id, self.open(id)).await
    }

    async fn find_private(&self, caller: &Caller, id: &ChatId) -> Result<Arc<Chat>, ApiError> {
        self.require_own(caller, id)?;
        self.find(caller, id).await
    }

    fn require_own(&self, caller: &Caller, id: &ChatId) -> Result<(), ApiError> {
        let own = self.index.find(&caller.user_id, id);
        own.map(drop)
            .ok_or_else(|| access::not_found("private chat"))
    }

    async fn open(&self, id: &ChatId) -> Result<Arc<Chat>, ApiError> {
        let is_channel = self.roster.directory().channel(&id.as_channel()).is_some();
        let keeper = Keeper::load(
            id.clone(),
            is_channel,
            self.store.clone(),
            self.index.clone(),
            self.notices.clone(),
        )
        .await?;
        let chats = self.clone();
        let start_runner = move |chat: Arc<Chat>| {
            chats.spawn(&chat, Runner::new(chats.clone(), chat.clone()).run())
        };
        let chat = Chat::spawn(keeper, self.shutdown.child_token(), start_runner);
        // What a crash left open has just been closed.
        chat.save().await;
        Ok(chat)
    }

    /// Deleting the chat waits for the task, and so does stopping the server.
    fn spawn(&self, chat: &Chat, task: impl Future<Output = ()> + Send + 'static) {
        self.tasks.spawn(chat.tasks.track_future(task));
    }

    /// Where a new row goes among a channel's messages.
    fn after_message(&self, chat: &Chat) -> Option<u32> {
        chat.channel_id
            .as_ref()
            .map(|id| self.channels.last_number(id))
    }
}
