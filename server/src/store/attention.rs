//! What each person has seen, and what has been pushed to them.

use protocol::{Attention, Subject, UserId};
use rusqlite::{Connection, Result, params};

pub struct AttentionRow {
    pub number: u64,
    pub pending: Option<Attention>,
    pub pushed: Vec<String>,
}

pub fn all(db: &Connection) -> Result<Vec<(UserId, Subject, AttentionRow)>> {
    let mut rows = db.prepare(
        "SELECT user_id, subject, number, pending, pushed FROM attention ORDER BY rowid",
    )?;
    let rows = rows.query_map([], |row| {
        let user_id = row.get(0)?;
        let subject = Subject::at(&row.get::<_, String>(1)?);
        let pending: Option<String> = row.get(3)?;
        let stored = AttentionRow {
            number: row.get::<_, i64>(2)?.cast_unsigned(),
            pending: pending.and_then(|json| serde_json::from_str(&json).ok()),
            pushed: row
                .get::<_, String>(4)?
                .split_whitespace()
                .map(Into::into)
                .collect(),
        };
        Ok(subject.map(|subject| (user_id, subject, stored)))
    })?;
    rows.filter_map(Result::transpose).collect()
}

/// With no row, removes it.
pub fn put(
    db: &Connection,
    user_id: &UserId,
    subject: &Subject,
    row: Option<AttentionRow>,
) -> Result<()> {
    let Some(AttentionRow {
        number,
        pending,
        pushed,
    }) = row
    else {
        return db
            .execute(
                "DELETE FROM attention WHERE user_id = ? AND subject = ?",
                params![user_id, subject.path()],
            )
            .map(drop);
    };
    let pending = pending.map(|attention| serde_json::json!(attention).to_string());
    let row = params![
        user_id,
        subject.path(),
        number.cast_signed(),
        pending,
        pushed.join(" ")
    ];
    db.execute("REPLACE INTO attention VALUES (?, ?, ?, ?, ?)", row)
        .map(drop)
}
