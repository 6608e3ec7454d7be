//! Where one local host is found again, whichever account it runs under.

use std::io;

use host::local::{Folder, Found};
use protocol::HostId;

use super::leases::Lease;
use crate::accounts::Tenant;

pub enum Quarters {
    Own(Folder),
    Leased(Lease),
}

impl Quarters {
    pub fn id(&self) -> &HostId {
        match self {
            Self::Own(folder) => &folder.id,
            Self::Leased(lease) => &lease.record.id,
        }
    }

    pub(super) fn tenant(&self) -> Tenant {
        match self {
            Self::Own(_) => Tenant::Server,
            Self::Leased(lease) => lease.record.tenant.clone(),
        }
    }

    pub(super) async fn find(&self) -> io::Result<Found> {
        match self {
            Self::Own(folder) => folder.find().await,
            Self::Leased(lease) => lease.find().await,
        }
    }

    pub(super) async fn end_leftovers(&self) -> io::Result<()> {
        match self {
            Self::Own(folder) => folder.end_leftovers().await,
            Self::Leased(lease) => lease.end_leftovers().await,
        }
    }

    pub(super) async fn remove(&self) {
        match self {
            Self::Own(folder) => folder.remove(),
            Self::Leased(lease) => lease.remove().await,
        }
    }
}
