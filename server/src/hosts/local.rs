//! The hosts on the server's own machine: one for each account that takes new terminals, and any
//! that drain.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use futures::FutureExt;
use futures::future::join_all;
use host::link::{Distance, Terms};
use host::local::Folder;
use host::{Host, Settings};

use tokio::sync::watch;
use tokio::time::{Instant, sleep_until, timeout};
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use super::Hosts;
use super::keeper::Keeper;
use super::leases::Leases;
use super::program::{Program, last_words};
use super::quarters::Quarters;
use super::tenants::Tenants;
use crate::accounts::Tenant;
use crate::config::OnStop;
use crate::directory::Roster;
use crate::secret;

/// The server starts without a host that has not answered by then, and goes on trying.
const START_TIME: Duration = Duration::from_secs(10);
/// For shells that ignore a hang-up to be killed, and for the host to leave.
const STOP_TIME: Duration = Duration::from_secs(10);
const BETWEEN_STARTS: Duration = Duration::from_secs(1);
/// Shorter, since a member can stop their own host and must not hold up everyone's restart.
const TENANTS_START_TIME: Duration = Duration::from_secs(2);

/// Where the server's own shells run.
#[derive(Clone, Copy)]
pub enum Hosting {
    /// In a process that outlives the server.
    Apart,
    /// In the server's own process, for a test whose clock is paused.
    Within,
}

/// How hosts are run here, and those that an earlier server left.
pub struct Premises {
    settings: Settings,
    /// Present if each person has an account.
    leases: Option<Arc<Leases>>,
    left: Vec<Quarters>,
}

impl Premises {
    pub async fn survey(settings: Settings, leases: Option<Leases>) -> Result<Self> {
        let leases = leases.map(Arc::new);
        let mut left: Vec<_> = Folder::all(&settings.data_dir)?
            .into_iter()
            .map(Quarters::Own)
            .collect();
        if let Some(leases) = &leases {
            left.extend(leases.all().await?.into_iter().map(Quarters::Leased));
        }
        Ok(Self {
            settings,
            leases,
            left,
        })
    }

    pub fn host_ids(&self) -> Vec<protocol::HostId> {
        self.left
            .iter()
            .map(|quarters| quarters.id().clone())
            .collect()
    }
}

pub struct LocalHosts {
    stopping: watch::Sender<Option<OnStop>>,
    keepers: TaskTracker,
}

impl LocalHosts {
    /// Returns once the terminals of the hosts that were left are back, and new ones can be made.
    pub async fn start(
        hosts: Arc<Hosts>,
        hosting: Hosting,
        premises: Premises,
        grace_seconds: u32,
        roster: Roster,
    ) -> Result<Self> {
        host::reap_children();
        let Premises {
            settings,
            leases,
            mut left,
        } = premises;
        let own = Self {
            stopping: watch::Sender::new(None),
            keepers: TaskTracker::new(),
        };
        let model = Keeper {
            hosts,
            tenant: Tenant::Server,
            terms: Terms {
                grace_seconds,
                is_draining: false,
            },
            stopping: own.stopping.subscribe(),
            settled: CancellationToken::new(),
        };
        let mut settling = Vec::new();
        let mut new_keeper = |tenant| {
            let keeper = model.for_tenant(tenant);
            settling.push(keeper.settled.clone().cancelled_owned());
            keeper
        };
        let patience = if leases.is_some() {
            TENANTS_START_TIME
        } else {
            START_TIME
        };
        let program = |settings, is_for_tenants| {
            Program::new(settings, is_for_tenants).context("cannot read the server's own binary")
        };
        let current = match (hosting, leases) {
            (Hosting::Apart, None) => {
                let program = program(settings, false)?;
                // With shells to serve, a host that cannot start is no reason not to.
                let is_needed = left.is_empty();
                let same = left
                    .extract_if(.., |quarters| program.is_same_as(quarters.id()))
                    .next();
                own.keepers.spawn(keep_one_running(
                    new_keeper(Tenant::Server),
                    program,
                    same,
                    is_needed,
                ))
            }
            (Hosting::Apart, Some(leases)) => {
                let tenants = Arc::new(Tenants {
                    leases,
                    program: program(settings, true)?,
                    roster,
                });
                let mut kept = HashSet::from([Tenant::Server]);
                let is_current = |quarters: &mut Quarters| {
                    tenants.program.is_same_as(quarters.id()) && kept.insert(quarters.tenant())
                };
                for same in left.extract_if(.., is_current) {
                    own.keepers
                        .spawn(tenants.clone().keep(new_keeper(same.tenant()), Some(same)));
                }
                let newcomers = tenants.keep_newcomers(
                    model.for_tenant(Tenant::Server),
                    kept,
                    own.keepers.clone(),
                );
                own.keepers.spawn(newcomers.map(Ok))
            }
            (Hosting::Within, _) => own
                .keepers
                .spawn(keep_within(new_keeper(Tenant::Server), settings)),
        };
        for quarters in left {
            let mut keeper = new_keeper(quarters.tenant());
            keeper.terms.is_draining = true;
            own.keepers.spawn(async move {
                keeper.keep(&quarters).await;
                keeper.settled.cancel();
            });
        }
        tokio::select! {
            _ = timeout(patience, join_all(settling)) => Ok(own),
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
    same: Option<Quarters>,
    is_needed: bool,
) -> Result<()> {
    if let Some(quarters) = same {
        keeper.keep(&quarters).await;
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
    if keeper.keep(&Quarters::Own(folder)).await {
        return Ok(());
    }
    Err(anyhow!(last_words(stderr).await))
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
