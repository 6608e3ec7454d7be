//! Tokens with which an agent acts as a person.

use protocol::agent::TokenInfo;
use protocol::{TokenId, UserId};
use rusqlite::{Connection, Result, params};

use super::Timestamp;

#[derive(Clone, Debug)]
pub struct TokenRow {
    pub info: TokenInfo,
    pub digest: String,
    pub user_id: UserId,
}

/// One person's, or with `None` everyone's.
pub fn of(db: &Connection, whom: Option<&UserId>) -> Result<Vec<TokenRow>> {
    db.prepare(
        "SELECT id, name, channel_id, expires_at, token_digest, user_id FROM agent_tokens
         WHERE ?1 IS NULL OR user_id = ?1 ORDER BY rowid",
    )?
    .query_map([whom], |row| {
        let info = TokenInfo {
            id: row.get(0)?,
            name: row.get(1)?,
            channel_id: row.get(2)?,
            expires_at: row.get(3)?,
        };
        Ok(TokenRow {
            info,
            digest: row.get(4)?,
            user_id: row.get(5)?,
        })
    })?
    .collect()
}

pub fn add(db: &Connection, token: &TokenRow, now: Timestamp) -> Result<()> {
    db.execute("DELETE FROM agent_tokens WHERE expires_at <= ?", [now])?;
    let TokenInfo {
        id,
        name,
        channel_id,
        expires_at,
    } = &token.info;
    db.execute(
        "INSERT INTO agent_tokens VALUES (?, ?, ?, ?, ?, ?)",
        params![
            id,
            token.digest,
            token.user_id,
            channel_id,
            name,
            expires_at
        ],
    )
    .map(drop)
}

/// Returns whether this person had such a token.
pub fn remove(db: &Connection, id: &TokenId, user_id: &UserId) -> Result<bool> {
    Ok(db.execute(
        "DELETE FROM agent_tokens WHERE id = ? AND user_id = ?",
        params![id, user_id],
    )? > 0)
}
