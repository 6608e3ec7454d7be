//! Where a terminal runs. A host speaks only for the terminals of its own site.

use std::sync::Arc;

use super::Machine;
use crate::accounts::Tenant;

#[derive(Clone)]
pub enum Site {
    /// An account on the server's own machine.
    Local(Tenant),
    Remote(Arc<Machine>),
}

impl Site {
    pub fn machine(&self) -> Option<&Arc<Machine>> {
        match self {
            Self::Local(_) => None,
            Self::Remote(machine) => Some(machine),
        }
    }

    pub fn tenant(&self) -> Option<&Tenant> {
        match self {
            Self::Local(tenant) => Some(tenant),
            Self::Remote(_) => None,
        }
    }

    /// Whether it is the account that the server runs as.
    pub fn is_servers_own(&self) -> bool {
        self.tenant() == Some(&Tenant::Server)
    }
}

impl PartialEq for Site {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Local(own), Self::Local(other)) => own == other,
            (Self::Remote(own), Self::Remote(other)) => own.id == other.id,
            _ => false,
        }
    }
}
