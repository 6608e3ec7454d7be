//! Which agent runs, where and with what, and how many at once.

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use engine::{Command, Host};
use tokio::sync::{Notify, OwnedSemaphorePermit, Semaphore};
use tokio::time::timeout;

use crate::config::AgentSettings;
use crate::secret;
use crate::shell::Shell;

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
    arguments: Vec<OsString>,
}

/// The agent that `--agent-command` names, or the first known one. The error says what to do.
pub fn find_agent(command: Option<&[String]>) -> Result<Program, String> {
    let Some([name, arguments @ ..]) = command else {
        let found = KNOWN.iter().find_map(|(name, arguments, _)| {
            let arguments = arguments.iter().map(Into::into).collect();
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
        arguments: arguments.iter().map(Into::into).collect(),
    })
}

pub struct Launcher {
    pub settings: AgentSettings,
    /// Where an agent on this machine finds our tools.
    pub mcp_url: String,
    pub host: Host,
    shell: Arc<Shell>,
    /// Agents and `!` commands share these two, so that they cannot drift apart.
    folder: PathBuf,
    environment: Vec<(OsString, OsString)>,
    places: Arc<Semaphore>,
    /// Asks one idle agent to give up its place.
    pub place_wanted: Notify,
}

impl Launcher {
    pub fn new(
        settings: AgentSettings,
        host: Host,
        shell: Arc<Shell>,
        folder: PathBuf,
        mcp_url: String,
    ) -> Self {
        let mut environment = shell.environment_without_terminal(&folder, &settings.pass_env);
        // opencode also listens on a port, which anyone on the machine could otherwise use.
        environment.push(("OPENCODE_SERVER_PASSWORD".into(), secret::random().into()));
        let places = Arc::new(Semaphore::new(settings.max_running.into()));
        Self {
            settings,
            mcp_url,
            host,
            shell,
            folder,
            environment,
            places,
            place_wanted: Notify::new(),
        }
    }

    fn command(&self, program: PathBuf, arguments: Vec<OsString>) -> Command {
        Command {
            program,
            arguments,
            environment: self.environment.clone(),
            folder: self.folder.clone(),
        }
    }

    /// Looked for each time, so that installing one needs no restart.
    pub fn agent(&self) -> Result<Command, String> {
        let Program { path, arguments } = find_agent(self.settings.command.as_deref())?;
        Ok(self.command(path, arguments))
    }

    pub fn login_shell(&self, script: &str) -> Command {
        self.command(
            self.shell.program().into(),
            self.shell.login_arguments(script),
        )
    }

    /// `offered` is the agent's own advice, if it gave any.
    pub fn sign_in_advice(&self, offered: &str) -> String {
        let program = self.agent().map(|agent| agent.program).unwrap_or_default();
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
