//! Getting a chat's agent ready for a turn: its process, its sign-in, its session and its options.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use protocol::chat::{AgentOption, Body, Phase};
use protocol::{ApiError, UserId};
use tokio::sync::OwnedSemaphorePermit;
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;

use super::acp::{Agent, Fault, ToolServer, Tuner};
use super::agents::API_KEY_METHOD;
use super::runner::Runner;
use super::running::{Running, Until};
use super::scribe::Scribe;
use super::transcriber::Transcriber;
use crate::alshival::tools::ChatToken;

const LONGEST_START: Duration = Duration::from_secs(60);

fn cannot_start(error: ApiError) -> Fault {
    Fault::CannotStart(error.message)
}

impl Runner {
    /// Starts the agent unless a fit one is running, and lets its token act as the sender.
    pub async fn have_agent(&mut self, sender_id: &UserId) -> Result<(), Fault> {
        let wishes = self
            .chat
            .show(|state, controls| (state.head.setting.clone(), controls.sign_in.take()));
        let (setting, sign_in) = wishes.await?;
        if let Some(running) = &mut self.running
            && !running.is_scout
            && running.setting == setting
            && sign_in.is_none()
        {
            running.token.act_as(Some(sender_id));
            running.transcriber.begin_turn(sender_id.clone());
            return Ok(());
        }
        self.end_agent().await;
        let running = self.start(sender_id).await?;
        let running = self.running.insert(running);
        let patience = running.start_time();
        within(patience, running.agent.greet()).await?;
        if let Some(method_id) = sign_in {
            running.sign_in(method_id).await?;
        }
        let opened = running.open_session().await;
        // Loading the session may be what it cannot bear.
        if matches!(opened, Err(Fault::Broken(_) | Fault::CannotStart(_))) {
            self.forget_session().await;
        }
        opened
    }

    async fn start(&self, sender_id: &UserId) -> Result<Running, Fault> {
        let Self { chats, chat, .. } = self;
        let launcher = &chats.launcher;
        let setting = chat.read(|state| state.head.setting.clone());
        let mut venue = launcher.venue_of(chat).await.map_err(cannot_start)?;
        let program = launcher.agent(&venue, setting.agent.as_deref()).await;
        let program = program.map_err(cannot_start)?;
        let folder = venue
            .folder(setting.cwd.clone())
            .await
            .map_err(cannot_start)?;
        let _place = self.take_place().await?;
        let route = launcher.tool_route(&venue).await.map_err(cannot_start)?;
        let job = venue
            .start_agent(&program, folder.clone(), &launcher.settings)
            .await;
        let job = job.map_err(cannot_start)?;
        let token = self.issue_token();
        token.act_as(Some(sender_id));
        let scribe = Scribe::new(chats.clone(), chat.clone(), sender_id.clone());
        Ok(Running {
            chats: chats.clone(),
            chat: chat.clone(),
            agent: Agent::over(job),
            transcriber: Transcriber::new(scribe, venue.host, folder.clone()),
            program,
            setting,
            folder,
            token,
            is_scout: false,
            has_had_turn: false,
            route,
            _place,
        })
    }

    async fn take_place(&self) -> Result<OwnedSemaphorePermit, Fault> {
        let launcher = &self.chats.launcher;
        if let Some(place) = launcher.free_place() {
            return Ok(place);
        }
        self.chat
            .show(|state, _| state.turn.phase = Phase::Waiting)
            .await?;
        let place = launcher.wait_for_place().await;
        self.chat
            .show(|state, _| state.turn.phase = Phase::Starting)
            .await?;
        place.ok_or(Fault::Abandoned)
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
}

impl Running {
    fn start_time(&self) -> Duration {
        self.chats
            .launcher
            .settings
            .silence_timeout
            .min(LONGEST_START)
    }

    /// Stop reaches it by dropping it.
    async fn sign_in(&mut self, method_id: String) -> Result<(), Fault> {
        self.agent.sign_in(method_id)?;
        match self
            .listen(Until::SignedIn, &CancellationToken::new())
            .await
        {
            Ok(_) => Ok(()),
            Err(Fault::Refused(cause)) => Err(Fault::NeedsSignIn(Some(cause))),
            Err(fault) => Err(fault),
        }
    }

    async fn open_session(&mut self) -> Result<(), Fault> {
        let mut opened = self.try_session().await;
        let mut methods = self.agent.greeting.methods.iter();
        if matches!(opened, Err(Fault::NeedsSignIn(_)))
            && methods.any(|method| method.id == API_KEY_METHOD)
            && self.sign_in(API_KEY_METHOD.into()).await.is_ok()
        {
            opened = self.try_session().await;
        }
        let (tuner, options) = opened?;
        // From now on the chat keeps to this agent, whichever others are installed.
        if !self.program.is_custom && self.chat.channel_id.is_none() {
            self.setting.agent = Some(self.program.id().into());
        }
        self.restore_options(tuner, options).await
    }

    async fn try_session(&mut self) -> Result<(Tuner, Vec<AgentOption>), Fault> {
        let patience = self.start_time();
        let earlier = self.chat.read(|state| state.head.session_id.clone());
        let tools = ToolServer {
            url: &self.route.url,
            token: self.token.secret(),
        };
        let open = self
            .agent
            .open_session(Path::new(&self.folder), earlier, &tools);
        within(patience, open).await
    }

    /// A new process starts with its defaults, so it is given what the chat's pickers show.
    async fn restore_options(
        &self,
        tuner: Tuner,
        mut options: Vec<AgentOption>,
    ) -> Result<(), Fault> {
        let shown = self.chat.read(|state| {
            let offers = state.reported.offers.as_ref();
            offers
                .filter(|_| !state.is_channel())
                .cloned()
                .unwrap_or_default()
        });
        for wanted in &shown.options {
            let Some(option) = options.iter_mut().find(|option| {
                option.id == wanted.id
                    && option.value != wanted.value
                    && option.offers(&wanted.value)
            }) else {
                continue;
            };
            match tuner.set(option, &wanted.value).await {
                Ok(Some(all)) => options = all,
                Ok(None) => option.value.clone_from(&wanted.value),
                // Going on in another mode could let it do what the person had ruled out.
                Err(cause) => {
                    let problem = format!(
                        "{} could not be set, and has been reset. {cause}",
                        option.name
                    );
                    self.chat
                        .show(|state, _| state.offers_mut().options = options)
                        .await?;
                    return Err(Fault::Refused(problem));
                }
            }
        }
        let setting = self.setting.clone();
        let restored = self.chat.show(|state, controls| {
            state.head.setting = setting;
            state.offers_mut().options = options;
            controls.tuner = Some(tuner);
        });
        Ok(restored.await?)
    }
}

async fn within<T>(
    patience: Duration,
    step: impl Future<Output = Result<T, Fault>>,
) -> Result<T, Fault> {
    timeout(patience, step).await.unwrap_or_else(|_| {
        Err(Fault::CannotStart(format!(
            "The agent did not start within {} seconds. Check that `--agent-command` runs an ACP agent.",
            patience.as_secs()
        )))
    })
}
