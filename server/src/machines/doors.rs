//! The hosts that take new terminals on the server's own machine: one for each account.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use protocol::{ApiError, ErrorCode, Scope};
use tokio::sync::Notify;
use tokio::time::Instant;

use super::{Door, Linked, local_host_away};
use crate::access::Ownership;
use crate::accounts::Tenant;

/// A host is started as soon as it is wanted.
const PATIENCE: Duration = Duration::from_secs(5);

/// Cheap to clone.
#[derive(Clone)]
pub struct Doors(Arc<Inner>);

struct Inner {
    is_per_person: bool,
    /// At most one for each person and channel.
    doors: Mutex<HashMap<Tenant, Arc<LocalDoor>>>,
    added: Notify,
}

#[derive(Default)]
pub struct LocalDoor {
    pub door: Door,
    /// Someone has found no host behind it.
    pub wanted: Notify,
    /// Why its host did not start, the last time that it was tried.
    pub problem: Mutex<Option<String>>,
    /// Of the tenant's own account, once it has had a host.
    pub uid: Mutex<Option<u32>>,
}

impl Doors {
    pub fn new(is_per_person: bool) -> Self {
        Self(Arc::new(Inner {
            is_per_person,
            doors: Mutex::default(),
            added: Notify::new(),
        }))
    }

    pub fn is_per_person(&self) -> bool {
        self.0.is_per_person
    }

    /// The account that really runs what is this tenant's.
    pub fn as_run(&self, tenant: Tenant) -> Tenant {
        if self.is_per_person() {
            tenant
        } else {
            Tenant::Server
        }
    }

    pub fn tenant_of(&self, terminal: &Ownership) -> Tenant {
        self.as_run(match (terminal.first_scope(), &terminal.channel_id) {
            (Scope::Personal, _) => Tenant::Person(terminal.creator_id.clone()),
            (Scope::Team, Some(id)) => Tenant::Channel(id.clone()),
            (Scope::Team, None) => Tenant::Workspace,
        })
    }

    pub fn of(&self, tenant: &Tenant) -> Arc<LocalDoor> {
        let add = || {
            self.0.added.notify_one();
            Arc::default()
        };
        self.0
            .doors
            .lock()
            .entry(tenant.clone())
            .or_insert_with(add)
            .clone()
    }

    /// Waits until a tenant has been added, and returns them all.
    pub async fn more_tenants(&self) -> Vec<Tenant> {
        self.0.added.notified().await;
        self.0.doors.lock().keys().cloned().collect()
    }

    /// Its host. If there is none, one is started.
    pub fn want(&self, tenant: &Tenant) -> Option<Linked> {
        let local = self.of(tenant);
        let linked = local.door.get();
        if linked.is_none() {
            local.wanted.notify_one();
        }
        linked
    }

    pub async fn wait(&self, tenant: &Tenant) -> Result<Linked, ApiError> {
        self.want(tenant);
        let local = self.of(tenant);
        let linked = local.door.get_by(Instant::now() + PATIENCE).await;
        linked.ok_or_else(|| match &*local.problem.lock() {
            Some(problem) => ErrorCode::WrongState.with(format!("No shell can start: {problem}.")),
            None => local_host_away(),
        })
    }
}
