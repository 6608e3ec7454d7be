//! One-use sign-in links.

use protocol::{LinkId, UserId};
use rusqlite::{Connection, OptionalExtension, Result, params};

use super::Timestamp;
use crate::secret;

pub const PATH: &str = "/sign-in";
/// Long enough to outlast a coffee during the first build.
pub const LIFETIME: Timestamp = 60 * 60;
pub const INVITATION_LIFETIME: Timestamp = 7 * 24 * 60 * 60;
/// A link for another device is on screen while it is used.
pub const DEVICE_LIFETIME: Timestamp = 10 * 60;

/// A link that has not been spent.
#[derive(PartialEq)]
pub struct LinkRow {
    pub id: LinkId,
    pub user_id: UserId,
    pub expires_at: Timestamp,
}

/// Names a link that `issue` returned, without giving it away.
pub fn id_of(url: &str) -> LinkId {
    id_from_digest(&secret::digest(url.rsplit('=').next().unwrap_or_default()))
}

fn id_from_digest(digest: &str) -> LinkId {
    digest.chars().take(16).collect::<String>().into()
}

/// One person's, or with `None` everyone's.
pub fn of(db: &Connection, whom: Option<&UserId>) -> Result<Vec<LinkRow>> {
    db.prepare(
        "SELECT token_digest, user_id, expires_at FROM sign_in_links
         WHERE ?1 IS NULL OR user_id = ?1 ORDER BY rowid",
    )?
    .query_map([whom], |row| {
        let id = id_from_digest(&row.get::<_, String>(0)?);
        Ok(LinkRow {
            id,
            user_id: row.get(1)?,
            expires_at: row.get(2)?,
        })
    })?
    .collect()
}

/// Records where links point, or that they are not in use, for the command line to read.
pub fn set_origin(db: &Connection, origin: Option<&str>) -> Result<()> {
    match origin {
        Some(origin) => db.execute(
            "REPLACE INTO server_facts VALUES ('link_origin', ?)",
            [origin],
        ),
        None => db.execute("DELETE FROM server_facts WHERE name = 'link_origin'", []),
    }
    .map(drop)
}

pub fn origin(db: &Connection) -> Result<Option<String>> {
    db.query_row(
        "SELECT value FROM server_facts WHERE name = 'link_origin'",
        [],
        |row| row.get(0),
    )
    .optional()
}

/// Returns the link's URL.
pub fn issue(
    db: &Connection,
    origin: &str,
    user_id: &UserId,
    lifetime: Timestamp,
    now: Timestamp,
) -> Result<String> {
    db.execute("DELETE FROM sign_in_links WHERE expires_at <= ?", [now])?;
    let token = secret::random();
    let row = params![secret::digest(&token), user_id, now + lifetime];
    db.execute("INSERT INTO sign_in_links VALUES (?, ?, ?)", row)?;
    Ok(format!("{origin}{PATH}?token={token}"))
}

/// The id and name of the person whom a link would sign in, if it still would.
pub fn holder(db: &Connection, token: &str, now: Timestamp) -> Result<Option<(UserId, String)>> {
    db.query_row(
        "SELECT id, name FROM sign_in_links JOIN users ON id = user_id
         WHERE token_digest = ? AND expires_at > ? AND NOT is_disabled",
        params![secret::digest(token), now],
        |row| Ok((row.get(0)?, row.get(1)?)),
    )
    .optional()
}

pub fn void(db: &Connection, user_id: &UserId) -> Result<()> {
    db.execute("DELETE FROM sign_in_links WHERE user_id = ?", [user_id])
        .map(drop)
}

/// Spends a link, and returns its holder's id.
pub fn redeem(db: &Connection, token: &str, now: Timestamp) -> Result<Option<UserId>> {
    let holder = holder(db, token, now)?;
    db.execute(
        "DELETE FROM sign_in_links WHERE token_digest = ?",
        [secret::digest(token)],
    )?;
    Ok(holder.map(|(id, _)| id))
}

#[cfg(test)]
mod tests {
    use protocol::Role;

    use super::*;
    use crate::store::{in_memory, users};

    #[test]
    fn a_link_works_once_and_only_until_it_expires() {
        let db = in_memory();
        let user = users::add(&db, "ada", Role::Admin, 0).unwrap();
        let first = issue(&db, "", &user, 60, 0).unwrap();
        let second = issue(&db, "", &user, 60, 0).unwrap();
        let redeem = |url: &str, now| redeem(&db, url.split_once('=').unwrap().1, now).unwrap();

        assert_eq!(redeem(&first, 59), Some(user));
        assert_eq!(redeem(&first, 59), None);
        assert_eq!(redeem(&second, 60), None);
    }
}
