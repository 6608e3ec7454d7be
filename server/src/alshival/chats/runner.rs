//! The task that takes a chat's turns one by one, and keeps its agent for a while between them.

use std::sync::Arc;
use std::time::Duration;

use protocol::UserId;
use protocol::chat::{Body, Phase};
use tokio::sync::OwnedSemaphorePermit;
use tokio::time::{sleep, timeout};

use super::Chats;
use super::acp::{Agent, Fault};
use super::chat::Chat;
use crate::alshival::tools::ChatToken;

const LONGEST_START: Duration = Duration::from_secs(60);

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

    /// Waits for as long as an idle agent is worth keeping.
    async fn next_turn_is_due(&mut self) -> bool {
        let mut changes = self.chat.changes();
        let launcher = &self.chats.launcher;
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

    /// Starts the agent if it is not running, and lets its token act as the sender.
    pub async fn have_agent(&mut self, sender_id: &UserId) -> Result<(), Fault> {
        if let Some(running) = &self.running {
            running.token.act_as(Some(sender_id));
            return Ok(());
        }
        let launcher = self.chats.launcher.clone();
        let chat = self.chat.clone();
        let program = launcher.agent().map_err(Fault::CannotStart)?;
        let mut place = launcher.free_place();
        if place.is_none() {
            chat.show(|state, _| state.turn.phase = Phase::Waiting)
                .await?;
            place = launcher.wait_for_place().await;
            chat.show(|state, _| state.turn.phase = Phase::Starting)
                .await?;
        }
        let _place = place.ok_or(Fault::Abandoned)?;
        let job = launcher
            .start_agent(&chat, program)
            .await
            .map_err(Fault::CannotStart)?;
        let token = self.issue_token();
        token.act_as(Some(sender_id));
        let running = self.running.insert(Running {
            agent: Agent::over(job),
            token,
            _place,
        });

        let session_id = chat.read(|state| state.head.session_id.clone());
        let patience = launcher.settings.silence_timeout.min(LONGEST_START);
        let open = running.agent.open_session(
            &launcher.folder,
            session_id,
            &launcher.mcp_url,
            running.token.secret(),
        );
        let opened = timeout(patience, open).await.unwrap_or_else(|_| {
            let problem = format!(
                "The agent did not start within {} seconds.",
                patience.as_secs()
            );
            let advice = "Check that `--agent-command` runs an ACP agent.";
            Err(Fault::CannotStart(format!("{problem} {advice}")))
        });
        // Loading the session may be what it cannot bear.
        if matches!(opened, Err(Fault::Broken(_) | Fault::CannotStart(_))) {
            self.forget_session().await;
        }
        opened
    }

    fn issue_token(&self) -> ChatToken {
        let chats = self.chats.clone();
        let chat = Arc::downgrade(&self.chat);
        let on_launch = move |terminal_id, title| {
            let Some(chat) = chat.upgrade() else { return };
            let body = Body::Terminal { terminal_id, title };
            let after_message = chats.after_message(&chat);
            chats.tasks.spawn(async move {
                chat.record(move |state, _| state.add(body, after_message))
                    .await
            });
        };
        let tokens = &self.chats.toolbox.chat_tokens;
        tokens.issue(
            self.chat.id.clone(),
            self.chat.channel_id.clone(),
            Arc::new(on_launch),
        )
    }

    /// The next agent begins a new one.
    pub async fn forget_session(&self) {
        let _ = self
            .chat
            .show(|state, _| state.head.session_id = None)
            .await;
    }

    pub async fn end_agent(&mut self) {
        if let Some(Running {
            agent,
            token,
            _place,
        }) = self.running.take()
        {
            drop(token);
            agent.end().await;
        }
    }
}
