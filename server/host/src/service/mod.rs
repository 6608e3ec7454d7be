//! The host's end of a link.

mod archive;
mod connection;
mod files;
mod job;
mod link;
mod listener;
mod news;
mod survey;
mod terminal;
mod terminals;
mod upload;
mod viewer;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};
use protocol::{ApiError, ErrorCode, HostId};
use tokio::sync::{Mutex, mpsc, watch};
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use crate::link::Terms;
use crate::shell::{Shell, ShellSettings};
use link::Link;
use terminals::Terminals;

/// Lines of the log that wait for a server. More are dropped.
const UNSENT_LOG_LINES: usize = 64;

/// How a host runs shells.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct Settings {
    /// Holds the profile and the history files, which hosts share.
    pub data_dir: PathBuf,
    /// With no symbolic link in it.
    pub workspace_root: PathBuf,
    pub shell: ShellSettings,
    /// Present if the host has an account to itself.
    pub tenancy: Option<Tenancy>,
}

/// One account among several that share a workspace.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct Tenancy {
    pub server_uid: u32,
    /// Uploads go here, since all can read the workspace.
    pub home: PathBuf,
}

/// Who follows a host, and on what terms.
#[derive(Clone, Default)]
pub(crate) struct Standing {
    /// The latest link to have followed it, which may be closed.
    link: Option<Arc<Link>>,
    pub is_linked: bool,
    pub terms: Option<Terms>,
}

impl Standing {
    fn has_open_link(&self) -> bool {
        self.link
            .as_ref()
            .is_some_and(|link| !link.closed.is_cancelled())
    }
}

/// Runs terminals and jobs for one server at a time.
pub struct Host {
    id: HostId,
    engine: engine::Host,
    shell: Shell,
    workspace_root: PathBuf,
    /// Holds `uploads/`.
    uploads_root: PathBuf,
    pub(crate) terminals: Terminals,
    pub(crate) standing: watch::Sender<Standing>,
    pub(crate) log: mpsc::Sender<String>,
    unsent_log: Mutex<mpsc::Receiver<String>>,
    stop_requested: CancellationToken,
    /// Cancelled once its terminals are gone, for its links to finish.
    leaving: CancellationToken,
    links: TaskTracker,
}

impl Host {
    /// `folder` is this host's own. Whatever an earlier one left running from it is ended first.
    pub async fn open(id: HostId, folder: &Path, settings: Settings) -> Result<Arc<Self>> {
        let shared_workspace = settings
            .tenancy
            .as_ref()
            .map(|_| settings.workspace_root.clone());
        let shell = Shell::prepare(settings.shell, &settings.data_dir, folder, shared_workspace)?;
        let uploads_root = settings
            .tenancy
            .map_or(settings.workspace_root.clone(), |tenancy| tenancy.home);
        let engine = Self::recover(folder)
            .await
            .with_context(|| format!("cannot use {}", folder.display()))?;
        upload::remove_partial_files(&uploads_root);
        let (log, unsent_log) = mpsc::channel(UNSENT_LOG_LINES);
        Ok(Arc::new(Self {
            id,
            engine,
            shell,
            workspace_root: settings.workspace_root,
            uploads_root,
            terminals: Terminals::default(),
            standing: watch::Sender::default(),
            log,
            unsent_log: unsent_log.into(),
            stop_requested: CancellationToken::new(),
            leaving: CancellationToken::new(),
            links: TaskTracker::new(),
        }))
    }

    pub(crate) async fn recover(folder: &Path) -> std::io::Result<engine::Host> {
        engine::Host::open(folder.join("sessions")).await
    }

    /// Waits until a server has asked it to stop.
    pub async fn stop_requested(&self) {
        self.stop_requested.cancelled().await;
    }

    /// Takes no more terminals, and waits until the processes of all that it had are gone.
    pub async fn end_terminals(&self) {
        self.terminals.end_all().await;
    }

    /// Closes its links once their viewers have had their last frames, which ends their jobs.
    pub async fn leave(&self) {
        self.leaving.cancel();
        self.links.close();
        self.links.wait().await;
    }

    /// Cuts its link before anything ends, so that the server takes the terminals for lost, and not
    /// for ended by a hang-up.
    pub async fn vanish(&self) {
        self.terminals.are_coming_back.cancel();
        self.standing
            .borrow()
            .link
            .iter()
            .for_each(|link| link.closed.cancel());
        tokio::join!(self.leave(), self.end_terminals());
    }

    fn find_folder(&self, path: &str) -> Result<String, ApiError> {
        let workspace = &self.workspace_root;
        let folder = workspace.join(path.trim()).canonicalize().ok();
        let folder = folder.filter(|folder| folder.is_dir() && folder.starts_with(workspace));
        folder
            .map(|folder| folder.display().to_string())
            .ok_or_else(|| {
                let workspace = workspace.display();
                ErrorCode::BadInput.with(format!(
                    "cwd must be a folder in the workspace, {workspace}."
                ))
            })
    }
}
