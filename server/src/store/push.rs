//! Where each person's notices are pushed, and the key that signs them.

use protocol::{DeviceId, UserId};
use rusqlite::{Connection, OptionalExtension, Result, params};

/// A person's subscriptions beyond this replace their oldest.
const MOST_SUBSCRIPTIONS: u32 = 20;

#[derive(Clone, PartialEq)]
pub struct Target {
    pub user_id: UserId,
    pub device_id: Option<DeviceId>,
    pub url: String,
    /// `None` for ntfy.
    pub keys: Option<BrowserKeys>,
}

#[derive(Clone, PartialEq)]
pub struct BrowserKeys {
    pub p256dh: Vec<u8>,
    pub auth: [u8; 16],
}

pub fn targets(db: &Connection, user_id: &UserId) -> Result<Vec<Target>> {
    db.prepare(
        "SELECT device_id, url, p256dh, auth FROM push_targets WHERE user_id = ? ORDER BY rowid",
    )?
    .query_map([user_id], |row| {
        let keys = Option::zip(row.get(2)?, row.get(3)?);
        Ok(Target {
            user_id: user_id.clone(),
            device_id: row.get(0)?,
            url: row.get(1)?,
            keys: keys.map(|(p256dh, auth)| BrowserKeys { p256dh, auth }),
        })
    })?
    .collect()
}

/// A browser's subscription is taken from whoever had it before.
pub fn add(db: &Connection, target: &Target) -> Result<()> {
    let Target {
        user_id,
        device_id,
        url,
        keys,
    } = target;
    let (p256dh, auth) = keys.as_ref().map(|keys| (&keys.p256dh, keys.auth)).unzip();
    db.execute(
        "DELETE FROM push_targets WHERE url = ? AND auth = ?",
        params![url, auth],
    )?;
    db.execute(
        "REPLACE INTO push_targets VALUES (?, ?, ?, ?, ?)",
        params![user_id, device_id, url, p256dh, auth],
    )?;
    db.execute(
        "DELETE FROM push_targets WHERE rowid IN (
            SELECT rowid FROM push_targets WHERE user_id = ? AND auth IS NOT NULL
            ORDER BY rowid DESC LIMIT -1 OFFSET ?)",
        params![user_id, MOST_SUBSCRIPTIONS],
    )
    .map(drop)
}

pub fn remove(db: &Connection, user_id: &UserId, url: &str) -> Result<()> {
    db.execute(
        "DELETE FROM push_targets WHERE user_id = ? AND url = ?",
        params![user_id, url],
    )
    .map(drop)
}

pub fn remove_ntfy(db: &Connection, user_id: &UserId) -> Result<()> {
    db.execute(
        "DELETE FROM push_targets WHERE user_id = ? AND auth IS NULL",
        [user_id],
    )
    .map(drop)
}

/// The stored key, which is `fresh` the first time.
pub fn key_or(db: &Connection, fresh: String) -> Result<String> {
    let stored = db.query_row(
        "SELECT value FROM server_facts WHERE name = 'push_key'",
        [],
        |row| row.get(0),
    );
    match stored.optional()? {
        Some(key) => Ok(key),
        None => db
            .execute("INSERT INTO server_facts VALUES ('push_key', ?)", [&fresh])
            .map(|_| fresh),
    }
}
