//! `users/*` and `devices/*`.

use leptos::prelude::*;
use leptos::server_fn::codec::Json;
use protocol::{Appearance, Cursor, DeviceId, Done, GitIdentity, Role, Scheme, SignInLink, UserId};

use crate::CallError;
#[cfg(feature = "ssr")]
use {
    crate::{Caller, context},
    protocol::{ApiError, AppearanceChange},
};

/// What the server does for this module's functions.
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
    async fn set_appearance(
        &self,
        caller: &Caller,
        change: AppearanceChange,
    ) -> Result<Appearance, ApiError>;
    fn git_identity(&self, caller: &Caller) -> GitIdentity;
    async fn set_git_identity(
        &self,
        caller: &Caller,
        git: GitIdentity,
    ) -> Result<GitIdentity, ApiError>;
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

/// Adds a person, a member by default, with a link that lasts 7 days. Administrators only.
#[server(prefix = "/api/v1", endpoint = "users/invite", input = Json)]
pub async fn invite(
    name: String,
    role: Option<Role>,
    request_id: Option<String>,
) -> Result<SignInLink, CallError> {
    let (people, caller) = context::<dyn PeopleService>();
    Ok(people.invite(&caller, name, role, request_id).await?)
}

/// Replaces the link of someone who has never signed in. Administrators only.
#[server(prefix = "/api/v1", endpoint = "users/invite_again", input = Json)]
pub async fn invite_again(
    user_id: UserId,
    request_id: Option<String>,
) -> Result<SignInLink, CallError> {
    let (people, caller) = context::<dyn PeopleService>();
    Ok(people.invite_again(&caller, user_id, request_id).await?)
}

/// Voids someone else's sign-ins, tokens and links, and makes a new link. Administrators only.
#[server(prefix = "/api/v1", endpoint = "users/reset_sign_in", input = Json)]
pub async fn reset_sign_in(
    user_id: UserId,
    request_id: Option<String>,
) -> Result<SignInLink, CallError> {
    let (people, caller) = context::<dyn PeopleService>();
    Ok(people.reset_sign_in(&caller, user_id, request_id).await?)
}

/// For that person or an administrator. A name that is in use is refused.
#[server(prefix = "/api/v1", endpoint = "users/rename", input = Json)]
pub async fn rename(user_id: UserId, name: String) -> Result<Done, CallError> {
    let (people, caller) = context::<dyn PeopleService>();
    people.rename(&caller, user_id, name).await?;
    Ok(Done {})
}

/// Administrators only. The last of them, and one that the proxy names, cannot be demoted.
#[server(prefix = "/api/v1", endpoint = "users/set_role", input = Json)]
pub async fn set_role(user_id: UserId, role: Role) -> Result<Done, CallError> {
    let (people, caller) = context::<dyn PeopleService>();
    people.set_role(&caller, user_id, role).await?;
    Ok(Done {})
}

/// Shuts someone out, leaving their shells running, or enables them. Administrators only.
#[server(prefix = "/api/v1", endpoint = "users/set_disabled", input = Json)]
pub async fn set_disabled(user_id: UserId, disabled: bool) -> Result<Done, CallError> {
    let (people, caller) = context::<dyn PeopleService>();
    people.set_disabled(&caller, user_id, disabled).await?;
    Ok(Done {})
}

/// A link that signs one more browser in as the caller, within 10 minutes.
#[server(prefix = "/api/v1", endpoint = "devices/link", input = Json)]
pub async fn link_device(request_id: Option<String>) -> Result<SignInLink, CallError> {
    let (people, caller) = context::<dyn PeopleService>();
    Ok(people.link_device(&caller, request_id).await?)
}

/// Names one of the caller's own devices. Anyone else's is not found.
#[server(prefix = "/api/v1", endpoint = "devices/rename", input = Json)]
pub async fn rename_device(device_id: DeviceId, name: String) -> Result<Done, CallError> {
    let (people, caller) = context::<dyn PeopleService>();
    people.rename_device(&caller, device_id, name).await?;
    Ok(Done {})
}

/// Ends the sign-in of one of the caller's own devices, which may be this one.
#[server(prefix = "/api/v1", endpoint = "devices/sign_out", input = Json)]
pub async fn sign_out_device(device_id: DeviceId) -> Result<Done, CallError> {
    let (people, caller) = context::<dyn PeopleService>();
    people.sign_out_device(&caller, device_id).await?;
    Ok(Done {})
}

/// Changes the parts that are given of how the caller's terminals look, on all of their devices.
#[server(prefix = "/api/v1", endpoint = "users/set_appearance", input = Json)]
pub async fn set_appearance(
    font: Option<String>,
    scheme: Option<Scheme>,
    cursor: Option<Cursor>,
) -> Result<Appearance, CallError> {
    let (people, caller) = context::<dyn PeopleService>();
    Ok(people
        .set_appearance(
            &caller,
            AppearanceChange {
                font,
                scheme,
                cursor,
            },
        )
        .await?)
}

/// What the caller's commits carry.
#[server(prefix = "/api/v1", endpoint = "users/git_identity", input = Json)]
pub async fn own_git_identity() -> Result<GitIdentity, CallError> {
    let (people, caller) = context::<dyn PeopleService>();
    Ok(people.git_identity(&caller))
}

/// For the caller's shells and agents that start from now on. A blank part is left to Git.
#[server(prefix = "/api/v1", endpoint = "users/set_git_identity", input = Json)]
pub async fn set_git_identity(
    name: Option<String>,
    email: Option<String>,
) -> Result<GitIdentity, CallError> {
    let (people, caller) = context::<dyn PeopleService>();
    Ok(people
        .set_git_identity(&caller, GitIdentity { name, email })
        .await?)
}
