//! The names, folders and pauses of personal terminals, kept for the shells that stand in for them
//! after a stop that ended them.

use protocol::{TerminalId, UserId};
use rusqlite::{Connection, OptionalExtension, Result, params};

/// For each person. Past this the oldest go, and paused ones last.
const KEPT: u32 = 1000;

pub struct TabRow {
    pub lineage: String,
    pub title: String,
    pub is_paused: bool,
    pub folder: Option<String>,
}

pub fn find(
    db: &Connection,
    owner_id: &UserId,
    terminal_id: &TerminalId,
) -> Result<Option<TabRow>> {
    db.query_row(
        "SELECT lineage, title, is_paused, folder FROM terminal_tabs WHERE owner_id = ? AND terminal_id = ?",
        params![owner_id, terminal_id],
        |row| Ok(TabRow { lineage: row.get(0)?, title: row.get(1)?, is_paused: row.get(2)?, folder: row.get(3)? }),
    )
    .optional()
}

/// A browser that was closed through several restarts names an older terminal of the lineage, so
/// all of them are kept current.
pub fn put(
    db: &Connection,
    owner_id: &UserId,
    terminal_id: &TerminalId,
    tab: &TabRow,
) -> Result<()> {
    let TabRow {
        lineage,
        title,
        is_paused,
        folder,
    } = tab;
    db.execute(
        "REPLACE INTO terminal_tabs VALUES (?, ?, ?, ?, ?, ?)",
        params![terminal_id, owner_id, lineage, title, is_paused, folder],
    )?;
    db.execute(
        "UPDATE terminal_tabs SET title = ?, is_paused = ?, folder = ? WHERE owner_id = ? AND lineage = ?",
        params![title, is_paused, folder, owner_id, lineage],
    )?;
    db.execute(
        "DELETE FROM terminal_tabs WHERE rowid IN (SELECT rowid FROM terminal_tabs WHERE owner_id = ?
         ORDER BY is_paused DESC, rowid DESC LIMIT -1 OFFSET ?)",
        params![owner_id, KEPT],
    )
    .map(drop)
}

pub fn remove(db: &Connection, owner_id: &UserId, lineage: &str) -> Result<()> {
    db.execute(
        "DELETE FROM terminal_tabs WHERE owner_id = ? AND lineage = ?",
        params![owner_id, lineage],
    )
    .map(drop)
}
