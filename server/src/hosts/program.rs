//! How a local host is started, and whether a running one would be started the same way.

use std::ffi::OsString;
use std::io;
use std::os::unix::fs::MetadataExt;
use std::os::unix::process::CommandExt;
use std::process::Command;

use host::Settings;
use host::local::Folder;
use tokio::process::ChildStderr;

use crate::secret;

/// The code that this server runs, even once the file has been replaced.
const OWN_BINARY: &str = "/proc/self/exe";

pub struct Program {
    settings: Settings,
    /// Only what shells and jobs get, so that the host never holds the server's secrets.
    variables: Vec<(OsString, OsString)>,
    /// Starts each host's id. It stands for the binary, the settings and the variables.
    fingerprint: String,
}

impl Program {
    pub fn new(settings: Settings) -> io::Result<Self> {
        let shell = &settings.shell;
        let is_named = |name: &str| {
            shell
                .pass_env
                .iter()
                .chain(&shell.job_env)
                .any(|named| named == name)
        };
        let is_wanted = |name: &str| host::is_inherited(name) || is_named(name);
        let mut variables: Vec<_> = std::env::vars_os()
            .filter(|(name, _)| name.to_str().is_some_and(is_wanted))
            .collect();
        variables.sort();
        let file = std::fs::metadata(OWN_BINARY)?;
        let binary = (
            file.dev(),
            file.ino(),
            file.size(),
            file.mtime(),
            file.mtime_nsec(),
        );
        let fingerprint =
            secret::digest(&format!("{binary:?} {settings:?} {variables:?}"))[..16].into();
        Ok(Self {
            settings,
            variables,
            fingerprint,
        })
    }

    /// Otherwise the folder's host is left to drain.
    pub fn is_same_as(&self, folder: &Folder) -> bool {
        folder.id.as_str().starts_with(&self.fingerprint)
    }

    pub fn new_folder(&self) -> Folder {
        let id = format!("{}-{}", self.fingerprint, &secret::random()[..16]);
        Folder::of(&self.settings.data_dir, id.into())
    }

    /// The pipe says why, if the host cannot start.
    pub fn start(&self, folder: &Folder) -> io::Result<ChildStderr> {
        let Settings {
            data_dir,
            workspace_root,
            shell,
        } = &self.settings;
        let mut command = Command::new(OWN_BINARY);
        command
            .arg0("neural-terminal")
            .env_clear()
            .envs(self.variables.iter().cloned());
        command.arg(format!("--pass-env={}", shell.pass_env.join(",")));
        command.arg(format!("--agent-env={}", shell.job_env.join(",")));
        command.args(shell.is_plain.then_some("--shell-profile=plain"));
        command.args(["local-host", "--", folder.id.as_str()]);
        command
            .args([data_dir, workspace_root, &shell.program])
            .args(&shell.arguments);
        folder.start(command)
    }
}
