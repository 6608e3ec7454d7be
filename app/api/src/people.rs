//! `users/*` and `devices/*`.

use leptos::prelude::*;
use leptos::server_fn::codec::Json;
use protocol::{DeviceId, Done, Role, SignInLink, UserId};

use crate::CallError;
#[cfg(feature = "ssr")]
use {
    crate::{Caller, context},
    protocol::ApiError,
};

#[cfg(feature = "ssr")]
#[async_trait::async_trait]
pub trait PeopleService: Send + Sync {
    async fn invite(
        &self,
        caller: &Caller,
        name: String,
        role: Option<Role>,
        request_id: Option<String>,
    ) -> Result<SignInLink, ApiError>;
    async fn invite_again(
        &self,
        caller: &Caller,
        user_id: UserId,
        request_id: Option<String>,
    ) -> Result<SignInLink, ApiError>;
    /// Signs someone else out everywhere, and makes them a link.
    async fn reset_sign_in(
        &self,
        caller: &Caller,
        user_id: UserId,
        request_id: Option<String>,
    ) -> Result<SignInLink, ApiError>;
    async fn rename(&self, caller: &Caller, user_id: UserId, name: String) -> Result<(), ApiError>;
    async fn set_role(&self, caller: &Caller, user_id: UserId, role: Role) -> Result<(), ApiError>;
    async fn set_disabled(
        &self,
        caller: &Caller,
        user_id: UserId,
        disabled: bool,
    ) -> Result<(), ApiError>;
    async fn link_device(
        &self,
        caller: &Caller,
        request_id: Option<String>,
    ) -> Result<SignInLink, ApiError>;
    async fn rename_device(
        &self,
        caller: &Caller,
        device_id: DeviceId,
        name: String,
    ) -> Result<(), ApiError>;
    async fn sign_out_device(&self, caller: &Caller, device_id: DeviceId) -> Result<(), ApiError>;
}

#[server(prefix = "/api/v1", endpoint = "users/invite", input = Json)]
pub async fn invite(
    name: String,
    role: Option<Role>,
    request_id: Option<String>,
) -> Result<SignInLink, CallError> {
    let (people, caller) = context::<dyn PeopleService>();
    Ok(people.invite(&caller, name, role, request_id).await?)
}

#[server(prefix = "/api/v1", endpoint = "users/invite_again", input = Json)]
pub async fn invite_again(
    user_id: UserId,
    request_id: Option<String>,
) -> Result<SignInLink, CallError> {
    let (people, caller) = context::<dyn PeopleService>();
    Ok(people.invite_again(&caller, user_id, request_id).await?)
}

#[server(prefix = "/api/v1", endpoint = "users/reset_sign_in", input = Json)]
pub async fn reset_sign_in(
    user_id: UserId,
    request_id: Option<String>,
) -> Result<SignInLink, CallError> {
    let (people, caller) = context::<dyn PeopleService>();
    Ok(people.reset_sign_in(&caller, user_id, request_id).await?)
}

#[server(prefix = "/api/v1", endpoint = "users/rename", input = Json)]
pub async fn rename(user_id: UserId, name: String) -> Result<Done, CallError> {
    let (people, caller) = context::<dyn PeopleService>();
    people.rename(&caller, user_id, name).await?;
    Ok(Done {})
}

#[server(prefix = "/api/v1", endpoint = "users/set_role", input = Json)]
pub async fn set_role(user_id: UserId, role: Role) -> Result<Done, CallError> {
    let (people, caller) = context::<dyn PeopleService>();
    people.set_role(&caller, user_id, role).await?;
    Ok(Done {})
}

#[server(prefix = "/api/v1", endpoint = "users/set_disabled", input = Json)]
pub async fn set_disabled(user_id: UserId, disabled: bool) -> Result<Done, CallError> {
    let (people, caller) = context::<dyn PeopleService>();
    people.set_disabled(&caller, user_id, disabled).await?;
    Ok(Done {})
}

#[server(prefix = "/api/v1", endpoint = "devices/link", input = Json)]
pub async fn link_device(request_id: Option<String>) -> Result<SignInLink, CallError> {
    let (people, caller) = context::<dyn PeopleService>();
    Ok(people.link_device(&caller, request_id).await?)
}

#[server(prefix = "/api/v1", endpoint = "devices/rename", input = Json)]
pub async fn rename_device(device_id: DeviceId, name: String) -> Result<Done, CallError> {
    let (people, caller) = context::<dyn PeopleService>();
    people.rename_device(&caller, device_id, name).await?;
    Ok(Done {})
}

#[server(prefix = "/api/v1", endpoint = "devices/sign_out", input = Json)]
pub async fn sign_out_device(device_id: DeviceId) -> Result<Done, CallError> {
    let (people, caller) = context::<dyn PeopleService>();
    people.sign_out_device(&caller, device_id).await?;
    Ok(Done {})
}
