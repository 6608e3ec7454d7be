//! The task that takes a chat's turns one by one, and keeps its agent for a while between them.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use tokio::sync::OwnedSemaphorePermit;
use tokio::time::sleep;

use super::Chats;
use super::acp::Agent;
use super::chat::Chat;
use crate::agent::ChatToken;

/// An agent's process, with what it holds while it runs.
pub struct Running {
    pub agent: Agent,
    pub token: ChatToken,
    pub _place: OwnedSemaphorePermit,
}

pub struct Runner {
    pub chats: Chats,
    pub chat: Arc<Chat>,
    pub running: Option<Running>,
}

impl Chats {
    /// Call it after putting something in line.
    pub(super) fn wake(&self, chat: &Arc<Chat>) {
        if !chat.closed.is_cancelled() && !chat.has_runner.swap(true, Ordering::SeqCst) {
            self.tasks
                .spawn(Runner { chats: self.clone(), chat: chat.clone(), running: None }.run());
        }
    }
}

impl Runner {
    async fn run(mut self) {
        let closed = self.chat.closed.clone();
        let work = async {
            while self.next_turn_is_due().await {
                self.take_turn().await;
            }
        };
        closed.run_until_cancelled(work).await;
        self.chat.askings.lock().clear();
        self.chat.save().await;
        self.end_agent().await;
        self.chat.has_runner.store(false, Ordering::SeqCst);
        // Something may have come while the agent was stopping.
        if self.chat.read(|state| state.next_pending().is_some()) {
            self.chats.wake(&self.chat);
        }
    }

    /// Waits for as long as an idle agent is worth keeping.
    async fn next_turn_is_due(&mut self) -> bool {
        let (mut changes, launcher) = (self.chat.changes(), &self.chats.launcher);
        let Some(running) = &mut self.running else {
            return changes.borrow().next_pending().is_some();
        };
        tokio::select! {
            biased;
            () = running.agent.ignore_until_gone() => false,
            () = async { _ = changes.wait_for(|state| state.next_pending().is_some()).await } => true,
            () = launcher.place_wanted.notified() => false,
            () = sleep(launcher.settings.idle_timeout) => false,
        }
    }

    pub async fn end_agent(&mut self) {
        if let Some(Running { agent, token, _place }) = self.running.take() {
            drop(token);
            agent.end().await;
        }
    }
}
