//! How a local host is started, and whether a running one would be started the same way.

use std::ffi::OsString;
use std::io;
use std::os::unix::fs::MetadataExt;
use std::os::unix::process::CommandExt;
use std::process::Command;

use host::local::Folder;
use host::{Settings, Tenancy};
use protocol::HostId;
use serde::{Deserialize, Serialize};
use tokio::io::AsyncReadExt;
use tokio::process::ChildStderr;

use crate::accounts::Account;
use crate::secret;

/// The code that this server runs, even once the file has been replaced.
const OWN_BINARY: &str = "/proc/self/exe";

const LAST_WORDS_BYTES: u64 = 4096;

#[derive(Clone, Serialize, Deserialize)]
pub struct Program {
    settings: Settings,
    /// Only what shells and jobs get, so that the host never holds the server's secrets.
    variables: Vec<(OsString, OsString)>,
    /// Starts each host's id. It stands for the binary, the settings and the variables.
    fingerprint: String,
}

impl Program {
    /// `is_for_tenants` leaves out the variables that describe the server's own account.
    pub fn new(settings: Settings, is_for_tenants: bool) -> io::Result<Self> {
        let shell = &settings.shell;
        let is_named = |name: &str| {
            shell
                .pass_env
                .iter()
                .chain(&shell.job_env)
                .any(|named| named == name)
        };
        let is_wanted = |name: &str| {
            host::is_inherited(name) && !(is_for_tenants && host::is_personal(name))
                || is_named(name)
        };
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

    pub fn for_tenant(
        mut self,
        account: &Account,
        data_dir: std::path::PathBuf,
        server_uid: u32,
    ) -> Self {
        let home = account.home();
        let own = [
            ("HOME", home.as_os_str()),
            ("USER", account.name().as_ref()),
            ("LOGNAME", account.name().as_ref()),
        ];
        self.variables
            .extend(own.map(|(name, value)| (name.into(), value.into())));
        self.settings.data_dir = data_dir;
        self.settings.tenancy = Some(Tenancy { server_uid, home });
        self
    }

    /// Otherwise that host is left to drain.
    pub fn is_same_as(&self, id: &HostId) -> bool {
        id.as_str().starts_with(&self.fingerprint)
    }

    pub fn new_host_id(&self) -> HostId {
        format!("{}-{}", self.fingerprint, &secret::random()[..16]).into()
    }

    pub fn new_folder(&self) -> Folder {
        Folder::of(&self.settings.data_dir, self.new_host_id())
    }

    /// The pipe says why, if the host cannot start.
    pub fn start(&self, folder: &Folder) -> io::Result<ChildStderr> {
        let Settings {
            data_dir,
            workspace_root,
            shell,
            tenancy,
        } = &self.settings;
        let mut command = Command::new(OWN_BINARY);
        command
            .arg0("neural-terminal")
            .env_clear()
            .envs(self.variables.iter().cloned());
        command.arg(format!("--pass-env={}", shell.pass_env.join(",")));
        command.arg(format!("--agent-env={}", shell.job_env.join(",")));
        command.args(shell.is_plain.then_some("--shell-profile=plain"));
        command.arg("local-host");
        command.args(
            tenancy
                .iter()
                .map(|tenancy| format!("--server-uid={}", tenancy.server_uid)),
        );
        command.args(["--", folder.id.as_str()]);
        command
            .args([data_dir, workspace_root, &shell.program])
            .args(&shell.arguments);
        folder.start(command)
    }
}

/// Waits for the end of a host that could not start, and says why.
pub async fn last_words(stderr: ChildStderr) -> String {
    let mut words = String::new();
    let _ = stderr
        .take(LAST_WORDS_BYTES)
        .read_to_string(&mut words)
        .await;
    format!("the host process ended at once: {}", words.trim())
}
