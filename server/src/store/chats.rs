//! Chats with Alshival, and their rows.

use protocol::chat::Setting;
use protocol::{ChatId, RowId, UserId};
use rusqlite::{Connection, OptionalExtension, Result, Row, params};

use super::Timestamp;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ChatRow {
    pub id: ChatId,
    /// `None` for a channel's chat, whose id is the channel's.
    pub owner_id: Option<UserId>,
    pub title: Option<String>,
    pub session_id: Option<String>,
    pub updated_at: Timestamp,
    pub setting: Setting,
}

fn chat(row: &Row<'_>) -> Result<ChatRow> {
    Ok(ChatRow {
        id: row.get("id")?,
        owner_id: row.get("owner_id")?,
        title: row.get("title")?,
        session_id: row.get("session_id")?,
        updated_at: row.get("updated_at")?,
        setting: Setting {
            cwd: row.get("cwd")?,
            machine_id: row.get("machine_id")?,
            agent: row.get("agent")?,
        },
    })
}

pub fn all_private(db: &Connection) -> Result<Vec<ChatRow>> {
    db.prepare("SELECT * FROM chats WHERE owner_id IS NOT NULL ORDER BY rowid")?
        .query_map([], chat)?
        .collect()
}

pub fn find(db: &Connection, id: &ChatId) -> Result<Option<ChatRow>> {
    db.query_row("SELECT * FROM chats WHERE id = ?", [id], chat)
        .optional()
}

pub fn put(db: &Connection, chat: &ChatRow) -> Result<()> {
    let ChatRow {
        id,
        owner_id,
        title,
        session_id,
        updated_at,
        setting: Setting {
            cwd,
            machine_id,
            agent,
        },
    } = chat;
    db.execute(
        "INSERT INTO chats VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, NULL) ON CONFLICT DO UPDATE
         SET title = ?3, session_id = ?4, updated_at = ?5, cwd = ?6, machine_id = ?7, agent = ?8",
        params![
            id, owner_id, title, session_id, updated_at, cwd, machine_id, agent
        ],
    )
    .map(drop)
}

/// As JSON: what its agent last said of its session.
pub fn reported(db: &Connection, id: &ChatId) -> Result<Option<String>> {
    let found = db.query_row("SELECT reported FROM chats WHERE id = ?", [id], |row| {
        row.get(0)
    });
    Ok(found.optional()?.flatten())
}

pub fn put_reported(db: &Connection, id: &ChatId, json: &str) -> Result<()> {
    db.execute(
        "UPDATE chats SET reported = ? WHERE id = ?",
        params![json, id],
    )
    .map(drop)
}

pub fn remove(db: &Connection, id: &ChatId) -> Result<()> {
    db.execute("DELETE FROM chats WHERE id = ?", [id])?;
    super::clear_log(db);
    Ok(())
}

/// As JSON, in no order.
pub fn items(db: &Connection, chat_id: &ChatId) -> Result<Vec<String>> {
    db.prepare("SELECT item FROM chat_rows WHERE chat_id = ?")?
        .query_map([chat_id], |row| row.get(0))?
        .collect()
}

pub fn put_item(db: &Connection, chat_id: &ChatId, id: &RowId, json: &str) -> Result<()> {
    db.execute(
        "INSERT OR REPLACE INTO chat_rows VALUES (?, ?, ?)",
        params![id, chat_id, json],
    )
    .map(drop)
}

pub fn remove_item(db: &Connection, id: &RowId) -> Result<()> {
    db.execute("DELETE FROM chat_rows WHERE id = ?", [id])
        .map(drop)
}
