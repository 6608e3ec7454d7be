//! Signed-in browsers.

use protocol::{DeviceId, UserId};
use rusqlite::{Connection, Result, params};

use super::Timestamp;
use crate::secret;

/// A browser that has not loaded the page for this long is signed out.
pub const LIFETIME: Timestamp = 30 * 24 * 60 * 60;
const USER_AGENT_CHARS: usize = 300;

#[derive(Clone, Debug, PartialEq)]
pub struct DeviceRow {
    pub id: DeviceId,
    pub cookie_digest: String,
    pub user_id: UserId,
    pub user_agent: String,
    pub last_seen_at: Timestamp,
    pub name: Option<String>,
    is_revoked: bool,
}

impl DeviceRow {
    pub fn is_live(&self, now: Timestamp) -> bool {
        !self.is_revoked && now < self.last_seen_at + LIFETIME
    }
}

/// One person's, or with `None` everyone's.
pub fn of(db: &Connection, whom: Option<&UserId>) -> Result<Vec<DeviceRow>> {
    db.prepare(
        "SELECT id, cookie_digest, user_id, last_seen_at, user_agent, name, is_revoked
         FROM devices WHERE ?1 IS NULL OR user_id = ?1 ORDER BY rowid",
    )?
    .query_map([whom], |row| {
        Ok(DeviceRow {
            id: row.get(0)?,
            cookie_digest: row.get(1)?,
            user_id: row.get(2)?,
            last_seen_at: row.get(3)?,
            user_agent: row.get(4)?,
            name: row.get(5)?,
            is_revoked: row.get(6)?,
        })
    })?
    .collect()
}

/// Returns the value of the new device's cookie.
pub fn add(db: &Connection, user_id: &UserId, user_agent: &str, now: Timestamp) -> Result<String> {
    db.execute(
        "DELETE FROM devices WHERE last_seen_at <= ?",
        [now - LIFETIME],
    )?;
    let cookie = secret::random();
    let user_agent: String = user_agent.chars().take(USER_AGENT_CHARS).collect();
    let row = params![
        secret::random(),
        secret::digest(&cookie),
        user_id,
        user_agent,
        now
    ];
    db.execute("INSERT INTO devices VALUES (?, ?, ?, ?, ?, NULL, 0)", row)?;
    Ok(cookie)
}

pub fn touch(db: &Connection, id: &DeviceId, now: Timestamp) -> Result<()> {
    db.execute(
        "UPDATE devices SET last_seen_at = ? WHERE id = ?",
        params![now, id],
    )
    .map(drop)
}

pub fn remove(db: &Connection, id: &DeviceId) -> Result<()> {
    db.execute("DELETE FROM devices WHERE id = ?", [id])
        .map(drop)
}

pub fn rename(db: &Connection, id: &DeviceId, name: &str) -> Result<()> {
    db.execute(
        "UPDATE devices SET name = ? WHERE id = ?",
        params![name, id],
    )
    .map(drop)
}

/// Signs a person out everywhere.
pub fn revoke_all(db: &Connection, user_id: &UserId) -> Result<()> {
    db.execute(
        "UPDATE devices SET is_revoked = 1 WHERE user_id = ?",
        [user_id],
    )
    .map(drop)
}
