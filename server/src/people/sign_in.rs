//! Signing in and out, with links or through a proxy.

use std::sync::Arc;

use api::Caller;
use protocol::limits::TITLE_CHARS;
use protocol::{ApiError, DeviceId, ErrorCode, Role, UserId};

use super::People;
use crate::directory::Directory;
use crate::store::{devices, links, now, users};
use crate::{access, secret};

/// A page load refreshes a device's sign-in at most this often, in seconds.
const TOUCH_INTERVAL: i64 = 10 * 60;

/// A sign-in form, as a browser sent it.
pub struct Redemption {
    pub token: String,
    /// Made for one showing of the form.
    pub request_id: Option<String>,
    pub user_agent: String,
    /// The cookie that the browser already has.
    pub cookie: Option<String>,
}

fn disabled(code: ErrorCode) -> ApiError {
    code.with("An administrator has disabled your account.")
}

impl People {
    /// Makes sure that there is an administrator, and returns a link for them if they need one.
    pub async fn start_with_accounts(
        &self,
        origin: String,
        always_link: bool,
    ) -> Result<Option<String>, ApiError> {
        self.roster
            .change(move |db, directory| {
                links::set_origin(db, Some(&origin))?;
                let admins: Vec<_> = directory
                    .people()
                    .filter(|person| directory.is_admin(&person.user.id))
                    .collect();
                let is_signed_in = admins
                    .iter()
                    .flat_map(|admin| &admin.devices)
                    .any(|device| device.is_live(now()));
                let admin = match admins.first() {
                    Some(_) if is_signed_in && !always_link => return Ok(None),
                    Some(admin) => admin.user.id.clone(),
                    None => users::add(db, "Admin", Role::Admin, now())?,
                };
                Ok(Some(links::issue(
                    db,
                    &origin,
                    &admin,
                    links::LIFETIME,
                    now(),
                )?))
            })
            .await
    }

    /// Has new links point to the origin as it now is. The store logs a failure.
    pub async fn move_links(&self, origin: String) {
        let write = move |db: &mut rusqlite::Connection| match links::origin(db)?.as_ref()
            == Some(&origin)
        {
            true => Ok(()),
            false => Ok(links::set_origin(db, Some(&origin))?),
        };
        let _ = self.store.write(write).await;
    }

    pub async fn start_behind_proxy(&self) -> Result<(), ApiError> {
        self.roster
            .change(|db, _| Ok(links::set_origin(db, None)?))
            .await
    }

    /// The id and name of the person whom a link would sign in.
    pub async fn link_holder(&self, token: String) -> Result<Option<(UserId, String)>, ApiError> {
        self.store
            .read(move |db| Ok(links::holder(db, &token, now())?))
            .await
    }

    /// Spends a link and returns the device's cookie. A browser drops the first of two submissions
    /// of a form, so that one runs to its end and the second gets its cookie.
    pub async fn redeem(self: Arc<Self>, form: Redemption) -> Result<String, ApiError> {
        let key = form
            .request_id
            .as_ref()
            .map(|id| secret::derived(&[&form.token, id]));
        let redeem = async move {
            self.sign_ins
                .once("", key.as_deref(), self.spend(form))
                .await
        };
        tokio::spawn(redeem)
            .await
            .map_err(|_| ErrorCode::Internal.with("Signing in failed."))?
    }

    async fn spend(&self, form: Redemption) -> Result<String, ApiError> {
        let Redemption {
            token,
            user_agent,
            cookie,
            ..
        } = form;
        self.roster
            .change(move |db, directory| {
                let refusal =
                    || ErrorCode::NotSignedIn.with("This link has been used or has expired.");
                let user_id = links::redeem(db, &token, now())?.ok_or_else(refusal)?;
                users::accept_invitation(db, &user_id)?;
                tracing::info!(user = user_id.as_str(), "signed in");
                // One browser has one row, or signing out the row that a person sees would miss it.
                if let Some(cookie) = cookie
                    && let Some(old) = directory.device_with_cookie(&cookie)
                {
                    if old.user_id == user_id && old.is_live(now()) {
                        devices::touch(db, &old.id, now())?;
                        return Ok(cookie);
                    }
                    devices::remove(db, &old.id)?;
                }
                Ok(devices::add(db, &user_id, &user_agent, now())?)
            })
            .await
    }

    pub fn caller_with_cookie(&self, cookie: Option<&str>) -> Result<Caller, ApiError> {
        let directory = self.roster.directory();
        let device = cookie.and_then(|cookie| directory.device_with_cookie(cookie));
        let device = device.ok_or_else(|| ErrorCode::NotSignedIn.with("You are not signed in."))?;
        directory
            .active(&device.user_id)
            .ok_or_else(|| disabled(ErrorCode::NotSignedIn))?;
        let caller = Caller {
            user_id: device.user_id.clone(),
            device_id: Some(device.id.clone()),
        };
        access::require_signed_in(&directory, &caller).map(|()| caller)
    }

    pub fn is_disabled_with_cookie(&self, cookie: &str) -> bool {
        let directory = self.roster.directory();
        directory
            .device_with_cookie(cookie)
            .is_some_and(|device| directory.active(&device.user_id).is_none())
    }

    /// Keeps a device that is in use signed in.
    pub async fn touch(&self, caller: &Caller) {
        let device = self.roster.directory().device_of(caller).cloned();
        if let Some(device) = device.filter(|device| now() - device.last_seen_at > TOUCH_INTERVAL) {
            // The store logs a failure, and a full disk should not keep anyone from their shells.
            let _ = self
                .roster
                .change(move |db, _| Ok(devices::touch(db, &device.id, now())?))
                .await;
        }
    }

    /// Also voids their links: this device may have made one for another.
    pub async fn sign_out(&self, user_id: UserId, device_id: DeviceId) -> Result<(), ApiError> {
        self.roster
            .change(move |db, _| {
                Ok(links::void(db, &user_id).and_then(|()| devices::remove(db, &device_id))?)
            })
            .await
    }

    /// Approves someone whom the proxy vouches for, unless they are disabled.
    pub async fn caller_from_proxy(
        &self,
        id: UserId,
        email: Option<&str>,
        is_admin: bool,
    ) -> Result<Caller, ApiError> {
        let is_known = self
            .roster
            .directory()
            .person(&id)
            .is_some_and(|person| person.is_proxy_admin == is_admin);
        if !is_known {
            let id = id.clone();
            let email = email.map(str::to_owned);
            self.roster
                .change(move |db, directory| {
                    let name = first_name(directory, &id, email.as_deref());
                    Ok(users::record_from_proxy(db, &id, &name, is_admin, now())?)
                })
                .await?;
        }
        if self.roster.directory().active(&id).is_none() {
            return Err(disabled(ErrorCode::NotAllowed));
        }
        Ok(Caller::person(id))
    }
}

/// For someone whom the proxy brings: the first of these that nobody else has.
fn first_name(directory: &Directory, id: &UserId, email: Option<&str>) -> String {
    let mailbox = email.and_then(|email| email.split('@').next());
    let short_id: String = id.as_str().chars().take(TITLE_CHARS).collect();
    let names = [mailbox, email, Some(&short_id)].into_iter().flatten();
    let mut unused = names.filter_map(|name| directory.unused_name(name, Some(id)).ok());
    unused
        .next()
        .unwrap_or_else(|| format!("Person {}", &secret::digest(id.as_str())[..8]))
}
