//! Accepting a message, with its snapshots frozen.

use std::sync::Arc;

use app::api::Caller;
use app::api::agent::AgentService;
use app::api::channels::ChannelService;
use protocol::agent::Snapshot;
use protocol::chat::{Accepted, Body};
use protocol::{Activity, AgentMode, ApiError, ChannelMessage, mentions_alshival};

use super::Chats;
use super::chat::Chat;
use super::state::{Envelope, Item, State};
use crate::text;

const TITLE_BYTES: usize = 60;
/// Of a channel's messages since Alshival was last asked, the most that go along, and of each.
const EARLIER_MESSAGES: usize = 20;
const EARLIER_BYTES: usize = 2 * 1024;

impl Chats {
    pub(super) async fn accept(
        self,
        chat: Arc<Chat>,
        caller: Caller,
        text: String,
        earlier: Vec<(String, String)>,
    ) -> Result<Accepted, ApiError> {
        let _freezing = self.freezing.read().await;
        let channel_id = chat.is_channel.then(|| chat.id.clone());
        let snapshots = self.agents.chat_context(&caller, channel_id).await?.snapshots;
        let add = |state: &mut State| {
            state.check_queue()?;
            state.make_room()?;
            state.head.title.get_or_insert_with(|| title(&text));
            let terminals =
                snapshots.iter().map(|snapshot| snapshot.terminal.title.clone()).collect();
            let sender_id = caller.user_id;
            let body = Body::User { text, sender_id: sender_id.clone(), terminals };
            let row_id = state.add(body, self.after_message(&chat));
            state.enqueue(&row_id, Envelope { sender_id, snapshots, earlier });
            Ok(Accepted { row_id })
        };
        chat.change(add).await.inspect(|_| self.wake(&chat))
    }

    pub(super) async fn accept_mention(
        self,
        caller: Caller,
        message: ChannelMessage,
    ) -> Result<(), ApiError> {
        let chat = self.find(&caller, &message.channel_id).await?;
        let page = self.channels.messages(&caller, chat.id.clone(), Some(message.number)).await?;
        let directory = self.people.directory();
        let unheard = page
            .messages
            .iter()
            .rev()
            .filter(|said| !said.from_agent)
            .take_while(|said| !mentions_alshival(&said.text));
        let mut earlier: Vec<_> = unheard
            .take(EARLIER_MESSAGES)
            .map(|said| (directory.name(&said.author_id), text::clipped(&said.text, EARLIER_BYTES)))
            .collect();
        earlier.reverse();
        if let Err(refusal) = self.clone().accept(chat.clone(), caller, message.text, earlier).await
        {
            let text = format!("Alshival was not asked. {refusal}");
            let report = |state: &mut State| {
                state.items.retain(
                    |item| !matches!(&item.row.body, Body::Error { text: old, .. } if *old == text),
                );
                state.add(
                    Body::Error { text, can_retry: false, failed_row_id: None },
                    Some(message.number),
                );
            };
            chat.record(report).await;
        }
        Ok(())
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
