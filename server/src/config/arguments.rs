//! The command line, and the environment variables behind it.

use std::net::SocketAddr;
use std::num::NonZero;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::{CommandFactory, FromArgMatches, Parser, ValueEnum};
use host::ShellSettings;
use tracing::level_filters::LevelFilter;
use url::Url;

use super::ShellProfile;
use super::paths::{path, words};
use super::values::{
    account_name, address, choice, mapping, origin, preview_origin, trimmed, web_url,
};
use super::{AgentSettings, Command, Flags, TerminalLimits, find_shell};

/// Real shells in the browser that outlive the tab. With no command, it serves.
#[derive(Parser)]
#[command(name = "neural-terminal", version)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Option<Command>,

    #[arg(skip)]
    pub(crate) flags: Flags,

    /// The address to listen on; port 0 picks one
    #[arg(long, value_name = "HOST:PORT", default_value = "127.0.0.1:18790", value_parser = address)]
    pub listen: SocketAddr,

    /// The address that people type, such as https://terminal.example.com; required off loopback
    #[arg(long, value_name = "URL", value_parser = origin)]
    pub public_origin: Option<Url>,

    /// Web apps in terminals open at names under this one, such as https://preview.example.com
    #[arg(long, value_name = "URL", value_parser = preview_origin)]
    pub preview_origin: Option<Url>,

    /// Reach it from other devices over HTTPS: lan, tailscale, cloudflare or acme
    #[arg(long, value_name = "HOW", default_value = "none", value_parser = choice::<Expose>)]
    pub expose: Expose,

    /// The certificate authority that --expose acme asks
    #[arg(long, value_name = "URL", default_value = "https://acme-v02.api.letsencrypt.org/directory", value_parser = web_url)]
    pub acme_directory: Url,

    /// Serve HTTPS with this PEM certificate chain. It is read again when it changes
    #[arg(long, value_name = "FILE", value_parser = path)]
    pub tls_cert: Option<PathBuf>,

    /// The certificate's private key
    #[arg(long, value_name = "FILE", value_parser = path)]
    pub tls_key: Option<PathBuf>,

    /// More hosts that may be sent notices, such as your own ntfy, separated by commas
    #[arg(long, value_name = "HOSTS", value_delimiter = ',', value_parser = trimmed::<String>)]
    pub push_hosts: Vec<String>,

    /// Where the database and history files are kept [default: the XDG state folder]
    #[arg(long, value_name = "FOLDER", value_parser = path)]
    data_dir: Option<PathBuf>,

    /// The folder that shells start in [default: the current one]
    #[arg(long, value_name = "FOLDER", value_parser = path)]
    workspace_root: Option<PathBuf>,

    /// server: all shells run under the server's account. person: each person and channel gets one, which needs root
    #[arg(long, value_name = "WHOM", default_value = "server", value_parser = choice::<RunAs>)]
    pub run_as: RunAs,

    /// With --run-as person, the account that the web server runs as; it is made if it is missing
    #[arg(long, value_name = "NAME", default_value = "nt-server", value_parser = account_name)]
    pub server_account: String,

    /// With --run-as person, people who use an account that exists, separated by commas
    #[arg(long, value_name = "PERSON_ID=ACCOUNT", value_delimiter = ',', value_parser = mapping)]
    pub map_account: Vec<(protocol::UserId, String)>,

    /// A shell's name or path, or a command line to run as it is [default: zsh, else bash]
    #[arg(long, value_parser = trimmed::<String>)]
    pub shell: Option<String>,

    /// own: Zsh reads ~/.zprofile and ~/.zshrc. plain: only ~/.zshenv and ~/.zshrc.local
    #[arg(long, value_name = "WHICH", default_value = "own", value_parser = choice::<ShellProfile>)]
    pub shell_profile: ShellProfile,

    /// More variables for shells to inherit, separated by commas
    #[arg(long, value_name = "NAMES", value_delimiter = ',', value_parser = trimmed::<String>)]
    pub pass_env: Vec<String>,

    /// end: stopping the server ends its shells. keep: they wait for the next server
    #[arg(long, value_name = "WHAT", default_value = "end", value_parser = choice::<OnStop>)]
    pub on_stop: OnStop,

    /// How long shells wait for a server after a crash, or a stop that keeps them
    #[arg(long, value_name = "SECONDS", default_value = "3600", value_parser = trimmed::<u32>)]
    pub host_grace: u32,

    /// accounts: one-use sign-in links. proxy: headers from a trusted proxy
    #[arg(long, value_name = "MODE", default_value = "accounts", value_parser = choice::<AuthMode>)]
    pub auth: AuthMode,

    /// Running personal terminals for each person
    #[arg(long, value_name = "COUNT", default_value = "32", value_parser = trimmed::<usize>)]
    max_personal_terminals: usize,

    /// Running Team Terminals that one person has made
    #[arg(long, value_name = "COUNT", default_value = "256", value_parser = trimmed::<usize>)]
    max_team_terminals: usize,

    /// Running terminals in all
    #[arg(long, value_name = "COUNT", default_value = "512", value_parser = trimmed::<usize>)]
    max_terminals: usize,

    /// Alshival's ACP agent, such as "opencode acp" [default: the first known one on PATH]
    #[arg(long, value_name = "COMMAND", value_parser = trimmed::<String>)]
    agent_command: Option<String>,

    /// More variables, such as API keys, for the agent and `!` commands, separated by commas
    #[arg(long, value_name = "NAMES", value_delimiter = ',', value_parser = trimmed::<String>)]
    pub agent_env: Vec<String>,

    /// Agent processes at once; each chat has its own
    #[arg(long, value_name = "COUNT", default_value = "4", value_parser = trimmed::<NonZero<u16>>)]
    max_agents: NonZero<u16>,

    /// How long an agent is kept after its turn
    #[arg(long, value_name = "SECONDS", default_value = "600", value_parser = trimmed::<u32>)]
    agent_idle_timeout: u32,

    /// How long an agent may be silent during a turn
    #[arg(long, value_name = "SECONDS", default_value = "180", value_parser = trimmed::<NonZero<u32>>)]
    agent_timeout: NonZero<u32>,

    /// The voice relay's turn: and turns: URLs, separated by commas
    #[arg(long, value_name = "URLS", value_delimiter = ',', value_parser = trimmed::<String>)]
    pub turn_urls: Vec<String>,

    /// Where GIFs are searched; the key is KLIPY_API_KEY
    #[arg(long, value_name = "URL", default_value = "https://api.klipy.com", value_parser = web_url)]
    pub klipy_url: Url,

    /// off, error, warn, info or debug
    #[arg(long, value_name = "LEVEL", default_value = "info", value_parser = trimmed::<LevelFilter>)]
    pub log_level: LevelFilter,

    /// text or json
    #[arg(long, value_name = "FORMAT", default_value = "text", value_parser = choice::<LogFormat>)]
    pub log_format: LogFormat,
}

/// How the server makes itself reachable.
#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Expose {
    Lan,
    Tailscale,
    Cloudflare,
    Acme,
    None,
}

/// Under whose account shells run on the server's own machine.
#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum RunAs {
    Server,
    Person,
}

/// What stopping the server does to the shells on its own machine.
#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum OnStop {
    End,
    Keep,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum AuthMode {
    Accounts,
    Proxy,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum LogFormat {
    Text,
    Json,
}

impl Arguments {
    /// Reads the command line, with a `NEURAL_LABS_` variable behind each flag. Exits on an error.
    pub fn from_process() -> Self {
        let command = Self::command().mut_args(|argument| {
            let name = format!("NEURAL_LABS_{}", argument.get_id().as_str().to_uppercase());
            // So that `doctor` takes them after its name too.
            let argument = argument.global(true);
            // Compose files and unit files often define a variable and leave it empty.
            let is_blank = std::env::var(&name).is_ok_and(|value| value.trim().is_empty());
            if is_blank {
                argument
            } else {
                argument.env(name).hide_env_values(true)
            }
        });
        let matches = command.clone().get_matches();
        let arguments = Self::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
        Self {
            flags: Flags::given(&command, &matches),
            ..arguments
        }
    }

    pub(crate) fn data_dir(&self) -> Result<PathBuf> {
        let usual = || Some(dirs::state_dir()?.join("neural-terminal"));
        let folder = self.data_dir.clone().or_else(usual);
        Ok(std::path::absolute(
            folder.context("there is no home folder, so set --data-dir")?,
        )?)
    }

    /// With `--data-dir`, unless the server is on the usual folder.
    pub(crate) fn restart_command(&self) -> Result<String> {
        let folder = self.data_dir()?.display().to_string();
        let flag = ["--data-dir", &folder]
            .into_iter()
            .filter(|_| self.data_dir.is_some());
        Ok(shlex::try_join(
            ["neural-terminal", "restart"].into_iter().chain(flag),
        )?)
    }

    pub(crate) fn host_settings(&self) -> Result<host::Settings> {
        let workspace_root = self.workspace_root()?;
        let (program, arguments) = find_shell(self.shell.as_deref())?;
        let shell = ShellSettings {
            program,
            arguments,
            is_plain: self.shell_profile == ShellProfile::Plain,
            pass_env: self.pass_env.clone(),
            job_env: self.agent_env.clone(),
        };
        Ok(host::Settings {
            data_dir: self.data_dir()?,
            workspace_root,
            shell,
            tenancy: None,
        })
    }

    pub(crate) fn terminal_limits(&self) -> TerminalLimits {
        TerminalLimits {
            personal: self.max_personal_terminals,
            team: self.max_team_terminals,
            total: self.max_terminals,
        }
    }

    pub(crate) fn agent_settings(&self) -> Result<AgentSettings> {
        let command = self
            .agent_command
            .as_ref()
            .map(|line| words("--agent-command", line));
        let mut command = command.transpose()?.filter(|words| !words.is_empty());
        // A host looks for it, from another folder.
        if let Some([path, ..]) = command.as_deref_mut()
            && path.contains('/')
        {
            *path = std::path::absolute(&path)?.display().to_string();
        }
        Ok(AgentSettings {
            command,
            passed_on: [&self.agent_env[..], &self.pass_env].concat(),
            max_running: self.max_agents.get(),
            idle_timeout: Duration::from_secs(self.agent_idle_timeout.into()),
            silence_timeout: Duration::from_secs(self.agent_timeout.get().into()),
        })
    }

    /// With its links not followed.
    pub(crate) fn given_workspace(&self) -> Option<&std::path::Path> {
        self.workspace_root.as_deref()
    }

    pub(crate) fn workspace_root(&self) -> Result<PathBuf> {
        let given = self.workspace_root.as_deref().unwrap_or(".".as_ref());
        let problem = || format!("cannot use {} as --workspace-root", given.display());
        let folder = given.canonicalize().with_context(problem)?;
        ensure!(folder.is_dir(), "{}: it is not a folder", problem());
        Ok(folder)
    }
}
