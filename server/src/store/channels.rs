//! Channels and their members.

use protocol::Audience;
use rusqlite::{Connection, Result, params};

#[derive(Clone, Debug)]
pub struct ChannelRow {
    pub id: String,
    pub name: String,
    pub audience: Audience,
    pub creator_id: Option<String>,
    /// Empty unless it is restricted.
    pub member_ids: Vec<String>,
}

/// Oldest first.
pub fn all(db: &Connection) -> Result<Vec<ChannelRow>> {
    let mut members = db.prepare("SELECT user_id FROM channel_members WHERE channel_id = ?")?;
    db.prepare("SELECT id, name, is_restricted, creator_id FROM channels ORDER BY rowid")?
        .query_map([], |row| {
            let id: String = row.get(0)?;
            let member_ids = members.query_map([&id], |row| row.get(0))?.collect::<Result<_>>()?;
            let audience = if row.get(2)? { Audience::Restricted } else { Audience::Everyone };
            Ok(ChannelRow { id, name: row.get(1)?, audience, creator_id: row.get(3)?, member_ids })
        })?
        .collect()
}

/// Does nothing if one has that id.
pub fn add(db: &Connection, channel: &ChannelRow) -> Result<()> {
    let is_restricted = channel.audience == Audience::Restricted;
    let added = db.execute(
        "INSERT INTO channels VALUES (?, ?, ?, ?) ON CONFLICT (id) DO NOTHING",
        params![channel.id, channel.name, is_restricted, channel.creator_id],
    )?;
    if added == 0 {
        return Ok(());
    }
    channel.member_ids.iter().try_for_each(|user_id| add_member(db, &channel.id, user_id))
}

pub fn rename(db: &Connection, id: &str, name: &str) -> Result<()> {
    db.execute("UPDATE channels SET name = ? WHERE id = ?", [name, id]).map(drop)
}

pub fn add_member(db: &Connection, id: &str, user_id: &str) -> Result<()> {
    db.execute("INSERT OR IGNORE INTO channel_members VALUES (?, ?)", [id, user_id]).map(drop)
}

pub fn remove_member(db: &Connection, id: &str, user_id: &str) -> Result<()> {
    db.execute("DELETE FROM channel_members WHERE channel_id = ? AND user_id = ?", [id, user_id])
        .map(drop)
}
