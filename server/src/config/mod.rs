//! Settings: flags, environment variables and secrets. `docs/configuration.md` lists them.

mod arguments;
mod command;
mod flags;
mod origins;
pub mod paths;
mod shell;
mod values;

use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};

pub use arguments::{Arguments, AuthMode, Expose, LogFormat, OnStop, RunAs};
pub use command::Command;
pub use flags::Flags;
pub use origins::{Origins, is_loopback, loopback_origin};
pub use shell::{ShellProfile, find_shell};

const PROXY_SECRET: &str = "NEURAL_LABS_PROXY_SECRET";
const METRICS_TOKEN: &str = "NEURAL_LABS_METRICS_TOKEN";
const SECRET_CHARS: usize = 32;

pub struct AgentSettings {
    /// The names of the variables that it gets beside a shell's.
    pub passed_on: Vec<String>,
    /// Its words.
    pub command: Option<Vec<String>>,

    pub max_running: u16,
    pub idle_timeout: Duration,
    pub silence_timeout: Duration,
}

/// The most terminals that may run at once.
#[derive(Clone, Copy)]
pub struct TerminalLimits {
    /// For each person.
    pub personal: usize,
    /// For each person, of those that they made.
    pub team: usize,
    pub total: usize,
}

/// How a request proves who sent it.
pub enum SignIn {
    Accounts,
    Proxy { secret: String },
}

impl SignIn {
    pub fn new(mode: AuthMode) -> Result<Self> {
        if mode == AuthMode::Accounts {
            return Ok(Self::Accounts);
        }
        let secret = secret(PROXY_SECRET)?.unwrap_or_default();
        ensure!(
            secret.chars().count() >= SECRET_CHARS,
            "--auth proxy needs {PROXY_SECRET} (or {PROXY_SECRET}_FILE) with at least \
             {SECRET_CHARS} characters; `openssl rand -hex 32` makes one"
        );
        Ok(Self::Proxy { secret })
    }
}

pub fn metrics_token() -> Result<Option<String>> {
    let token = secret(METRICS_TOKEN)?;
    ensure!(
        token
            .as_ref()
            .is_none_or(|token| token.chars().count() >= SECRET_CHARS),
        "{METRICS_TOKEN} needs at least {SECRET_CHARS} characters; `openssl rand -hex 32` makes one"
    );
    Ok(token)
}

/// A secret from the variable `name`, or from the file that `name_FILE` gives.
pub fn secret(name: &str) -> Result<Option<String>> {
    let present = |text: String| Some(text.trim().to_owned()).filter(|text| !text.is_empty());
    let variable = |name: &str| std::env::var(name).ok().and_then(present);
    let file_name = format!("{name}_FILE");
    let (source, value) = match (variable(name), variable(&file_name)) {
        (Some(_), Some(_)) => bail!("both {name} and {file_name} are set; keep one"),
        (value, None) => (name, value),
        (None, Some(path)) => {
            let text = read_text(&paths::path(&path)?)
                .with_context(|| format!("cannot read {file_name}, {path}"))?;
            (&*file_name, present(text))
        }
    };
    ensure!(
        !value
            .as_ref()
            .is_some_and(|value| value.contains(char::is_control)),
        "{source} must hold only the secret, on one line, with no control characters"
    );
    Ok(value)
}

/// UTF-8, or whatever its byte-order mark says.
pub fn read_text(path: &std::path::Path) -> Result<String> {
    let bytes = std::fs::read(path)?;
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
    ensure!(!is_malformed, "it is not UTF-8 text");
    Ok(text.into())
}
