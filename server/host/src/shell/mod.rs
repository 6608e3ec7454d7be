//! Which shell terminals run, and how it is started.

mod environment;

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use engine::Command;
use protocol::TerminalId;

use crate::link::{JobPlan, Program};
use crate::private::create_folder;
use crate::secret;
pub use environment::is_inherited;

/// The maintained profile. It is written to the data folder, never over anyone's dotfiles.
const PROFILE: [(&str, &str); 9] = [
    ("pause.sh", include_str!("../../profile/pause.sh")),
    (".zshenv", include_str!("../../profile/zshenv")),
    (".zprofile", include_str!("../../profile/zprofile")),
    (".zshrc", include_str!("../../profile/zshrc")),
    ("keys.zsh", include_str!("../../profile/keys.zsh")),
    ("prompt.zsh", include_str!("../../profile/prompt.zsh")),
    ("marks.zsh", include_str!("../../profile/marks.zsh")),
    ("bashrc", include_str!("../../profile/bashrc")),
    ("bashenv", include_str!("../../profile/bashenv")),
];

/// Which shell to run, and which more of this process's variables to pass on.
#[derive(Clone, Debug)]
pub struct ShellSettings {
    pub program: PathBuf,
    /// With any, the shell is run as it was given, without the profile.
    pub arguments: Vec<OsString>,
    pub pass_env: Vec<String>,
    /// For jobs alone.
    pub job_env: Vec<String>,
}

pub struct Shell {
    program: PathBuf,
    arguments: Vec<OsString>,
    /// For running one command with no terminal.
    login_arguments: Vec<OsString>,
    /// What a program with no terminal gets beside `environment`.
    without_terminal: Vec<(OsString, OsString)>,
    environment: Vec<(OsString, OsString)>,
    history_folder: PathBuf,
    /// Holds a file for each terminal that is paused.
    pauses_folder: PathBuf,
}

impl Shell {
    /// Installs the profile. `own_folder` is this host's alone.
    pub fn prepare(settings: ShellSettings, data_dir: &Path, own_folder: &Path) -> Result<Self> {
        let ShellSettings {
            program,
            mut arguments,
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
            .and_then(|()| create_folder(&profile))
            .and_then(|()| {
                PROFILE
                    .iter()
                    .try_for_each(|(name, text)| install(&profile.join(name), text))
            })
            .with_context(|| format!("cannot write the shell profile to {}", profile.display()))?;
        offer_own_command(&data_dir.join("bin"), &mut environment);
        // Python would hold its output back until it exits.
        let mut without_terminal = vec![
            ("TERM".into(), "dumb".into()),
            ("PYTHONUNBUFFERED".into(), "1".into()),
        ];
        let is_for_jobs =
            |(name, _): &(OsString, _)| job_env.iter().any(|wanted| name == &**wanted);
        let for_jobs: Vec<_> = std::env::vars_os().filter(is_for_jobs).collect();
        // A command line is run as it was given.
        let mut login_arguments = if arguments.is_empty() {
            vec!["-l".into()]
        } else {
            arguments.clone()
        };
        match program
            .file_name()
            .and_then(|name| name.to_str())
            .filter(|_| arguments.is_empty())
        {
            Some("zsh") => {
                environment.push(("ZDOTDIR".into(), profile.into()));
                arguments = vec!["-i".into()];
            }
            Some("bash") => {
                // Terminals do not read /etc/profile either, and on Debian it replaces PATH.
                login_arguments.insert(0, "--noprofile".into());
                without_terminal.push(("BASH_ENV".into(), profile.join("bashenv").into()));
                arguments = vec![
                    "--rcfile".into(),
                    profile.join("bashrc").into(),
                    "-i".into(),
                ]
            }
            _ => {}
        }
        without_terminal.extend(for_jobs);
        Ok(Self {
            program,
            arguments,
            login_arguments,
            without_terminal,
            environment,
            history_folder,
            pauses_folder,
        })
    }

    fn login_arguments(&self, script: &str) -> Vec<OsString> {
        // A script that began with a dash would be taken for options.
        let script = if script.starts_with(['-', '+']) {
            format!(" {script}")
        } else {
            script.into()
        };
        self.login_arguments
            .iter()
            .cloned()
            .chain(["-c".into(), script.into()])
            .collect()
    }

    /// A program on pipes. Agents and `!` commands get the same surroundings.
    pub fn job(&self, plan: JobPlan, folder: &Path) -> Command {
        let mut environment = self.environment.clone();
        environment.retain(|(name, _)| name != "COLORTERM" && name != "TERM");
        environment.push(("PWD".into(), folder.into()));
        environment.extend(self.without_terminal.clone());
        environment.extend(
            plan.variables
                .into_iter()
                .map(|(name, value)| (name.into(), value.into())),
        );
        let (program, arguments) = match plan.program {
            Program::Script(script) => (self.program.clone(), self.login_arguments(&script)),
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

    /// One history file for each `owner` and shell. Ids from a proxy can hold anything.
    fn history_file(&self, owner: &str) -> PathBuf {
        let name = self.history_folder.join(&secret::digest(owner)[..32]);
        name.with_added_extension(self.program.file_name().unwrap_or_default())
    }

    /// The profile keeps no history while this file exists.
    pub fn pause_marker(&self, terminal_id: &TerminalId) -> PathBuf {
        self.pauses_folder.join(terminal_id.as_str())
    }

    /// An interactive shell, or one that runs `script`. With no owner it keeps no history file.
    pub fn command(
        &self,
        terminal_id: &TerminalId,
        folder: PathBuf,
        history_owner: Option<&str>,
        script: Option<String>,
    ) -> Command {
        let mut environment = self.environment.clone();
        let history_file = history_owner
            .map(|owner| self.history_file(owner))
            .unwrap_or_default();
        environment.push(("NEURAL_TERMINAL_HISTORY".into(), history_file.into()));
        environment.push((
            "NEURAL_TERMINAL_PAUSE".into(),
            self.pause_marker(terminal_id).into(),
        ));
        if history_owner.is_none() {
            // For a shell that runs without the profile.
            environment.push(("HISTFILE".into(), "/dev/null".into()));
        }
        // As an argument, because a typed line would be cut at 4,096 bytes.
        let script = script
            .into_iter()
            .flat_map(|script| ["-c".into(), script.into()]);
        // A shell takes the spelling of its folder, symbolic links and all, from this.
        environment.push(("PWD".into(), folder.clone().into()));
        Command {
            program: self.program.clone(),
            arguments: self.arguments.iter().cloned().chain(script).collect(),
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
    path.push(std::env::var_os("PATH").unwrap_or_else(|| "/usr/local/bin:/usr/bin:/bin".into()));
    environment.retain(|(name, _)| name != "PATH");
    environment.push(("PATH".into(), path));
    // The profile puts it back if a person's own files replace `PATH`.
    environment.push(("NEURAL_TERMINAL_PATH".into(), folder.into()));
}

/// An older host's shells may be reading the file, and a full disk must not empty it.
fn install(path: &Path, text: &str) -> std::io::Result<()> {
    if fs::read(path).is_ok_and(|present| present == text.as_bytes()) {
        return Ok(());
    }
    let fresh = path.with_added_extension("new");
    fs::write(&fresh, text)?;
    fs::rename(fresh, path)
}
