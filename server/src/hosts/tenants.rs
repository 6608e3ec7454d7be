//! A host for each account that is in use, started when it is first wanted.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use tokio::time::{Instant, sleep, sleep_until};
use tokio_util::task::TaskTracker;

use super::keeper::Keeper;
use super::leases::Leases;
use super::program::Program;
use super::quarters::Quarters;
use crate::access::Ownership;
use crate::accounts::Tenant;
use crate::directory::Roster;
use crate::terminals::{Terminals, history_of};

const BETWEEN_STARTS: Duration = Duration::from_secs(1);
/// For terminals that wait for a host which would not start.
const BETWEEN_TRIES: Duration = Duration::from_secs(30);

pub struct Tenants {
    pub leases: Arc<Leases>,
    pub program: Program,
    pub roster: Roster,
}

impl Tenants {
    /// Gives a keeper like `model` to each tenant that gets a door, unless it is `kept` already.
    pub async fn keep_newcomers(
        self: Arc<Self>,
        model: Keeper,
        mut kept: HashSet<Tenant>,
        keepers: TaskTracker,
    ) {
        let terminals = &model.hosts.terminals;
        let doors = &terminals.machines.local;
        for tenant in terminals.tenants_with_lost() {
            doors.want(&tenant);
        }
        while let Some(tenants) = model.unless_stopping(doors.more_tenants()).await {
            for tenant in tenants
                .into_iter()
                .filter(|tenant| kept.insert(tenant.clone()))
            {
                keepers.spawn(self.clone().keep(model.for_tenant(tenant), None));
            }
        }
    }

    /// Until the server stops.
    pub async fn keep(self: Arc<Self>, keeper: Keeper, same: Option<Quarters>) {
        if let Some(quarters) = same {
            keeper.keep(&quarters).await;
        }
        keeper.settled.cancel();
        let terminals = &keeper.hosts.terminals;
        let door = terminals.machines.local.of(&keeper.tenant);
        let mut next_start = Instant::now();
        loop {
            let wanted = async {
                tokio::select! {
                    () = door.wanted.notified() => {}
                    () = sleep(BETWEEN_TRIES), if terminals.tenants_with_lost().contains(&keeper.tenant) => {}
                }
                sleep_until(next_start).await;
            };
            if keeper.unless_stopping(wanted).await.is_none() {
                return;
            }
            next_start = Instant::now() + BETWEEN_STARTS;
            let started = self
                .start(terminals, &keeper.tenant)
                .await
                .map_err(|error| format!("{error:#}"));
            *door.problem.lock() = started.as_ref().err().cloned();
            match started {
                Ok(quarters) => _ = keeper.keep(&quarters).await,
                Err(error) => {
                    tracing::error!(tenant = ?keeper.tenant, error, "could not start a host")
                }
            }
        }
    }

    async fn start(&self, terminals: &Terminals, tenant: &Tenant) -> Result<Quarters> {
        let doors = &terminals.machines.local;
        let own = terminals
            .all()
            .into_iter()
            .filter(|entry| doors.tenant_of(&entry.ownership()) == *tenant);
        let mut history_owners: Vec<_> = own
            .map(|entry| history_of(&entry.id, &entry.ownership()))
            .collect();
        let hint = match tenant {
            Tenant::Person(id) => {
                history_owners.push(history_of(
                    &Default::default(),
                    &Ownership::private(id.clone()),
                ));
                self.roster.directory().name(id)
            }
            Tenant::Channel(id) => self
                .roster
                .directory()
                .channel(id)
                // Everyone can list the accounts.
                .filter(|channel| channel.audience == protocol::Audience::Everyone)
                .map_or("restricted".into(), |channel| channel.name.clone()),
            Tenant::Server | Tenant::Workspace => String::new(),
        };
        let lease = self
            .leases
            .start(&self.program, tenant, &hint, &history_owners)
            .await?;
        Ok(Quarters::Leased(lease))
    }
}
