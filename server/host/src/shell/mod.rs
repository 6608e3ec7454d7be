//! Which shell terminals run, and how it is started.

mod environment;
mod git;
mod profile;

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use engine::Command;
use protocol::TerminalId;

use crate::link::{JobPlan, Program};
use crate::private::create_folder;
use crate::secret;
pub use environment::{find_program, is_inherited, is_personal};
use profile::Launches;

/// Which shell to run, and which more of this process's variables to pass on.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct ShellSettings {
    pub program: PathBuf,
    /// With any, the shell is run as it was given, without the profile.
    pub arguments: Vec<OsString>,
    /// Zsh reads neither `~/.zprofile` nor `~/.zshrc`, Fish gets no profile, and no history is inherited.
    pub is_plain: bool,
    pub pass_env: Vec<String>,
    /// For jobs alone.
    pub job_env: Vec<String>,
}

/// Whose history a terminal keeps.
pub struct History<'a> {
    pub owner: &'a str,
    /// They are the account's own person, and start with its history.
    pub is_inherited: bool,
}

/// Starts the name of each of an owner's history files. Ids from a proxy can hold anything.
pub fn history_stem(owner: &str) -> String {
    secret::digest(owner)[..32].into()
}

fn fish_history(owner: &str) -> String {
    format!("neural_{}", history_stem(owner))
}

pub struct Shell {
    /// Present if other accounts work in it too.
    shared_workspace: Option<PathBuf>,
    program: PathBuf,
    launches: Launches,
    is_plain: bool,
    /// What a program with no terminal gets beside `environment`.
    without_terminal: Vec<(OsString, OsString)>,
    environment: Vec<(OsString, OsString)>,
    history_folder: PathBuf,
    /// Holds a file for each terminal that is paused.
    pauses_folder: PathBuf,
}

impl Shell {
    /// Installs the profile. `own_folder` is this host's alone.
    pub fn prepare(
        settings: ShellSettings,
        data_dir: &Path,
        own_folder: &Path,
        shared_workspace: Option<PathBuf>,
    ) -> Result<Self> {
        let ShellSettings {
            program,
            arguments,
            is_plain,
            pass_env,
            job_env,
        } = settings;
        let mut environment = environment::inherited(&pass_env);
        environment.push(("SHELL".into(), program.clone().into()));

        let profile = data_dir.join("profile");
        let history_folder = data_dir.join("history");
        let pauses_folder = own_folder.join("pauses");
        // A host that crashed leaves its markers behind.
        let _ = fs::remove_dir_all(&pauses_folder);
        create_folder(&history_folder)
            .and_then(|()| create_folder(&pauses_folder))
            .and_then(|()| profile::install(&profile))
            .with_context(|| format!("cannot write the shell profile to {}", profile.display()))?;
        offer_own_command(&data_dir.join("bin"), &mut environment);
        // Python would hold its output back until it exits.
        let mut without_terminal = vec![
            ("TERM".into(), "dumb".into()),
            ("PYTHONUNBUFFERED".into(), "1".into()),
        ];
        let is_for_jobs =
            |(name, _): &(OsString, _)| job_env.iter().any(|wanted| name == &**wanted);
        without_terminal.extend(std::env::vars_os().filter(is_for_jobs));
        let mut launches = match arguments.is_empty() {
            true => Launches::with_profile(&program, &profile, is_plain),
            false => Launches::as_given(arguments),
        };
        if !environment.iter().any(|(name, _)| name == "BROWSER") {
            launches
                .terminal
                .variables
                .push(("BROWSER".into(), profile.join(profile::BROWSER).into()));
        }
        Ok(Self {
            shared_workspace,
            program,
            launches,
            is_plain,
            without_terminal,
            environment,
            history_folder,
            pauses_folder,
        })
    }

    fn environment(&self) -> Vec<(OsString, OsString)> {
        let git = self.shared_workspace.as_deref().map(git::variables);
        [self.environment.clone(), git.unwrap_or_default()].concat()
    }

    fn login_arguments(&self, script: &str) -> Vec<OsString> {
        // A script that began with a dash would be taken for options.
        let script = if script.starts_with(['-', '+']) {
            format!(" {script}")
        } else {
            script.into()
        };
        self.launches
            .job
            .arguments
            .iter()
            .cloned()
            .chain(["-c".into(), script.into()])
            .collect()
    }

    /// A program on pipes. Agents and `!` commands get the same surroundings.
    pub fn job(&self, plan: JobPlan, folder: &Path) -> Command {
        let mut environment = self.environment();
        environment.retain(|(name, _)| name != "COLORTERM" && name != "TERM");
        environment.push(("PWD".into(), folder.into()));
        environment.extend(self.without_terminal.clone());
        environment.extend(
            plan.variables
                .into_iter()
                .map(|(name, value)| (name.into(), value.into())),
        );
        let (program, arguments) = match plan.program {
            Program::Script(script) => {
                environment.extend(self.launches.job.variables.clone());
                (self.program.clone(), self.login_arguments(&script))
            }
            Program::Direct { path, arguments } => {
                (path.into(), arguments.into_iter().map(Into::into).collect())
            }
        };
        Command {
            program,
            arguments,
            environment,
            folder: folder.into(),
        }
    }

    /// One history file for each `owner` and shell.
    fn history_file(&self, owner: &str) -> PathBuf {
        let name = self.history_folder.join(history_stem(owner));
        name.with_added_extension(self.program.file_name().unwrap_or_default())
    }

    /// With the one that Fish keeps for itself.
    pub fn history_files(&self, owner: &str) -> Vec<PathBuf> {
        let of_fish =
            dirs::data_dir().map(|data| data.join(format!("fish/{}_history", fish_history(owner))));
        [self.history_file(owner)]
            .into_iter()
            .chain(of_fish)
            .collect()
    }

    /// The profile keeps no history while this file exists.
    pub fn pause_marker(&self, terminal_id: &TerminalId) -> PathBuf {
        self.pauses_folder.join(terminal_id.as_str())
    }

    fn history_variables(&self, history: Option<History<'_>>) -> Vec<(&'static str, OsString)> {
        let Some(History {
            owner,
            is_inherited,
        }) = history
        else {
            // The last two are for shells that run without the profile.
            let none = [
                ("NEURAL_TERMINAL_HISTORY", ""),
                ("HISTFILE", "/dev/null"),
                ("fish_history", ""),
            ];
            return none.map(|(name, value)| (name, value.into())).into();
        };
        let file = self.history_file(owner);
        let is_inherited = is_inherited && !self.is_plain;
        let mut variables = Vec::new();
        if self.launches.names_history && !is_inherited {
            variables.push(("fish_history", fish_history(owner).into()));
        } else if !self.launches.names_history && is_inherited && !file.exists() {
            variables.push(("NEURAL_TERMINAL_INHERITS_HISTORY", "1".into()));
        }
        variables.push(("NEURAL_TERMINAL_HISTORY", file.into()));
        variables
    }

    /// An interactive shell, or one that runs `script`. With no history it keeps no file.
    pub fn command(
        &self,
        terminal_id: &TerminalId,
        folder: PathBuf,
        history: Option<History<'_>>,
        script: Option<String>,
    ) -> Command {
        let mut environment = self.environment();
        environment.extend(self.launches.terminal.variables.clone());
        environment.extend(
            self.history_variables(history)
                .into_iter()
                .map(|(name, value)| (name.into(), value)),
        );
        environment.push((
            "NEURAL_TERMINAL_PAUSE".into(),
            self.pause_marker(terminal_id).into(),
        ));
        // As an argument, because a typed line would be cut at 4,096 bytes.
        let script = script
            .into_iter()
            .flat_map(|script| ["-c".into(), script.into()]);
        // A shell takes the spelling of its folder, symbolic links and all, from this.
        environment.push(("PWD".into(), folder.clone().into()));
        Command {
            program: self.program.clone(),
            arguments: self
                .launches
                .terminal
                .arguments
                .iter()
                .cloned()
                .chain(script)
                .collect(),
            environment,
            folder,
        }
    }
}

/// Puts `neural-terminal` on `PATH`, however this binary was started. Shells are worth having even
/// if that fails.
fn offer_own_command(folder: &Path, environment: &mut Vec<(OsString, OsString)>) {
    let link = || {
        create_folder(folder)?;
        let fresh = folder.join(secret::random());
        std::os::unix::fs::symlink(std::env::current_exe()?.canonicalize()?, &fresh)?;
        fs::rename(fresh, folder.join("neural-terminal"))
    };
    if let Err(error) = link() {
        tracing::warn!(%error, "cannot put neural-terminal on the shells' PATH");
    }
    let mut path = OsString::from(folder);
    path.push(":");
    path.push(environment::search_path());
    environment.retain(|(name, _)| name != "PATH");
    environment.push(("PATH".into(), path));
    // The profile puts it back if a person's own files replace `PATH`.
    environment.push(("NEURAL_TERMINAL_PATH".into(), folder.into()));
}
