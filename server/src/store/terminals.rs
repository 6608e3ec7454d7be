//! The listed terminals, as far as the next server needs to know them.

use protocol::{BootId, ChannelId, HostId, MachineId, Sharing, TerminalId, UserId};
use rusqlite::{Connection, OptionalExtension, Result, params};

#[derive(Clone, PartialEq)]
pub struct TerminalRow {
    pub id: TerminalId,
    pub creator_id: UserId,
    pub is_team: bool,
    pub channel_id: Option<ChannelId>,
    pub sharing: Option<Sharing>,
    pub lineage: String,
    pub request_key: Option<String>,
    pub keeps_history: bool,
    pub machine_id: Option<MachineId>,
    pub host_id: Option<HostId>,
    pub title: String,
    pub folder: Option<String>,
    pub is_paused: bool,
    pub exit_code: Option<i32>,
    pub revivals: u32,
    pub is_revived: bool,
}

/// Oldest first.
pub fn all(db: &Connection) -> Result<Vec<TerminalRow>> {
    db.prepare("SELECT * FROM terminals ORDER BY rowid")?
        .query_map([], |row| {
            let terms = Option::zip(row.get("others_may_type")?, row.get("includes_scrollback")?);
            Ok(TerminalRow {
                sharing: terms.map(|(may_type, includes_scrollback)| Sharing {
                    may_type,
                    includes_scrollback,
                }),
                id: row.get("id")?,
                creator_id: row.get("creator_id")?,
                is_team: row.get("is_team")?,
                channel_id: row.get("channel_id")?,
                lineage: row.get("lineage")?,
                request_key: row.get("request_key")?,
                keeps_history: row.get("keeps_history")?,
                machine_id: row.get("machine_id")?,
                host_id: row.get("host_id")?,
                title: row.get("title")?,
                folder: row.get("folder")?,
                is_paused: row.get("is_paused")?,
                exit_code: row.get("exit_code")?,
                revivals: row.get("revivals")?,
                is_revived: row.get("is_revived")?,
            })
        })?
        .collect()
}

/// One that is there already keeps its place in the order.
pub fn put(db: &Connection, row: &TerminalRow) -> Result<()> {
    db.execute(
        "INSERT INTO terminals VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13, ?14, ?15, ?16, ?17)
         ON CONFLICT (id) DO UPDATE
         SET host_id = ?9, title = ?10, folder = ?11, is_paused = ?12, exit_code = ?13, revivals = ?14,
             is_revived = ?15, is_team = ?3, channel_id = ?4, others_may_type = ?16, includes_scrollback = ?17",
        params![
            row.id,
            row.creator_id,
            row.is_team,
            row.channel_id,
            row.lineage,
            row.request_key,
            row.keeps_history,
            row.machine_id,
            row.host_id,
            row.title,
            row.folder,
            row.is_paused,
            row.exit_code,
            row.revivals,
            row.is_revived,
            row.sharing.map(|sharing| sharing.may_type),
            row.sharing.map(|sharing| sharing.includes_scrollback),
        ],
    )
    .map(drop)
}

pub fn remove(db: &Connection, id: &TerminalId) -> Result<()> {
    db.execute("DELETE FROM terminals WHERE id = ?", [id])
        .map(drop)
}

pub fn shells_since(db: &Connection) -> Result<Option<BootId>> {
    db.query_row(
        "SELECT value FROM server_facts WHERE name = 'shells_since'",
        [],
        |row| row.get(0),
    )
    .optional()
}

pub fn set_shells_since(db: &Connection, boot_id: &BootId) -> Result<()> {
    db.execute(
        "REPLACE INTO server_facts VALUES ('shells_since', ?)",
        [boot_id],
    )
    .map(drop)
}
