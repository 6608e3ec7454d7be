//! Inviting and managing people, and a person's own devices.

use std::sync::Arc;

use app::api::Caller;
use app::api::people::PeopleService;
use protocol::{ApiError, ErrorCode, Role, SignInLink};
use qrcode::QrCode;
use qrcode::render::svg;
use rusqlite::Connection;

use super::People;
use crate::access::not_found;
use crate::store::users::{self, UserRow};
use crate::store::{Failure, Timestamp, devices, links, now};
use crate::terminals::Terminals;
use crate::text;

pub struct Administration {
    pub people: Arc<People>,
    pub terminals: Arc<Terminals>,
}

/// Adds a person, and makes their first link.
pub fn invite(
    db: &Connection,
    origin: &str,
    name: &str,
    role: Role,
) -> Result<SignInLink, Failure> {
    let id = users::add(db, &unused_name(db, name, None)?, role, now())?;
    link(db, origin, id, links::INVITATION_LIFETIME)
}

/// Names are all that tells people apart on screen.
pub(super) fn unused_name(
    db: &Connection,
    name: &str,
    own_id: Option<&str>,
) -> Result<String, Failure> {
    let name = text::label("name", name)?;
    let is_namesake = |row: &UserRow| {
        row.user.name.to_lowercase() == name.to_lowercase() && Some(&*row.user.id) != own_id
    };
    if users::all(db)?.iter().any(is_namesake) {
        return Err(ErrorCode::WrongState
            .with(format!("Someone is already called {name}."))
            .into());
    }
    Ok(name)
}

fn link(
    db: &Connection,
    origin: &str,
    user_id: String,
    lifetime: Timestamp,
) -> Result<SignInLink, Failure> {
    let link = links::issue(db, origin, &user_id, lifetime, now())?;
    let qr_svg =
        QrCode::new(&link).map(|code| code.render::<svg::Color<'_>>().build()).unwrap_or_default();
    Ok(SignInLink { user_id, link_id: links::id_of(&link), link, qr_svg })
}

fn not_an_administrator() -> ApiError {
    ErrorCode::NotAllowed.with("Only an administrator can do that.")
}

fn link_origin(db: &Connection) -> Result<String, Failure> {
    let problem = "People sign in through the proxy here, and appear when they first do.";
    Ok(links::origin(db)?.ok_or_else(|| ErrorCode::WrongState.with(problem))?)
}

fn find(db: &Connection, id: &str) -> Result<UserRow, Failure> {
    Ok(users::all(db)?
        .into_iter()
        .find(|row| row.user.id == id)
        .ok_or_else(|| not_found("person"))?)
}

impl Administration {
    /// Both checks are inside the transaction, so two administrators cannot remove each other.
    async fn as_admin<T: Send + 'static>(
        &self,
        caller: &Caller,
        change: impl FnOnce(&Connection) -> Result<T, Failure> + Send + 'static,
    ) -> Result<T, ApiError> {
        let is_admin =
            |row: &UserRow| row.user.role == Role::Admin && !row.user.disabled && !row.user.invited;
        let caller_id = caller.user_id.clone();
        let checked = move |db: &Connection| {
            if !is_admin(&find(db, &caller_id)?) {
                return Err(not_an_administrator().into());
            }
            let result = change(db)?;
            if !users::all(db)?.iter().any(is_admin) {
                return Err(ErrorCode::WrongState
                    .with("The last administrator cannot be removed. Promote someone first.")
                    .into());
            }
            Ok(result)
        };
        self.people.change(checked).await
    }

    /// `kind` keeps one function's request ids apart from another's.
    async fn one_link(
        &self,
        caller: &Caller,
        kind: &str,
        request_id: Option<String>,
        make: impl Future<Output = Result<SignInLink, ApiError>>,
    ) -> Result<SignInLink, ApiError> {
        let person = format!("{kind} {}", caller.user_id);
        let link = self.people.new_links.once(&person, request_id.as_deref(), make).await?;
        // A repeat is answered from memory, and the caller's role may have changed since.
        let is_admin = self
            .people
            .directory()
            .active(&caller.user_id)
            .is_some_and(|user| user.role == Role::Admin);
        if is_admin || link.user_id == caller.user_id {
            Ok(link)
        } else {
            Err(not_an_administrator())
        }
    }

    fn check_own_device(&self, caller: &Caller, device_id: &str) -> Result<(), ApiError> {
        let own = self.people.directory().devices_of(caller);
        own.iter()
            .any(|device| device.id == device_id)
            .then_some(())
            .ok_or_else(|| not_found("device"))
    }
}

#[async_trait::async_trait]
impl PeopleService for Administration {
    async fn invite(
        &self,
        caller: &Caller,
        name: String,
        role: Option<Role>,
        request_id: Option<String>,
    ) -> Result<SignInLink, ApiError> {
        let make = self.as_admin(caller, move |db| {
            invite(db, &link_origin(db)?, &name, role.unwrap_or(Role::Member))
        });
        self.one_link(caller, "invite", request_id, make).await
    }

    async fn invite_again(
        &self,
        caller: &Caller,
        user_id: String,
        request_id: Option<String>,
    ) -> Result<SignInLink, ApiError> {
        let make = self.as_admin(caller, move |db| {
            let user = find(db, &user_id)?.user;
            if !user.invited || user.disabled {
                let remedy = "They have signed in before or are disabled. Give them a new sign-in link from People, or run `neural-terminal link NAME` on the server.";
                return Err(ErrorCode::WrongState.with(remedy).into());
            }
            links::void(db, &user_id)?;
            link(db, &link_origin(db)?, user_id, links::INVITATION_LIFETIME)
        });
        self.one_link(caller, "invite again", request_id, make).await
    }

    async fn reset_sign_in(
        &self,
        caller: &Caller,
        user_id: String,
        request_id: Option<String>,
    ) -> Result<SignInLink, ApiError> {
        let by = caller.user_id.clone();
        let make = self.as_admin(caller, move |db| {
            if user_id == by {
                return Err(ErrorCode::WrongState
                    .with("Add a device of your own from Your devices.")
                    .into());
            }
            if find(db, &user_id)?.user.disabled {
                return Err(ErrorCode::WrongState
                    .with("They are disabled. Enable them first.")
                    .into());
            }
            // The link would let an administrator in as them, which must not go unnoticed. It also
            // shuts out a device that was lost.
            users::shut_out(db, &user_id)?;
            tracing::info!(user = user_id, by, "sign-in reset");
            link(db, &link_origin(db)?, user_id, links::INVITATION_LIFETIME)
        });
        self.one_link(caller, "reset", request_id, make).await
    }

    async fn rename(&self, caller: &Caller, user_id: String, name: String) -> Result<(), ApiError> {
        let is_own = user_id == caller.user_id;
        let rename = move |db: &Connection| {
            Ok(users::rename(
                db,
                &find(db, &user_id)?.user.id,
                &unused_name(db, &name, Some(&user_id))?,
            )?)
        };
        if is_own { self.people.change(rename).await } else { self.as_admin(caller, rename).await }
    }

    async fn set_role(&self, caller: &Caller, user_id: String, role: Role) -> Result<(), ApiError> {
        self.as_admin(caller, move |db| {
            if find(db, &user_id)?.is_proxy_admin && role != Role::Admin {
                return Err(ErrorCode::WrongState
                    .with("The proxy makes them an administrator. Change it there.")
                    .into());
            }
            Ok(users::set_role(db, &user_id, role)?)
        })
        .await
    }

    async fn set_disabled(
        &self,
        caller: &Caller,
        user_id: String,
        disabled: bool,
    ) -> Result<(), ApiError> {
        let id = user_id.clone();
        self.as_admin(caller, move |db| {
            Ok(users::set_disabled(db, &find(db, &id)?.user.id, disabled)?)
        })
        .await?;
        if disabled {
            self.terminals.void_tickets(&user_id);
        }
        tracing::info!(user = user_id, by = caller.user_id, disabled, "access changed");
        Ok(())
    }

    async fn link_device(
        &self,
        caller: &Caller,
        request_id: Option<String>,
    ) -> Result<SignInLink, ApiError> {
        let user_id = caller.user_id.clone();
        let make = self
            .people
            .change(move |db| link(db, &link_origin(db)?, user_id, links::DEVICE_LIFETIME));
        self.one_link(caller, "device", request_id, make).await
    }

    async fn rename_device(
        &self,
        caller: &Caller,
        device_id: String,
        name: String,
    ) -> Result<(), ApiError> {
        self.check_own_device(caller, &device_id)?;
        let name = text::label("device's name", &name)?;
        self.people.change(move |db| Ok(devices::rename(db, &device_id, &name)?)).await
    }

    async fn sign_out_device(&self, caller: &Caller, device_id: String) -> Result<(), ApiError> {
        self.check_own_device(caller, &device_id)?;
        self.people.sign_out(caller.user_id.clone(), device_id).await
    }
}
