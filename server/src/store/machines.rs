//! Other machines, and invitations for them to join.

use protocol::{MachineId, UserId};
use rusqlite::{Connection, OptionalExtension, Result, params};

use super::Timestamp;

/// For each person. Past this the oldest is void.
const INVITATIONS_KEPT: u32 = 16;

const REMOVALS_KEPT: u32 = 10_000;

pub struct MachineRow {
    pub id: MachineId,
    pub owner_id: UserId,
    pub name: String,
    pub credential_digest: String,
}

pub struct InvitationRow {
    pub machine_id: MachineId,
    pub owner_id: UserId,
    pub name: String,
    pub expires_at: Timestamp,
}

/// Oldest first.
pub fn all(db: &Connection) -> Result<Vec<MachineRow>> {
    db.prepare("SELECT id, owner_id, name, credential_digest FROM machines ORDER BY rowid")?
        .query_map([], |row| {
            Ok(MachineRow {
                id: row.get(0)?,
                owner_id: row.get(1)?,
                name: row.get(2)?,
                credential_digest: row.get(3)?,
            })
        })?
        .collect()
}

/// Also spends its invitation.
pub fn add(db: &Connection, row: &MachineRow) -> Result<()> {
    db.execute(
        "INSERT INTO machines VALUES (?, ?, ?, ?)",
        params![row.id, row.owner_id, row.name, row.credential_digest],
    )?;
    db.execute(
        "DELETE FROM machine_invitations WHERE machine_id = ?",
        [&row.id],
    )
    .map(drop)
}

pub fn remove(db: &Connection, id: &MachineId) -> Result<()> {
    db.execute(
        "REPLACE INTO removed_machines SELECT credential_digest FROM machines WHERE id = ?",
        [id],
    )?;
    db.execute(
        "DELETE FROM removed_machines WHERE rowid <= (SELECT max(rowid) FROM removed_machines) - ?",
        [REMOVALS_KEPT],
    )?;
    db.execute("DELETE FROM machines WHERE id = ?", [id])
        .map(drop)
}

pub fn was_removed(db: &Connection, credential_digest: &str) -> Result<bool> {
    db.prepare("SELECT 1 FROM removed_machines WHERE credential_digest = ?")?
        .exists([credential_digest])
}

pub fn invite(db: &Connection, token_digest: &str, row: &InvitationRow) -> Result<()> {
    db.execute(
        "INSERT INTO machine_invitations VALUES (?, ?, ?, ?, ?)",
        params![
            token_digest,
            row.machine_id,
            row.owner_id,
            row.name,
            row.expires_at
        ],
    )?;
    db.execute(
        "DELETE FROM machine_invitations WHERE rowid IN (SELECT rowid FROM machine_invitations
         WHERE owner_id = ? ORDER BY rowid DESC LIMIT -1 OFFSET ?)",
        params![row.owner_id, INVITATIONS_KEPT],
    )
    .map(drop)
}

/// It may have expired.
pub fn invitation(db: &Connection, token_digest: &str) -> Result<Option<InvitationRow>> {
    db.query_row(
        "SELECT machine_id, owner_id, name, expires_at FROM machine_invitations WHERE token_digest = ?",
        [token_digest],
        |row| {
            Ok(InvitationRow {
                machine_id: row.get(0)?,
                owner_id: row.get(1)?,
                name: row.get(2)?,
                expires_at: row.get(3)?,
            })
        },
    )
    .optional()
}
