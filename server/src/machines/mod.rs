//! The machines that terminals run on: the server's own, and those that people add.

mod doors;
mod joining;
mod machine;
mod site;

use std::sync::Arc;

use api::Caller;
use api::machines::MachineService;
use indexmap::IndexMap;
use parking_lot::Mutex;
use protocol::{ApiError, MachineId, MachineInvitation, MachineList, UserId};

use crate::access::{self, Ownership};
use crate::config::Origins;
use crate::directory::Roster;
use crate::news::{News, Topic};
use crate::rate_limit::RateLimit;
use crate::requests::Repeats;
use crate::store::{Store, machines};
pub use doors::Doors;
pub use machine::{Door, Linked, Machine, local_host_away};
pub use site::Site;

const TIME_TO_REDIAL: std::time::Duration = std::time::Duration::from_secs(3);

/// Oldest first. It is changed only under the store's connection.
type Listed = Arc<Mutex<IndexMap<MachineId, Arc<Machine>>>>;

pub struct Machines {
    /// The server's own.
    pub local: Doors,
    listed: Listed,
    /// Where a host dials.
    origins: Origins,
    /// Until then a machine may only be dialling again, after the server's own restart.
    hosts_due: tokio::time::Instant,
    invited: Repeats<MachineInvitation>,
    dials: Mutex<RateLimit<MachineId>>,
    roster: Roster,
    store: Store,
    news: News,
}

impl Machines {
    pub async fn load(
        local: Doors,
        origins: Origins,
        roster: Roster,
        store: Store,
        news: News,
    ) -> Result<Self, ApiError> {
        let rows = store.read(|db| Ok(machines::all(db)?)).await?;
        let listed = rows
            .into_iter()
            .map(|row| (row.id.clone(), Arc::new(row.into())));
        Ok(Self {
            local,
            listed: Arc::new(Mutex::new(listed.collect())),
            origins,
            hosts_due: tokio::time::Instant::now() + TIME_TO_REDIAL,
            invited: Repeats::new(joining::INVITATION_LIFETIME),
            dials: RateLimit::new(joining::DIAL_BURST, joining::DIAL_INTERVAL).into(),
            roster,
            store,
            news,
        })
    }

    /// Whoever it belongs to.
    pub fn get(&self, id: &MachineId) -> Option<Arc<Machine>> {
        self.listed.lock().get(id).cloned()
    }

    /// Nobody else learns of a person's machine, not even an administrator.
    pub fn find(&self, owner_id: &UserId, id: &MachineId) -> Result<Arc<Machine>, ApiError> {
        let own = self.get(id).filter(|machine| machine.owner_id == *owner_id);
        own.ok_or_else(|| access::not_found("machine"))
    }

    /// For a terminal on a machine, or without one on the server's own.
    pub fn site(&self, machine: Option<Arc<Machine>>, terminal: &Ownership) -> Site {
        machine.map_or_else(|| Site::Local(self.local.tenant_of(terminal)), Site::Remote)
    }

    /// The host that takes new terminals there.
    pub async fn host_at(&self, site: &Site) -> Result<Linked, ApiError> {
        match site {
            Site::Remote(machine) => machine
                .door
                .get_by(self.hosts_due)
                .await
                .ok_or_else(|| machine.offline()),
            Site::Local(tenant) => self.local.wait(tenant).await,
        }
    }

    /// Makes a host the one that takes new terminals there, or with `None` says that it has gone.
    pub fn set_host(&self, site: &Site, linked: Option<Linked>) {
        let machine = match site {
            Site::Local(tenant) => return self.local.of(tenant).door.set(linked),
            Site::Remote(machine) => machine,
        };
        machine.door.set(linked);
        self.news.tell(&machine.owner_id, Topic::Machines);
    }
}

#[async_trait::async_trait]
impl MachineService for Machines {
    fn list(&self, caller: &Caller) -> MachineList {
        let listed = self.listed.lock();
        let own = listed
            .values()
            .filter(|machine| machine.owner_id == caller.user_id);
        MachineList {
            machines: own
                .map(|machine| machine.info(machine.door.get().is_some()))
                .collect(),
        }
    }

    async fn invite(
        &self,
        caller: &Caller,
        name: &str,
        request_id: Option<&str>,
    ) -> Result<MachineInvitation, ApiError> {
        self.invited
            .once(
                caller.user_id.as_str(),
                request_id,
                self.issue(caller, name),
            )
            .await
    }

    async fn remove(&self, caller: &Caller, id: &MachineId) -> Result<(), ApiError> {
        let machine = self.find(&caller.user_id, id)?;
        let listed = self.listed.clone();
        let remove = move |db: &mut rusqlite::Connection| {
            let transaction = db.transaction()?;
            machines::remove(&transaction, &machine.id)?;
            transaction.commit()?;
            listed.lock().shift_remove(&machine.id);
            machine.removed.cancel();
            machine.door.get().inspect(|linked| linked.client.close());
            Ok(())
        };
        self.store.write(remove).await?;
        self.news.tell(&caller.user_id, Topic::Machines);
        tracing::info!(machine = id.as_str(), "machine removed");
        Ok(())
    }
}
