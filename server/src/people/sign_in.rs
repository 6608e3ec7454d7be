//! Signing in and out, with links or through a proxy.

use std::sync::Arc;

use app::api::Caller;
use protocol::limits::TITLE_CHARS;
use protocol::{ApiError, ErrorCode, Role};

use super::administration::unused_name;
use super::{Directory, People};
use crate::secret;
use crate::store::{devices, links, now, users};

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
        self.change(move |db| {
            links::set_origin(db, Some(&origin))?;
            let directory = Directory::load(db)?;
            let users = directory.users.iter().map(|row| &row.user);
            let admins: Vec<_> =
                users.filter(|user| user.role == Role::Admin && !user.disabled).collect();
            let is_signed_in = directory.devices.iter().any(|device| {
                device.is_live(now()) && admins.iter().any(|admin| admin.id == device.user_id)
            });
            let admin = match admins.first() {
                Some(_) if is_signed_in && !always_link => return Ok(None),
                Some(admin) => admin.id.clone(),
                None => users::add(db, "Admin", Role::Admin, now())?,
            };
            Ok(Some(links::issue(db, &origin, &admin, links::LIFETIME, now())?))
        })
        .await
    }

    pub async fn start_behind_proxy(&self) -> Result<(), ApiError> {
        self.store.call(|db| Ok(links::set_origin(db, None)?)).await
    }

    /// The id and name of the person whom a link would sign in.
    pub async fn link_holder(&self, token: String) -> Result<Option<(String, String)>, ApiError> {
        self.store.call(move |db| Ok(links::holder(db, &token, now())?)).await
    }

    /// Spends a link and returns the device's cookie. A browser drops the first of two submissions
    /// of a form, so that one runs to its end and the second gets its cookie.
    pub async fn redeem(self: Arc<Self>, form: Redemption) -> Result<String, ApiError> {
        let key = form.request_id.as_ref().map(|id| secret::derived(&[&form.token, id]));
        let redeem = async move { self.sign_ins.once("", key.as_deref(), self.spend(form)).await };
        tokio::spawn(redeem).await.map_err(|_| ErrorCode::Internal.with("Signing in failed."))?
    }

    async fn spend(&self, form: Redemption) -> Result<String, ApiError> {
        let Redemption { token, user_agent, cookie, .. } = form;
        self.change(move |db| {
            let refusal = || ErrorCode::NotSignedIn.with("This link has been used or has expired.");
            let user_id = links::redeem(db, &token, now())?.ok_or_else(refusal)?;
            users::accept_invitation(db, &user_id)?;
            tracing::info!(user = user_id, "signed in");
            // One browser has one row, or signing out the row that a person sees would miss it.
            if let Some(cookie) = cookie
                && let Some(old) = Directory::load(db)?.device_with_cookie(&cookie)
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
        let (directory, signed_out) =
            (self.directory(), || ErrorCode::NotSignedIn.with("You are not signed in."));
        let device = cookie
            .and_then(|cookie| directory.device_with_cookie(cookie))
            .ok_or_else(signed_out)?;
        directory.active(&device.user_id).ok_or_else(|| disabled(ErrorCode::NotSignedIn))?;
        let caller = Caller { user_id: device.user_id.clone(), device_id: Some(device.id.clone()) };
        directory.signed_in(&caller, now()).is_some().then_some(caller).ok_or_else(signed_out)
    }

    pub fn is_disabled_with_cookie(&self, cookie: &str) -> bool {
        let directory = self.directory();
        directory
            .device_with_cookie(cookie)
            .is_some_and(|device| directory.active(&device.user_id).is_none())
    }

    /// Keeps a device that is in use signed in.
    pub async fn touch(&self, device_id: String) {
        let last_seen = self.directory().device(&device_id).map(|device| device.last_seen_at);
        if last_seen.is_some_and(|last_seen| now() - last_seen > TOUCH_INTERVAL) {
            // The store logs a failure, and a full disk should not keep anyone from their shells.
            let _ = self.change(move |db| Ok(devices::touch(db, &device_id, now())?)).await;
        }
    }

    /// Also voids their links: this device may have made one for another.
    pub async fn sign_out(&self, user_id: String, device_id: String) -> Result<(), ApiError> {
        self.change(move |db| {
            Ok(links::void(db, &user_id).and_then(|()| devices::remove(db, &device_id))?)
        })
        .await
    }

    /// Approves someone whom the proxy vouches for, unless they are disabled.
    pub async fn caller_from_proxy(
        &self,
        id: &str,
        email: Option<&str>,
        is_admin: bool,
    ) -> Result<Caller, ApiError> {
        if self.directory().row(id).is_none_or(|row| row.is_proxy_admin != is_admin) {
            let mailbox = email.and_then(|email| email.split('@').next());
            let names: Vec<String> =
                [mailbox, email].into_iter().flatten().map(Into::into).collect();
            let id = id.to_owned();
            self.change(move |db| {
                let name = names.iter().find_map(|name| unused_name(db, name, Some(&id)).ok());
                let name = name.unwrap_or_else(|| id.chars().take(TITLE_CHARS).collect());
                Ok(users::record_from_proxy(db, &id, &name, is_admin, now())?)
            })
            .await?;
        }
        match self.directory().active(id) {
            Some(_) => Ok(Caller { user_id: id.into(), device_id: None }),
            None => Err(disabled(ErrorCode::NotAllowed)),
        }
    }
}
