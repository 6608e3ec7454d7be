//! The agents that are known by name: how each is found, run and signed in.

use std::path::Path;

use host::client::Client;
use protocol::ApiError;
use protocol::chat::{AgentName, SignInMethod};
use serde_json::{Map, json};

use super::acp::{Greeting, InTerminal, Method};

struct Known {
    program: &'static str,
    name: &'static str,
    arguments: &'static [&'static str],
    /// Signs it in from a terminal, if it offers no such way itself.
    sign_in: &'static [&'static str],
}

/// In order of preference.
const KNOWN: [Known; 4] = [
    Known {
        program: "claude-agent-acp",
        name: "Claude",
        arguments: &[],
        sign_in: &["--cli", "auth", "login"],
    },
    Known {
        program: "codex-acp",
        name: "Codex",
        arguments: &[],
        sign_in: &["cli", "login", "--device-auth"],
    },
    Known {
        program: "opencode",
        name: "opencode",
        arguments: &["acp"],
        sign_in: &["auth", "login"],
    },
    Known {
        program: "gemini",
        name: "Gemini",
        arguments: &["--acp"],
        sign_in: &[],
    },
];
/// The agents' browser would open on their machine, where nobody sits. With this they print a link.
const NO_BROWSER: (&str, &str) = ("NO_BROWSER", "true");
/// Codex's and Gemini's that need that browser, or more than we can give them.
const UNUSABLE_METHODS: [&str; 3] = ["chat-gpt", "oauth-personal", "gateway"];
/// Codex reads a key's variable only when it is asked to sign in this way.
pub const API_KEY_METHOD: &str = "api-key";
const CODEX_CONFIG: &str = "CODEX_CONFIG";
const CUSTOM_ID: &str = "custom";

/// An agent, with its path once it has been found.
#[derive(Clone)]
pub struct Program {
    pub path: String,
    pub arguments: Vec<String>,
    known: Option<&'static Known>,
    /// `--agent-command` names it.
    pub is_custom: bool,
}

/// What to look for, in order. `--agent-command` is the only agent of the server's own machine.
fn candidates(command: Option<&[String]>, is_servers_machine: bool) -> Vec<Program> {
    let custom = command
        .and_then(<[_]>::split_first)
        .map(|(path, arguments)| Program {
            known: KNOWN
                .iter()
                .find(|known| Path::new(path).ends_with(known.program)),
            path: path.clone(),
            arguments: arguments.into(),
            is_custom: true,
        });
    let known = KNOWN.iter().map(|known| Program {
        path: known.program.into(),
        arguments: known.arguments.iter().map(ToString::to_string).collect(),
        known: Some(known),
        is_custom: false,
    });
    let known = known.filter(|_| command.is_none() || !is_servers_machine);
    custom.into_iter().chain(known).collect()
}

/// Looked for each time, so that installing one needs no restart.
pub async fn installed(
    host: &Client,
    command: Option<&[String]>,
    is_servers_machine: bool,
) -> Result<Vec<Program>, ApiError> {
    let candidates = candidates(command, is_servers_machine);
    let names = candidates.iter().map(|program| program.path.clone());
    let paths = host.find_programs(names.collect()).await?;
    let found = candidates.into_iter().zip(paths);
    Ok(found
        .filter_map(|(program, path)| {
            Some(Program {
                path: path?,
                ..program
            })
        })
        .collect())
}

/// The path of the agent that this process's own account would run. The error says what to do.
pub fn find_agent(command: Option<&[String]>) -> Result<std::path::PathBuf, String> {
    let candidates = candidates(command, true);
    let found = candidates
        .iter()
        .find_map(|program| host::find_program(&program.path));
    found.ok_or_else(|| install_advice(command, None))
}

/// `machine` is its name, unless it is the server's own.
pub fn install_advice(command: Option<&[String]>, machine: Option<&str>) -> String {
    if let (Some([name, ..]), None) = (command, machine) {
        return format!(
            "The agent `{name}` was not found on the server. Install it there, or correct `--agent-command`."
        );
    }
    format!(
        "No agent is installed on {}. Install one from a terminal there, for example with \
         `npm install --global --prefix ~/.local opencode-ai`. Alshival looks for claude-agent-acp, \
         codex-acp, opencode and gemini; `--agent-command` names any other ACP agent.",
        machine.unwrap_or("the server")
    )
}

impl Program {
    pub fn id(&self) -> &'static str {
        let known = self.known.filter(|_| !self.is_custom);
        known.map_or(CUSTOM_ID, |known| known.program)
    }

    pub fn name(&self) -> AgentName {
        AgentName {
            id: self.id().into(),
            name: self.known.map_or("Custom agent", |known| known.name).into(),
        }
    }

    /// For the server's machine, where an entry pasted from Connect an agent is one person's, and
    /// would serve everyone's chats. Only Codex can be told to leave it out.
    pub fn shared_account_variables(&self, passed_on: &[String]) -> Option<(String, String)> {
        self.known.filter(|known| known.program == "codex-acp")?;
        let given = std::env::var(CODEX_CONFIG)
            .ok()
            .filter(|_| passed_on.iter().any(|name| name == CODEX_CONFIG));
        let mut config: Map<_, _> = given
            .map_or(Ok(Map::new()), |json| serde_json::from_str(&json))
            .ok()?;
        // Without an address, it is not valid where nothing was pasted.
        let off = json!({ "enabled": false, "url": "http://127.0.0.1/" });
        let servers = config.entry("mcp_servers").or_insert(json!({}));
        servers
            .as_object_mut()?
            .insert("neural-terminal".into(), off);
        Some((CODEX_CONFIG.into(), json!(config).to_string()))
    }

    /// What to tell a person, and what they can choose from.
    pub fn sign_in_advice(&self, greeting: &Greeting) -> (String, Vec<SignInMethod>) {
        let is_usable = |method: &&Method| {
            method.in_terminal.is_some() || !UNUSABLE_METHODS.contains(&&*method.id)
        };
        let usable = || greeting.methods.iter().filter(is_usable);
        let mut methods: Vec<_> = usable()
            .map(|method| SignInMethod {
                id: method.id.clone(),
                name: method.name.clone(),
                command: method
                    .in_terminal
                    .as_ref()
                    .map(|how| self.command_line(how)),
            })
            .collect();
        if let Some(known) = self.known
            && methods.iter().all(|method| method.command.is_none())
        {
            let how = InTerminal {
                command: Some(self.path.clone()),
                args: known.sign_in.iter().map(ToString::to_string).collect(),
                env: Default::default(),
            };
            methods.push(SignInMethod {
                id: "terminal".into(),
                name: "Sign in from a terminal".into(),
                command: Some(self.command_line(&how)),
            });
        }
        let mut text = format!(
            "{} needs a sign-in. For an API key, set its variable for the server and name it in `--agent-env`.",
            self.known.map_or("The agent", |known| known.name)
        );
        // The known ones' advice names programs that their packages do not install.
        for method in usable().filter(|_| self.known.is_none()) {
            text.extend(
                method
                    .description
                    .iter()
                    .map(|advice| format!("\n{advice}")),
            );
        }
        (text, methods)
    }

    fn command_line(&self, how: &InTerminal) -> String {
        let variables = how.env.iter().map(|(name, value)| (&**name, &**value));
        let variables = variables.chain([NO_BROWSER]);
        let mut words = vec!["env".to_owned()];
        words.extend(variables.map(|(name, value)| format!("{name}={value}")));
        match &how.command {
            // opencode gives its bare name, which a terminal's PATH may not have.
            Some(command) if Path::new(&self.path).ends_with(command) => {
                words.push(self.path.clone())
            }
            Some(command) => words.push(command.clone()),
            None => words.extend([&self.path].into_iter().chain(&self.arguments).cloned()),
        }
        words.extend(how.args.iter().cloned());
        // It fails only for a NUL, which no argument can hold.
        shlex::try_join(words.iter().map(String::as_str)).unwrap_or_default()
    }
}
