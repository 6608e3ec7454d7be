//! Which agent runs, where and with what, and how many at once.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use host::client::Job;
use host::link::{self, JobPlan};
use protocol::ApiError;
use tokio::sync::{Notify, OwnedSemaphorePermit, Semaphore};
use tokio::time::timeout;

use super::chat::Chat;
use crate::accounts::Tenant;
use crate::config::AgentSettings;
use crate::directory::Roster;
use crate::machines::Doors;
use crate::secret;

/// In order of preference: each one's program, its arguments for ACP, and how to sign it in.
const KNOWN: [(&str, &[&str], &str); 4] = [
    ("claude-agent-acp", &[], "claude /login"),
    ("codex-acp", &[], "codex login"),
    ("opencode", &["acp"], "opencode auth login"),
    ("gemini", &["--acp"], "gemini"),
];
const NONE_FOUND: &str = "No agent is installed on the server. Install one there, for example with \
    `npm install --global opencode-ai`. The server looks on its PATH for claude-agent-acp, \
    codex-acp, opencode and gemini; `--agent-command` names any other ACP agent.";
/// Longer than an idle agent takes to stop, so that one request stops only one.
const ASK_AGAIN: Duration = Duration::from_secs(2);

pub struct Program {
    pub path: PathBuf,
    arguments: Vec<String>,
}

/// The agent that `--agent-command` names, or the first known one. The error says what to do.
pub fn find_agent(command: Option<&[String]>) -> Result<Program, String> {
    let Some([name, arguments @ ..]) = command else {
        let found = KNOWN.iter().find_map(|(name, arguments, _)| {
            let arguments = arguments.iter().map(ToString::to_string).collect();
            Some(Program {
                path: which::which(name).ok()?,
                arguments,
            })
        });
        return found.ok_or_else(|| NONE_FOUND.into());
    };
    let path = which::which(name).map_err(|_| {
        format!("The agent `{name}` was not found on the server. Install it there, or correct `--agent-command`.")
    })?;
    Ok(Program {
        path,
        arguments: arguments.into(),
    })
}

pub struct Launcher {
    pub settings: AgentSettings,
    /// Where an agent on this machine finds our tools.
    pub mcp_url: String,
    /// Agents and `!` commands run on the server's own machine, in this folder.
    pub folder: PathBuf,
    hosts: Doors,
    roster: Roster,
    places: Arc<Semaphore>,
    /// Asks one idle agent to give up its place.
    pub place_wanted: Notify,
}

impl Launcher {
    pub fn new(
        settings: AgentSettings,
        hosts: Doors,
        roster: Roster,
        folder: PathBuf,
        mcp_url: String,
    ) -> Self {
        let places = Arc::new(Semaphore::new(settings.max_running.into()));
        Self {
            settings,
            mcp_url,
            hosts,
            roster,
            folder,
            places,
            place_wanted: Notify::new(),
        }
    }

    /// Looked for each time, so that installing one needs no restart.
    pub fn agent(&self) -> Result<Program, String> {
        find_agent(self.settings.command.as_deref())
    }

    pub(super) async fn start_agent(&self, chat: &Chat, agent: Program) -> Result<Job, String> {
        let path = agent.path.display().to_string();
        let started = self
            .start(
                chat,
                link::Program::Direct {
                    path: path.clone(),
                    arguments: agent.arguments,
                },
            )
            .await;
        started.map_err(|error| format!("The agent `{path}` could not be run: {error}."))
    }

    pub(super) async fn start_script(&self, chat: &Chat, script: String) -> Result<Job, ApiError> {
        self.start(chat, link::Program::Script(script)).await
    }

    async fn start(&self, chat: &Chat, program: link::Program) -> Result<Job, ApiError> {
        let (tenant, mut variables) = match chat.read(|state| state.head.owner_id.clone()) {
            Some(id) => (
                Tenant::Person(id.clone()),
                self.roster.directory().variables(&id),
            ),
            None => (Tenant::Channel(chat.id.as_channel()), Vec::new()),
        };
        // opencode also listens on a port, which anyone on the machine could otherwise use.
        variables.push(("OPENCODE_SERVER_PASSWORD".into(), secret::random()));
        let host = self.hosts.wait(&self.hosts.as_run(tenant)).await?;
        host.client.job(JobPlan { program, variables }).await
    }

    /// `offered` is the agent's own advice, if it gave any.
    pub fn sign_in_advice(&self, offered: &str) -> String {
        let program = self.agent().map(|agent| agent.path).unwrap_or_default();
        let step = match KNOWN.iter().find(|(name, ..)| program.ends_with(name)) {
            Some((.., sign_in)) => format!("Run `{sign_in}` in a terminal"),
            None => "Sign it in from a terminal".into(),
        };
        let offered = if offered.is_empty() {
            String::new()
        } else {
            format!("\nIt offers: {offered}")
        };
        format!(
            "The agent needs a sign-in. {step}, then choose Retry. To use an API key instead, set \
             its variable for the server and name it in `--agent-env`.{offered}"
        )
    }

    pub fn running(&self) -> usize {
        usize::from(self.settings.max_running) - self.places.available_permits()
    }

    pub fn free_place(&self) -> Option<OwnedSemaphorePermit> {
        self.places.clone().try_acquire_owned().ok()
    }

    pub async fn wait_for_place(&self) -> Option<OwnedSemaphorePermit> {
        let mut place = std::pin::pin!(self.places.clone().acquire_owned());
        loop {
            self.place_wanted.notify_one();
            if let Ok(place) = timeout(ASK_AGAIN, &mut place).await {
                return place.ok();
            }
        }
    }
}
