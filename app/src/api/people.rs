//! `users/*` and `devices/*`.

use leptos::prelude::*;
use leptos::server_fn::codec::Json;
use protocol::{Done, Role, SignInLink};

use super::CallError;
#[cfg(feature = "ssr")]
use {
    super::{Caller, context},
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
    ) -> Result<SignInLink, ApiError>;
    async fn invite_again(&self, caller: &Caller, user_id: String) -> Result<SignInLink, ApiError>;
    async fn rename(&self, caller: &Caller, user_id: String, name: String) -> Result<(), ApiError>;
    async fn set_role(&self, caller: &Caller, user_id: String, role: Role) -> Result<(), ApiError>;
    async fn set_disabled(
        &self,
        caller: &Caller,
        user_id: String,
        disabled: bool,
    ) -> Result<(), ApiError>;
    async fn link_device(&self, caller: &Caller) -> Result<SignInLink, ApiError>;
    async fn sign_out_device(&self, caller: &Caller, device_id: String) -> Result<(), ApiError>;
}

#[server(prefix = "/api/v1", endpoint = "users/invite", input = Json)]
pub async fn invite(name: String, role: Option<Role>) -> Result<SignInLink, CallError> {
    let (people, caller) = context::<dyn PeopleService>();
    Ok(people.invite(&caller, name, role).await?)
}

#[server(prefix = "/api/v1", endpoint = "users/invite_again", input = Json)]
pub async fn invite_again(user_id: String) -> Result<SignInLink, CallError> {
    let (people, caller) = context::<dyn PeopleService>();
    Ok(people.invite_again(&caller, user_id).await?)
}

#[server(prefix = "/api/v1", endpoint = "users/rename", input = Json)]
pub async fn rename(user_id: String, name: String) -> Result<Done, CallError> {
    let (people, caller) = context::<dyn PeopleService>();
    people.rename(&caller, user_id, name).await?;
    Ok(Done {})
}

#[server(prefix = "/api/v1", endpoint = "users/set_role", input = Json)]
pub async fn set_role(user_id: String, role: Role) -> Result<Done, CallError> {
    let (people, caller) = context::<dyn PeopleService>();
    people.set_role(&caller, user_id, role).await?;
    Ok(Done {})
}

#[server(prefix = "/api/v1", endpoint = "users/set_disabled", input = Json)]
pub async fn set_disabled(user_id: String, disabled: bool) -> Result<Done, CallError> {
    let (people, caller) = context::<dyn PeopleService>();
    people.set_disabled(&caller, user_id, disabled).await?;
    Ok(Done {})
}

#[server(prefix = "/api/v1", endpoint = "devices/link", input = Json)]
pub async fn link_device() -> Result<SignInLink, CallError> {
    let (people, caller) = context::<dyn PeopleService>();
    Ok(people.link_device(&caller).await?)
}

#[server(prefix = "/api/v1", endpoint = "devices/sign_out", input = Json)]
pub async fn sign_out_device(device_id: String) -> Result<Done, CallError> {
    let (people, caller) = context::<dyn PeopleService>();
    people.sign_out_device(&caller, device_id).await?;
    Ok(Done {})
}
