//! `machines/*`.

use leptos::prelude::*;
use leptos::server_fn::codec::Json;
use protocol::{Done, MachineId, MachineInvitation, MachineList};

use crate::CallError;
#[cfg(feature = "ssr")]
use {
    crate::{Caller, context},
    protocol::ApiError,
};

/// What the server does for this module's functions.
#[cfg(feature = "ssr")]
#[async_trait::async_trait]
pub trait MachineService: Send + Sync {
    fn list(&self, caller: &Caller) -> MachineList;
    async fn invite(
        &self,
        caller: &Caller,
        name: &str,
        request_id: Option<&str>,
    ) -> Result<MachineInvitation, ApiError>;
    async fn remove(&self, caller: &Caller, id: &MachineId) -> Result<(), ApiError>;
}

/// The caller's own machines.
#[server(name = ListMachines, prefix = "/api/v1", endpoint = "machines/list", input = Json)]
pub async fn list() -> Result<MachineList, CallError> {
    let (machines, caller) = context::<dyn MachineService>();
    Ok(machines.list(&caller))
}

/// A command that makes the machine where it is run the caller's. Repeat it by `request_id`.
#[server(name = InviteMachine, prefix = "/api/v1", endpoint = "machines/invite", input = Json)]
pub async fn invite(
    name: String,
    request_id: Option<String>,
) -> Result<MachineInvitation, CallError> {
    let (machines, caller) = context::<dyn MachineService>();
    Ok(machines
        .invite(&caller, &name, request_id.as_deref())
        .await?)
}

/// Cuts one of the caller's machines off, and removes its terminals.
#[server(name = RemoveMachine, prefix = "/api/v1", endpoint = "machines/remove", input = Json)]
pub async fn remove(machine_id: MachineId) -> Result<Done, CallError> {
    let (machines, caller) = context::<dyn MachineService>();
    machines.remove(&caller, &machine_id).await?;
    Ok(Done {})
}
