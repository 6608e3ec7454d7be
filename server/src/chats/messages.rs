//! Accepting a message, with its snapshots frozen.

use std::sync::Arc;

use app::api::Caller;
use app::api::agent::AgentService;
use protocol::agent::Snapshot;
use protocol::chat::{Accepted, Body};
use protocol::{Activity, AgentMode, ApiError};

use super::Chats;
use super::chat::Chat;
use super::state::{Envelope, Item, State};
use crate::text;

const TITLE_BYTES: usize = 60;
pub struct Message {
    /// A message that has its row already is not added again.
    pub row_id: String,
    pub text: String,
    /// Among a channel's messages.
    pub number: Option<u32>,
}

impl Chats {
    pub(super) async fn accept(
        self,
        chat: Arc<Chat>,
        caller: Caller,
        message: Message,
    ) -> Result<Accepted, ApiError> {
        let Message { row_id, text, number } = message;
        let _freezing = self.freezing.read().await;
        let channel_id = chat.is_channel.then(|| chat.id.clone());
        let snapshots = self.agents.chat_context(&caller, channel_id).await?.snapshots;
        let add = |state: &mut State| {
            if state.item(&row_id).is_some() {
                return Ok(Accepted { row_id });
            }
            state.check_queue()?;
            state.make_room()?;
            state.head.title.get_or_insert_with(|| title(&text));
            let terminals =
                snapshots.iter().map(|snapshot| snapshot.terminal.title.clone()).collect();
            let sender_id = caller.user_id;
            let body = Body::User { text, sender_id: sender_id.clone(), terminals };
            state.add_as(&row_id, body, self.after_message(&chat));
            let envelope =
                Envelope { sender_id, snapshots, earlier: Vec::new(), message_number: number };
            state.enqueue(&row_id, envelope);
            Ok(Accepted { row_id })
        };
        chat.change(add).await.inspect(|_| self.wake(&chat))
    }

    /// A chat stays loaded for as long as it has snapshots to deliver.
    pub(super) async fn blank_snapshots(self, terminal_id: String) -> Result<(), ApiError> {
        drop(self.freezing.write().await);
        let is_paused = |snapshot: &Snapshot| snapshot.terminal_id == terminal_id;
        let carries_it = |item: &Item| {
            item.envelope.iter().flat_map(|envelope| &envelope.snapshots).any(is_paused)
        };
        let blank = |item: &mut Item| {
            let snapshots = item.envelope.iter_mut().flat_map(|envelope| &mut envelope.snapshots);
            for snapshot in snapshots.filter(|snapshot| is_paused(snapshot)) {
                snapshot.output.clear();
                snapshot.terminal.activity = Activity::default();
                snapshot.terminal.agent_mode = AgentMode::StatusOnly;
            }
        };
        let loaded: Vec<_> = self.loaded.lock().await.values().cloned().collect();
        for chat in loaded {
            if chat.read(|state| state.items.iter().any(|item| carries_it(item))) {
                chat.record(|state| state.change_where(carries_it, blank)).await;
            }
        }
        Ok(())
    }
}

fn title(text: &str) -> String {
    text::clipped(
        &text.split_whitespace().take(TITLE_BYTES).collect::<Vec<_>>().join(" "),
        TITLE_BYTES,
    )
}
