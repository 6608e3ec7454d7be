//! The `users` table.

use protocol::{Appearance, GitIdentity, Role, User, UserId};
use rusqlite::{Connection, Result, params};

use super::Timestamp;

#[derive(Clone, Debug)]
pub struct UserRow {
    pub user: User,
    pub is_proxy_admin: bool,
    pub appearance: Appearance,
    pub git: GitIdentity,
}

/// One person, or with `None` everyone, oldest first.
pub fn of(db: &Connection, whom: Option<&UserId>) -> Result<Vec<UserRow>> {
    db.prepare(
        "SELECT id, name, is_admin OR is_proxy_admin, is_disabled, is_proxy_admin, is_invited, appearance, git_name, git_email
         FROM users WHERE ?1 IS NULL OR id = ?1 ORDER BY rowid",
    )?
    .query_map([whom], |row| {
        let role = if row.get(2)? {
            Role::Admin
        } else {
            Role::Member
        };
        let user = User {
            id: row.get(0)?,
            name: row.get(1)?,
            role,
            disabled: row.get(3)?,
            invited: row.get(5)?,
        };
        let appearance: Option<String> = row.get(6)?;
        Ok(UserRow {
            appearance: appearance.and_then(|json| serde_json::from_str(&json).ok()).unwrap_or_default(),
            user,
            is_proxy_admin: row.get(4)?,
git: GitIdentity { name: row.get(7)?, email: row.get(8)? },
        })
    })?
    .collect()
}

pub fn set_appearance(db: &Connection, id: &UserId, appearance: &Appearance) -> Result<()> {
    let json = serde_json::to_string(appearance).ok();
    db.execute(
        "UPDATE users SET appearance = ? WHERE id = ?",
        params![json, id],
    )
    .map(drop)
}

pub fn set_git_identity(db: &Connection, id: &UserId, git: &GitIdentity) -> Result<()> {
    db.execute(
        "UPDATE users SET git_name = ?, git_email = ? WHERE id = ?",
        params![git.name, git.email, id],
    )
    .map(drop)
}

/// One who has signed in, and is not disabled.
pub fn has_admin(db: &Connection) -> Result<bool> {
    db.prepare(
        "SELECT 1 FROM users
         WHERE (is_admin OR is_proxy_admin) AND NOT is_disabled AND NOT is_invited",
    )?
    .exists([])
}

/// Returns the new person's id.
pub fn add(db: &Connection, name: &str, role: Role, now: Timestamp) -> Result<UserId> {
    let id = crate::secret::random().into();
    db.execute(
        "INSERT INTO users (id, name, is_admin, is_invited, created_at) VALUES (?, ?, ?, 1, ?)",
        params![id, name, role == Role::Admin, now],
    )?;
    Ok(id)
}

/// Adds someone whom the proxy vouches for, or updates what it says of their role.
pub fn record_from_proxy(
    db: &Connection,
    id: &UserId,
    name: &str,
    is_admin: bool,
    now: Timestamp,
) -> Result<()> {
    db.execute(
        "INSERT INTO users (id, name, is_proxy_admin, created_at) VALUES (?1, ?2, ?3, ?4)
         ON CONFLICT (id) DO UPDATE SET is_proxy_admin = ?3",
        params![id, name, is_admin, now],
    )
    .map(drop)
}

pub fn accept_invitation(db: &Connection, id: &UserId) -> Result<()> {
    db.execute("UPDATE users SET is_invited = 0 WHERE id = ?", [id])
        .map(drop)
}

pub fn rename(db: &Connection, id: &UserId, name: &str) -> Result<()> {
    db.execute("UPDATE users SET name = ? WHERE id = ?", params![name, id])
        .map(drop)
}

pub fn set_role(db: &Connection, id: &UserId, role: Role) -> Result<()> {
    db.execute(
        "UPDATE users SET is_admin = ? WHERE id = ?",
        params![role == Role::Admin, id],
    )
    .map(drop)
}

/// Disabling also voids everything that would let them in, so that enabling does not revive it.
pub fn set_disabled(db: &Connection, id: &UserId, is_disabled: bool) -> Result<()> {
    db.execute(
        "UPDATE users SET is_disabled = ? WHERE id = ?",
        params![is_disabled, id],
    )?;
    if is_disabled {
        shut_out(db, id)?;
    }
    Ok(())
}

/// Voids a person's sign-ins, links and agent tokens.
pub fn shut_out(db: &Connection, id: &UserId) -> Result<()> {
    super::devices::revoke_all(db, id)?;
    db.execute("DELETE FROM agent_tokens WHERE user_id = ?", [id])?;
    super::links::void(db, id)
}
