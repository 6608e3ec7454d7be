//! Inviting and managing people, and a person's own devices.

use api::Caller;
use api::people::PeopleService;
use protocol::{
    ApiError, Appearance, AppearanceChange, DeviceId, ErrorCode, GitIdentity, Role, SignInLink,
    UserId,
};
use rusqlite::Connection;

use super::People;
use crate::access::{self, not_found};
use crate::directory::{Directory, Person};
use crate::store::{Failure, Timestamp, devices, links, now, users};
use crate::{qr, text};

const NO_LINKS: &str = "People sign in through the proxy here, and appear when they first do.";
const NOT_INVITED: &str = "They have signed in before or are disabled. Give them a new sign-in link from People, \
    or run `neural-terminal link NAME` on the server.";

/// Adds a person, and makes their first link.
pub fn invite(
    db: &Connection,
    directory: &Directory,
    name: &str,
    role: Role,
) -> Result<SignInLink, Failure> {
    link_origin(db)?;
    let id = users::add(db, &directory.unused_name(name, None)?, role, now())?;
    link(db, id, links::INVITATION_LIFETIME)
}

fn link(db: &Connection, user_id: UserId, lifetime: Timestamp) -> Result<SignInLink, Failure> {
    let link = links::issue(db, &link_origin(db)?, &user_id, lifetime, now())?;
    Ok(SignInLink {
        user_id,
        link_id: links::id_of(&link),
        qr_svg: qr::svg(&link),
        link,
        lifetime_s: lifetime,
    })
}

fn link_origin(db: &Connection) -> Result<String, Failure> {
    links::origin(db)?.ok_or_else(|| wrong_state(NO_LINKS))
}

fn wrong_state(message: &str) -> Failure {
    ErrorCode::WrongState.with(message).into()
}

fn find<'a>(directory: &'a Directory, id: &UserId) -> Result<&'a Person, ApiError> {
    directory.person(id).ok_or_else(|| not_found("person"))
}

impl People {
    /// Both checks are inside the transaction, so two administrators cannot remove each other.
    async fn as_admin<T: Send + 'static>(
        &self,
        caller: &Caller,
        change: impl FnOnce(&Connection, &Directory) -> Result<T, Failure> + Send + 'static,
    ) -> Result<T, ApiError> {
        let caller_id = caller.user_id.clone();
        let checked = move |db: &Connection, directory: &Directory| {
            access::require_admin(directory, &caller_id)?;
            let result = change(db, directory)?;
            if !users::has_admin(db)? {
                return Err(wrong_state(
                    "The last administrator cannot be removed. Promote someone first.",
                ));
            }
            Ok(result)
        };
        self.roster.change(checked).await
    }

    /// `kind` keeps one function's request ids apart from another's.
    async fn one_link(
        &self,
        caller: &Caller,
        kind: &str,
        request_id: Option<String>,
        make: impl Future<Output = Result<SignInLink, ApiError>>,
    ) -> Result<SignInLink, ApiError> {
        let asker = format!("{kind} {}", caller.user_id);
        let link = self
            .new_links
            .once(&asker, request_id.as_deref(), make)
            .await?;
        // A repeat is answered from memory, and the caller's role may have changed since.
        if link.user_id != caller.user_id {
            access::require_admin(&self.roster.directory(), &caller.user_id)?;
        }
        Ok(link)
    }

    /// A device never changes hands, so this need not be inside a transaction.
    fn check_own_device(&self, caller: &Caller, device_id: &DeviceId) -> Result<(), ApiError> {
        let own = self.roster.directory().devices_of(caller);
        own.iter()
            .any(|device| device.id == *device_id)
            .then_some(())
            .ok_or_else(|| not_found("device"))
    }
}

#[async_trait::async_trait]
impl PeopleService for People {
    async fn invite(
        &self,
        caller: &Caller,
        name: String,
        role: Option<Role>,
        request_id: Option<String>,
    ) -> Result<SignInLink, ApiError> {
        let role = role.unwrap_or(Role::Member);
        let make = self.as_admin(caller, move |db, directory| {
            invite(db, directory, &name, role)
        });
        self.one_link(caller, "invite", request_id, make).await
    }

    async fn invite_again(
        &self,
        caller: &Caller,
        user_id: UserId,
        request_id: Option<String>,
    ) -> Result<SignInLink, ApiError> {
        let make = self.as_admin(caller, move |db, directory| {
            let user = &find(directory, &user_id)?.user;
            if !user.invited || user.disabled {
                return Err(wrong_state(NOT_INVITED));
            }
            links::void(db, &user_id)?;
            link(db, user_id, links::INVITATION_LIFETIME)
        });
        self.one_link(caller, "invite again", request_id, make)
            .await
    }

    async fn reset_sign_in(
        &self,
        caller: &Caller,
        user_id: UserId,
        request_id: Option<String>,
    ) -> Result<SignInLink, ApiError> {
        let by = caller.user_id.clone();
        let make = self.as_admin(caller, move |db, directory| {
            if user_id == by {
                return Err(wrong_state("Add a device of your own from Your devices."));
            }
            if find(directory, &user_id)?.user.disabled {
                return Err(wrong_state("They are disabled. Enable them first."));
            }
            // The link would let an administrator in as them, which must not go unnoticed. It also
            // shuts out a device that was lost.
            users::shut_out(db, &user_id)?;
            tracing::info!(user = user_id.as_str(), by = by.as_str(), "sign-in reset");
            link(db, user_id, links::INVITATION_LIFETIME)
        });
        self.one_link(caller, "reset", request_id, make).await
    }

    async fn rename(&self, caller: &Caller, user_id: UserId, name: String) -> Result<(), ApiError> {
        let is_own = user_id == caller.user_id;
        let rename = move |db: &Connection, directory: &Directory| {
            find(directory, &user_id)?;
            Ok(users::rename(
                db,
                &user_id,
                &directory.unused_name(&name, Some(&user_id))?,
            )?)
        };
        if is_own {
            self.roster.change(rename).await
        } else {
            self.as_admin(caller, rename).await
        }
    }

    async fn set_appearance(
        &self,
        caller: &Caller,
        change: AppearanceChange,
    ) -> Result<Appearance, ApiError> {
        let user_id = caller.user_id.clone();
        self.roster
            .change(move |db, directory| {
                let appearance = change.apply(directory.appearance(&user_id))?;
                users::set_appearance(db, &user_id, &appearance)?;
                Ok(appearance)
            })
            .await
    }

    fn git_identity(&self, caller: &Caller) -> GitIdentity {
        let directory = self.roster.directory();
        directory
            .person(&caller.user_id)
            .map(|person| person.git.clone())
            .unwrap_or_default()
    }

    async fn set_git_identity(
        &self,
        caller: &Caller,
        git: GitIdentity,
    ) -> Result<GitIdentity, ApiError> {
        let git = crate::text::git_identity(git)?;
        let user_id = caller.user_id.clone();
        self.roster
            .change(move |db, _| Ok(users::set_git_identity(db, &user_id, &git).map(|()| git)?))
            .await
    }

    async fn set_role(&self, caller: &Caller, user_id: UserId, role: Role) -> Result<(), ApiError> {
        self.as_admin(caller, move |db, directory| {
            if find(directory, &user_id)?.is_proxy_admin && role != Role::Admin {
                return Err(wrong_state(
                    "The proxy makes them an administrator. Change it there.",
                ));
            }
            Ok(users::set_role(db, &user_id, role)?)
        })
        .await
    }

    async fn set_disabled(
        &self,
        caller: &Caller,
        user_id: UserId,
        disabled: bool,
    ) -> Result<(), ApiError> {
        let id = user_id.clone();
        self.as_admin(caller, move |db, directory| {
            find(directory, &id)?;
            Ok(users::set_disabled(db, &id, disabled)?)
        })
        .await?;
        tracing::info!(
            user = user_id.as_str(),
            by = caller.user_id.as_str(),
            disabled,
            "access changed"
        );
        Ok(())
    }

    async fn link_device(
        &self,
        caller: &Caller,
        request_id: Option<String>,
    ) -> Result<SignInLink, ApiError> {
        let asker = caller.clone();
        let make = self.roster.change(move |db, directory| {
            access::require_signed_in(directory, &asker)?;
            link(db, asker.user_id, links::DEVICE_LIFETIME)
        });
        self.one_link(caller, "device", request_id, make).await
    }

    async fn rename_device(
        &self,
        caller: &Caller,
        device_id: DeviceId,
        name: String,
    ) -> Result<(), ApiError> {
        self.check_own_device(caller, &device_id)?;
        let name = text::label("device's name", &name)?;
        self.roster
            .change(move |db, _| Ok(devices::rename(db, &device_id, &name)?))
            .await
    }

    async fn sign_out_device(&self, caller: &Caller, device_id: DeviceId) -> Result<(), ApiError> {
        self.check_own_device(caller, &device_id)?;
        self.sign_out(caller.user_id.clone(), device_id).await
    }
}
