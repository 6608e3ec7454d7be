//! Which people and channels a transaction wrote to. Triggers note it, so no write can forget to.
//! They are temporary: they belong to the server's connection, and are not in the file.

use protocol::{ChannelId, UserId};
use rusqlite::types::FromSql;
use rusqlite::{Connection, Result};

/// Each table that the directory mirrors, the column that says whose a row is, and where to note it.
const MIRRORED: [(&str, &str, &str); 6] = [
    ("users", "id", "touched_users"),
    ("devices", "user_id", "touched_users"),
    ("sign_in_links", "user_id", "touched_users"),
    ("agent_tokens", "user_id", "touched_users"),
    ("channels", "id", "touched_channels"),
    ("channel_members", "channel_id", "touched_channels"),
];

pub struct Touched {
    pub user_ids: Vec<UserId>,
    pub channel_ids: Vec<ChannelId>,
}

pub fn track(db: &Connection) -> Result<()> {
    db.execute_batch(
        "PRAGMA temp_store = MEMORY;
         CREATE TEMP TABLE touched_users (id TEXT);
         CREATE TEMP TABLE touched_channels (id TEXT)",
    )?;
    for (table, column, notes) in MIRRORED {
        for (event, row) in [("INSERT", "new"), ("UPDATE", "new"), ("DELETE", "old")] {
            db.execute_batch(&format!(
                "CREATE TEMP TRIGGER {table}_{event} AFTER {event} ON main.{table}
                 BEGIN INSERT INTO {notes} VALUES ({row}.{column}); END"
            ))?;
        }
    }
    Ok(())
}

/// Since the last time.
pub fn take(db: &Connection) -> Result<Touched> {
    Ok(Touched {
        user_ids: drain(db, "touched_users")?,
        channel_ids: drain(db, "touched_channels")?,
    })
}

fn drain<Id: FromSql>(db: &Connection, notes: &str) -> Result<Vec<Id>> {
    let mut distinct = db.prepare(&format!("SELECT DISTINCT id FROM {notes}"))?;
    let ids = distinct.query_map([], |row| row.get(0))?.collect();
    db.execute_batch(&format!("DELETE FROM {notes}"))?;
    ids
}
