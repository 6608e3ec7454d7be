//! Channels' messages, and how far each person has read.

use std::collections::HashMap;

use protocol::limits::MESSAGES_IN_PAGE;
use protocol::{ChannelId, UserId};
use rusqlite::{Connection, OptionalExtension, Result, Row, params};

use super::Timestamp;

pub struct MessageRow {
    pub number: u32,
    pub author_id: UserId,
    pub from_agent: bool,
    pub text: String,
    pub sent_at: Timestamp,
}

/// What unread counts are made from.
#[derive(Default)]
pub struct Positions {
    /// By channel.
    pub last: HashMap<ChannelId, u32>,
    /// By channel and person.
    pub read: HashMap<(ChannelId, UserId), u32>,
}

fn message(row: &Row<'_>) -> Result<MessageRow> {
    Ok(MessageRow {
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
}

pub fn add(db: &Connection, new: &NewMessage, now: Timestamp) -> Result<MessageRow> {
    db.query_row(
        "INSERT INTO channel_messages
         SELECT ?1, coalesce(max(number), 0) + 1, ?2, ?3, ?4, ?5, ?6 FROM channel_messages WHERE channel_id = ?1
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

/// Never moves back. Returns how far the person has now read.
pub fn mark_read(
    db: &Connection,
    channel_id: &ChannelId,
    user_id: &UserId,
    number: u32,
) -> Result<u32> {
    db.query_row(
        "INSERT INTO channel_reads VALUES (?1, ?2, ?3)
         ON CONFLICT DO UPDATE SET number = max(number, ?3) RETURNING number",
        params![channel_id, user_id, number],
        |row| row.get(0),
    )
}

pub fn positions(db: &Connection) -> Result<Positions> {
    let mut last =
        db.prepare("SELECT channel_id, max(number) FROM channel_messages GROUP BY channel_id")?;
    let mut read = db.prepare("SELECT channel_id, user_id, number FROM channel_reads")?;
    Ok(Positions {
        last: last
            .query_map([], |row| Ok((row.get(0)?, row.get(1)?)))?
            .collect::<Result<_>>()?,
        read: read
            .query_map([], |row| Ok(((row.get(0)?, row.get(1)?), row.get(2)?)))?
            .collect::<Result<_>>()?,
    })
}
