//! Other machines, on which a person runs terminals.

use serde::{Deserialize, Serialize};

use crate::MachineId;

/// A machine whose host has joined.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct MachineInfo {
    pub id: MachineId,
    pub name: String,
    pub online: bool,
}

/// The caller's own machines, oldest first.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct MachineList {
    pub machines: Vec<MachineInfo>,
}

/// Lets one machine join, within an hour.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct MachineInvitation {
    /// The id that the machine will have.
    pub machine_id: MachineId,
    pub token: String,
    /// A shell command that holds the token.
    pub command: String,
}
