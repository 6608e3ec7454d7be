//! A copy in memory of people, sign-ins and channels, so that access checks never wait.

use app::api::Caller;
use protocol::User;
use rusqlite::Connection;

use crate::secret;
use crate::store::Timestamp;
use crate::store::channels::{self, ChannelRow};
use crate::store::devices::{self, DeviceRow};
use crate::store::links::{self, LinkRow};
use crate::store::tokens::{self, TokenRow};
use crate::store::users::{self, UserRow};

#[derive(Default)]
pub struct Directory {
    pub users: Vec<UserRow>,
    pub devices: Vec<DeviceRow>,
    pub channels: Vec<ChannelRow>,
    pub tokens: Vec<TokenRow>,
    pub links: Vec<LinkRow>,
}

impl Directory {
    pub fn load(db: &Connection) -> rusqlite::Result<Self> {
        Ok(Self {
            users: users::all(db)?,
            devices: devices::all(db)?,
            channels: channels::all(db)?,
            tokens: tokens::all(db)?,
            links: links::all(db)?,
        })
    }

    pub fn row(&self, user_id: &str) -> Option<&UserRow> {
        self.users.iter().find(|row| row.user.id == user_id)
    }

    /// `None` for someone unknown or disabled.
    pub fn active(&self, user_id: &str) -> Option<&User> {
        self.row(user_id).map(|row| &row.user).filter(|user| !user.disabled)
    }

    pub fn name(&self, user_id: &str) -> String {
        self.row(user_id).map(|row| row.user.name.clone()).unwrap_or_default()
    }

    pub fn channel(&self, id: &str) -> Option<&ChannelRow> {
        self.channels.iter().find(|channel| channel.id == id)
    }

    pub fn device(&self, id: &str) -> Option<&DeviceRow> {
        self.devices.iter().find(|device| device.id == id)
    }

    pub fn device_with_cookie(&self, cookie: &str) -> Option<&DeviceRow> {
        let digest = secret::digest(cookie);
        self.devices.iter().find(|device| device.cookie_digest == digest)
    }

    /// The caller's record, while they are neither disabled nor signed out.
    pub fn signed_in(&self, caller: &Caller, now: Timestamp) -> Option<&User> {
        let is_live = |id: &String| self.device(id).is_some_and(|device| device.is_live(now));
        self.active(&caller.user_id).filter(|_| caller.device_id.as_ref().is_none_or(is_live))
    }
}
