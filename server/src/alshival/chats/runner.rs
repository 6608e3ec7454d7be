//! The task that takes a chat's turns one by one, and keeps its agent for a while between them.

use std::sync::Arc;

use protocol::chat::{Body, Phase, Turn};
use tokio::time::sleep;
use tokio_util::sync::CancellationToken;

use super::Chats;
use super::acp::{Event, Fault};
use super::chat::Chat;
use super::running::{Running, Until};
use super::state::State;

pub struct Runner {
    pub chats: Chats,
    pub chat: Arc<Chat>,
    pub running: Option<Running>,
    /// The agent answered the last prompt with an error.
    pub was_refused: bool,
}

impl Runner {
    pub fn new(chats: Chats, chat: Arc<Chat>) -> Self {
        Self {
            chats,
            chat,
            running: None,
            was_refused: false,
        }
    }

    pub async fn run(mut self) {
        let closed = self.chat.closed.clone();
        let work = async {
            while self.next_turn_is_due().await {
                if self.take_turn().await.is_err() {
                    break;
                }
            }
        };
        closed.run_until_cancelled(work).await;
        let _ = self
            .chat
            .record(|_, controls| controls.askings.clear())
            .await;
        self.end_agent().await;
        // The chat starts another if something came while the agent was stopping.
        let _ = self
            .chat
            .show(|_, controls| controls.has_runner = false)
            .await;
    }

    /// Waits for as long as an idle agent is worth keeping, which starts afresh when it speaks.
    async fn next_turn_is_due(&mut self) -> bool {
        let mut changes = self.chat.changes();
        let launcher = self.chats.launcher.clone();
        while let Some(running) = &mut self.running {
            let setting = &running.setting;
            let is_called = |state: &State| state.is_due() || state.head.setting != *setting;
            let event = tokio::select! {
                biased;
                () = running.agent.failing() => return false,
                () = async { _ = changes.wait_for(is_called).await } => break,
                () = launcher.place_wanted.notified() => return false,
                event = running.agent.next() => event,
                () = sleep(launcher.settings.idle_timeout) => return false,
            };
            let taken = match event {
                Ok(event) if running.transcriber.begins_turn(&event) => {
                    carry_on(running, event).await
                }
                Ok(event) => running.transcriber.take(event).await,
                Err(fault) => Err(fault),
            };
            self.chat.save().await;
            if taken.is_err() {
                return false;
            }
        }
        self.chat.read(State::is_due)
    }

    /// The next agent begins a new one.
    pub async fn forget_session(&self) {
        let _ = self
            .chat
            .show(|state, _| state.head.session_id = None)
            .await;
    }

    pub async fn end_agent(&mut self) {
        if let Some(running) = self.running.take() {
            let _ = self.chat.show(|_, controls| controls.tuner = None).await;
            drop(running.token);
            running.agent.end().await;
        }
    }
}

/// A turn that the agent takes by itself, as when a background task has ended. It counts as the
/// last sender's, but nobody asked for it, so it has no terminal tools.
async fn carry_on(running: &mut Running, first: Event) -> Result<(), Fault> {
    let chat = running.chat.clone();
    let sender_id = running.transcriber.sender_id().clone();
    running.transcriber.begin_turn(sender_id.clone());
    let begun = chat.show(|state, controls| {
        state.turn = Turn::new(Phase::Working, Some(sender_id));
        controls.stop = CancellationToken::new();
        controls.stop.clone()
    });
    let stop = begun.await?;
    let heard = async {
        running.transcriber.take(first).await?;
        running.listen(Until::Lull, &stop).await
    };
    let heard = heard.await;
    let heard = running.transcriber.end_turn().await.and(heard);
    let notice = match &heard {
        _ if stop.is_cancelled() => Some("Stopped.".into()),
        Err(Fault::Broken(cause) | Fault::Refused(cause)) => Some(cause.clone()),
        _ => None,
    };
    let after_message = running.chats.after_message(&chat);
    let ended = chat.record(move |state, controls| {
        controls.askings.clear();
        state.end_turn();
        notice.map(|text| state.add(Body::Notice { text }, after_message));
    });
    ended.await?;
    heard.map(drop)
}
