//! Guests' links. One goes when its terminal does.

use protocol::{GuestId, TerminalId, UserId};
use rusqlite::{Connection, Result, params};

use super::Timestamp;

#[derive(Clone)]
pub struct GuestRow {
    pub id: GuestId,
    pub token_digest: String,
    pub terminal_id: TerminalId,
    pub inviter_id: UserId,
    pub expires_at: Timestamp,
}

/// Those that have not expired, oldest first.
pub fn live(db: &Connection, now: Timestamp) -> Result<Vec<GuestRow>> {
    db.prepare("SELECT * FROM guests WHERE expires_at > ? ORDER BY rowid")?
        .query_map([now], |row| {
            Ok(GuestRow {
                id: row.get("id")?,
                token_digest: row.get("token_digest")?,
                terminal_id: row.get("terminal_id")?,
                inviter_id: row.get("inviter_id")?,
                expires_at: row.get("expires_at")?,
            })
        })?
        .collect()
}

pub fn add(db: &Connection, row: &GuestRow, now: Timestamp) -> Result<()> {
    db.execute("DELETE FROM guests WHERE expires_at <= ?", [now])?;
    db.execute(
        "INSERT INTO guests VALUES (?, ?, ?, ?, ?)",
        params![
            row.id,
            row.token_digest,
            row.terminal_id,
            row.inviter_id,
            row.expires_at
        ],
    )
    .map(drop)
}

pub fn remove(db: &Connection, id: &GuestId) -> Result<()> {
    db.execute("DELETE FROM guests WHERE id = ?", [id])
        .map(drop)
}
