//! The hosts on the server's own machine: one that takes new terminals, and any that drain.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use futures::future::join_all;
use host::link::{Distance, Terms};
use host::local::Folder;
use host::{Host, Settings};
use tokio::io::AsyncReadExt;
use tokio::sync::watch;
use tokio::time::{Instant, sleep_until, timeout};
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use super::Hosts;
use super::keeper::Keeper;
use super::program::Program;
use crate::config::OnStop;
use crate::secret;

/// The server starts without a host that has not answered by then, and goes on trying.
const START_TIME: Duration = Duration::from_secs(10);
/// For shells that ignore a hang-up to be killed, and for the host to leave.
const STOP_TIME: Duration = Duration::from_secs(10);
const BETWEEN_STARTS: Duration = Duration::from_secs(1);
const LAST_WORDS_BYTES: u64 = 4096;

/// Where the server's own shells run.
#[derive(Clone, Copy)]
pub enum Hosting {
    /// In a process that outlives the server.
    Apart,
    /// In the server's own process, for a test whose clock is paused.
    Within,
}

pub struct LocalHosts {
    stopping: watch::Sender<Option<OnStop>>,
    keepers: TaskTracker,
}

impl LocalHosts {
    /// Returns once the terminals of the `folders`' hosts are back, and new ones can be made.
    pub async fn start(
        hosts: Arc<Hosts>,
        hosting: Hosting,
        settings: Settings,
        grace_seconds: u32,
        mut folders: Vec<Folder>,
    ) -> Result<Self> {
        host::reap_children();
        let own = Self {
            stopping: watch::Sender::new(None),
            keepers: TaskTracker::new(),
        };
        let mut settling = Vec::new();
        let mut new_keeper = |is_draining| {
            let settled = CancellationToken::new();
            settling.push(settled.clone().cancelled_owned());
            let terms = Terms {
                grace_seconds,
                is_draining,
            };
            Keeper {
                hosts: hosts.clone(),
                terms,
                stopping: own.stopping.subscribe(),
                settled,
            }
        };
        let current = match hosting {
            Hosting::Apart => {
                let program =
                    Program::new(settings).context("cannot read the server's own binary")?;
                // With shells to serve, a host that cannot start is no reason not to.
                let is_needed = folders.is_empty();
                let same = folders.iter().position(|folder| program.is_same_as(folder));
                let same = same.map(|index| folders.remove(index));
                own.keepers.spawn(keep_one_running(
                    new_keeper(false),
                    program,
                    same,
                    is_needed,
                ))
            }
            Hosting::Within => own.keepers.spawn(keep_within(new_keeper(false), settings)),
        };
        for folder in folders {
            let keeper = new_keeper(true);
            own.keepers.spawn(async move {
                keeper.keep(&folder).await;
                keeper.settled.cancel();
            });
        }
        tokio::select! {
            _ = timeout(START_TIME, join_all(settling)) => Ok(own),
            Ok(Err(error)) = current => Err(error),
        }
    }

    /// With [`OnStop::End`], returns once every local shell is gone.
    pub async fn stop(&self, on_stop: OnStop) {
        self.stopping.send_replace(Some(on_stop));
        self.keepers.close();
        if on_stop == OnStop::End && timeout(STOP_TIME, self.keepers.wait()).await.is_err() {
            tracing::warn!("a host did not stop, so its shells run on until --host-grace is over");
        }
    }
}

/// Fails only if it `is_needed`, and the very first host does not start.
async fn keep_one_running(
    keeper: Keeper,
    program: Program,
    same: Option<Folder>,
    is_needed: bool,
) -> Result<()> {
    if let Some(folder) = same {
        keeper.keep(&folder).await;
    }
    let mut next_start = Instant::now();
    while !keeper.is_stopping() {
        sleep_until(next_start).await;
        next_start = Instant::now() + BETWEEN_STARTS;
        match start_and_keep(&keeper, &program).await {
            Ok(()) => {}
            Err(error) if is_needed && !keeper.settled.is_cancelled() => return Err(error),
            Err(error) => tracing::error!(error = format!("{error:#}"), "could not start a host"),
        }
        keeper.settled.cancel();
    }
    Ok(())
}

async fn start_and_keep(keeper: &Keeper, program: &Program) -> Result<()> {
    let folder = program.new_folder();
    let stderr = program.start(&folder).inspect_err(|_| folder.remove());
    let stderr = stderr.context("cannot start the host process in --data-dir")?;
    if keeper.keep(&folder).await {
        return Ok(());
    }
    let mut last_words = String::new();
    let _ = stderr
        .take(LAST_WORDS_BYTES)
        .read_to_string(&mut last_words)
        .await;
    Err(anyhow!(
        "the host process ended at once: {}",
        last_words.trim()
    ))
}

async fn keep_within(keeper: Keeper, settings: Settings) -> Result<()> {
    let host = Host::open(
        secret::random().into(),
        &settings.data_dir.clone(),
        settings,
    )
    .await?;
    let (ours, theirs) = host::link::websocket::pipe();
    tokio::spawn(host.serve(theirs, Distance::Local));
    let leave = async {
        host.stop_requested().await;
        host.end_terminals().await;
        host.leave().await;
    };
    tokio::join!(keeper.follow(ours), leave);
    Ok(())
}
