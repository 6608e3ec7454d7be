//! Channels' messages, and how far each person has read.

use std::collections::{HashMap, HashSet};

use protocol::limits::MESSAGES_IN_PAGE;
use protocol::{ChannelId, UserId};
use rusqlite::{Connection, OptionalExtension, Result, Row, params};

use super::Timestamp;

pub struct MessageRow {
    pub channel_id: ChannelId,
    pub number: u32,
    pub author_id: UserId,
    pub from_agent: bool,
    /// Empty once it is deleted.
    pub text: String,
    pub sent_at: Timestamp,
    pub revision: u32,
}

/// What unread counts are made from.
#[derive(Default)]
pub struct Positions {
    /// By channel.
    pub last: HashMap<ChannelId, u32>,
    /// By channel and person.
    pub read: HashMap<(ChannelId, UserId), u32>,
    pub left: HashSet<(ChannelId, UserId)>,
    /// By channel: that of its latest edit or deletion.
    pub revisions: HashMap<ChannelId, u32>,
}

fn message(row: &Row<'_>) -> Result<MessageRow> {
    Ok(MessageRow {
        channel_id: row.get("channel_id")?,
        revision: row.get("revision")?,
        number: row.get("number")?,
        author_id: row.get("author_id")?,
        from_agent: row.get("is_from_agent")?,
        text: row.get("text")?,
        sent_at: row.get("sent_at")?,
    })
}

pub struct NewMessage {
    pub channel_id: ChannelId,
    pub author_id: UserId,
    pub text: String,
    /// Alshival's answer to the author.
    pub from_agent: bool,
    pub request_key: Option<String>,
    /// It calls nobody whom it mentions. This is not stored.
    pub is_quiet: bool,
}

pub fn add(db: &Connection, new: &NewMessage, now: Timestamp) -> Result<MessageRow> {
    db.query_row(
        "INSERT INTO channel_messages
         SELECT ?1, coalesce(max(number), 0) + 1, ?2, ?3, ?4, ?5, ?6, 0 FROM channel_messages WHERE channel_id = ?1
         RETURNING *",
        params![new.channel_id, new.author_id, new.text, now, new.from_agent, new.request_key],
        message,
    )
}

/// What the same request made before.
pub fn first_of(db: &Connection, new: &NewMessage) -> Result<Option<MessageRow>> {
    db.query_row(
        "SELECT * FROM channel_messages WHERE channel_id = ? AND request_key = ?",
        params![new.channel_id, new.request_key],
        message,
    )
    .optional()
}

/// The newest messages before a number, oldest first.
pub fn page(db: &Connection, channel_id: &ChannelId, before: u32) -> Result<Vec<MessageRow>> {
    db.prepare(
        "SELECT * FROM (SELECT * FROM channel_messages WHERE channel_id = ? AND number < ?
                        ORDER BY number DESC LIMIT ?) ORDER BY number",
    )?
    .query_map(params![channel_id, before, MESSAGES_IN_PAGE], message)?
    .collect()
}

pub fn get(db: &Connection, channel_id: &ChannelId, number: u32) -> Result<Option<MessageRow>> {
    db.query_row(
        "SELECT * FROM channel_messages WHERE channel_id = ? AND number = ?",
        params![channel_id, number],
        message,
    )
    .optional()
}

pub fn revise(db: &Connection, row: &MessageRow) -> Result<()> {
    db.execute(
        "UPDATE channel_messages SET text = ?, revision = ? WHERE channel_id = ? AND number = ?",
        params![row.text, row.revision, row.channel_id, row.number],
    )?;
    super::clear_log(db);
    Ok(())
}

/// A page of those that were edited or deleted after a revision, in that order.
pub fn revised(db: &Connection, channel_id: &ChannelId, after: u32) -> Result<Vec<MessageRow>> {
    db.prepare("SELECT * FROM channel_messages WHERE channel_id = ? AND revision > 0 AND revision > ? ORDER BY revision LIMIT ?")?
        .query_map(params![channel_id, after, MESSAGES_IN_PAGE], message)?
        .collect()
}

/// Up to `count` messages of any channel that came before a position, newest first, each with its own.
pub fn before_position(
    db: &Connection,
    position: i64,
    count: u32,
) -> Result<Vec<(i64, MessageRow)>> {
    db.prepare("SELECT rowid, * FROM channel_messages WHERE rowid < ? ORDER BY rowid DESC LIMIT ?")?
        .query_map(params![position, count], |row| {
            Ok((row.get(0)?, message(row)?))
        })?
        .collect()
}

pub fn set_left(
    db: &Connection,
    channel_id: &ChannelId,
    user_id: &UserId,
    has_left: bool,
) -> Result<()> {
    db.execute(
        "INSERT INTO channel_reads VALUES (?1, ?2, 0, ?3) ON CONFLICT DO UPDATE SET has_left = ?3",
        params![channel_id, user_id, has_left],
    )
    .map(drop)
}

/// Never moves back. Returns how far the person has now read.
pub fn mark_read(
    db: &Connection,
    channel_id: &ChannelId,
    user_id: &UserId,
    number: u32,
) -> Result<u32> {
    db.query_row(
        "INSERT INTO channel_reads VALUES (?1, ?2, ?3, 0)
         ON CONFLICT DO UPDATE SET number = max(number, ?3) RETURNING number",
        params![channel_id, user_id, number],
        |row| row.get(0),
    )
}

pub fn positions(db: &Connection) -> Result<Positions> {
    let mut last =
        db.prepare("SELECT channel_id, max(number) FROM channel_messages GROUP BY channel_id")?;
    let mut read = db.prepare("SELECT channel_id, user_id, number FROM channel_reads")?;
    let mut left = db.prepare("SELECT channel_id, user_id FROM channel_reads WHERE has_left")?;
    let mut revisions = db.prepare("SELECT channel_id, max(revision) FROM channel_messages WHERE revision > 0 GROUP BY channel_id")?;
    Ok(Positions {
        left: left
            .query_map([], |row| Ok((row.get(0)?, row.get(1)?)))?
            .collect::<Result<_>>()?,
        revisions: revisions
            .query_map([], |row| Ok((row.get(0)?, row.get(1)?)))?
            .collect::<Result<_>>()?,
        last: last
            .query_map([], |row| Ok((row.get(0)?, row.get(1)?)))?
            .collect::<Result<_>>()?,
        read: read
            .query_map([], |row| Ok(((row.get(0)?, row.get(1)?), row.get(2)?)))?
            .collect::<Result<_>>()?,
    })
}
