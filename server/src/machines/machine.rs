//! A machine that terminals can be started on, and whether its host is there.

use std::sync::Arc;

use host::client::Client;
use protocol::{ApiError, ErrorCode, HostId, MachineId, MachineInfo, UserId};
use tokio::sync::{Mutex, Semaphore, watch};
use tokio::time::{Instant, timeout_at};
use tokio_util::sync::CancellationToken;

use crate::store::machines::MachineRow;

/// One that works, and room for those that it replaces to be noticed dead.
const MOST_SOCKETS: usize = 4;

/// A host that has greeted the server.
#[derive(Clone)]
pub struct Linked {
    pub host_id: HostId,
    pub client: Client,
}

/// Holds the host that takes a machine's new terminals, while there is one.
#[derive(Clone, Default)]
pub struct Door(watch::Sender<Option<Linked>>);

impl Door {
    pub fn set(&self, linked: Option<Linked>) {
        self.0.send_replace(linked);
    }

    pub fn get(&self) -> Option<Linked> {
        self.0
            .borrow()
            .clone()
            .filter(|linked| !linked.client.is_closed())
    }

    pub(super) async fn get_by(&self, deadline: Instant) -> Option<Linked> {
        let mut changes = self.0.subscribe();
        let _ = timeout_at(
            deadline,
            changes.wait_for(|linked| {
                linked
                    .as_ref()
                    .is_some_and(|linked| !linked.client.is_closed())
            }),
        )
        .await;
        self.get()
    }
}

pub fn local_host_away() -> ApiError {
    ErrorCode::WrongState.with(
        "The process that runs the server's shells is not answering. The server's log says why.",
    )
}

/// Another machine than the server's own.
pub struct Machine {
    pub id: MachineId,
    pub owner_id: UserId,
    pub name: String,
    pub(super) credential_digest: String,
    pub door: Door,
    /// Held for as long as a host is followed, so that one link is cleared away before the next.
    pub turn: Mutex<()>,
    /// A permit for each socket that it has open.
    pub(super) sockets: Arc<Semaphore>,
    pub removed: CancellationToken,
}

impl From<MachineRow> for Machine {
    fn from(row: MachineRow) -> Self {
        Self {
            id: row.id,
            owner_id: row.owner_id,
            name: row.name,
            credential_digest: row.credential_digest,
            door: Door::default(),
            turn: Mutex::default(),
            sockets: Semaphore::new(MOST_SOCKETS).into(),
            removed: CancellationToken::new(),
        }
    }
}

impl Machine {
    pub fn info(&self, online: bool) -> MachineInfo {
        MachineInfo {
            id: self.id.clone(),
            name: self.name.clone(),
            online,
        }
    }

    pub fn offline(&self) -> ApiError {
        ErrorCode::WrongState.with(format!("The machine {} is offline.", self.name))
    }
}
