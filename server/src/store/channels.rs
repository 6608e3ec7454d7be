//! Channels and their members.

use std::collections::HashSet;

use protocol::{Audience, ChannelId, UserId};
use rusqlite::{Connection, Result, params};

#[derive(Clone, Debug, PartialEq)]
pub struct ChannelRow {
    pub id: ChannelId,
    pub name: String,
    pub audience: Audience,
    pub creator_id: Option<UserId>,
    pub is_archived: bool,
    /// Empty unless it is restricted.
    pub member_ids: HashSet<UserId>,
}

impl ChannelRow {
    /// Whether a person is in it, provided that they are active.
    pub fn admits(&self, user_id: &UserId) -> bool {
        self.audience == Audience::Everyone || self.member_ids.contains(user_id)
    }
}

/// One channel, or with `None` all, oldest first.
pub fn of(db: &Connection, which: Option<&ChannelId>) -> Result<Vec<ChannelRow>> {
    let mut members = db.prepare("SELECT user_id FROM channel_members WHERE channel_id = ?")?;
    db.prepare(
        "SELECT id, name, is_restricted, creator_id, is_archived FROM channels
         WHERE ?1 IS NULL OR id = ?1 ORDER BY rowid",
    )?
    .query_map([which], |row| {
        let id: ChannelId = row.get(0)?;
        let member_ids = members
            .query_map([&id], |row| row.get(0))?
            .collect::<Result<_>>()?;
        let audience = if row.get(2)? {
            Audience::Restricted
        } else {
            Audience::Everyone
        };
        Ok(ChannelRow {
            id,
            name: row.get(1)?,
            audience,
            creator_id: row.get(3)?,
            is_archived: row.get(4)?,
            member_ids,
        })
    })?
    .collect()
}

pub fn add(db: &Connection, channel: &ChannelRow) -> Result<()> {
    let is_restricted = channel.audience == Audience::Restricted;
    db.execute(
        "INSERT INTO channels VALUES (?, ?, ?, ?, 0)",
        params![channel.id, channel.name, is_restricted, channel.creator_id],
    )?;
    channel
        .member_ids
        .iter()
        .try_for_each(|user_id| add_member(db, &channel.id, user_id))
}

pub fn rename(db: &Connection, id: &ChannelId, name: &str) -> Result<()> {
    db.execute(
        "UPDATE channels SET name = ? WHERE id = ?",
        params![name, id],
    )
    .map(drop)
}

pub fn set_archived(db: &Connection, id: &ChannelId, is_archived: bool) -> Result<()> {
    db.execute(
        "UPDATE channels SET is_archived = ? WHERE id = ?",
        params![is_archived, id],
    )
    .map(drop)
}

pub fn add_member(db: &Connection, id: &ChannelId, user_id: &UserId) -> Result<()> {
    db.execute(
        "INSERT OR IGNORE INTO channel_members VALUES (?, ?)",
        params![id, user_id],
    )
    .map(drop)
}

pub fn remove_member(db: &Connection, id: &ChannelId, user_id: &UserId) -> Result<()> {
    db.execute(
        "DELETE FROM channel_members WHERE channel_id = ? AND user_id = ?",
        params![id, user_id],
    )
    .map(drop)
}
