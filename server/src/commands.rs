//! Commands that work on the database while the server runs.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use protocol::{Role, User};
use rusqlite::Connection;

use crate::directory::Directory;
use crate::names::Likeness;
use crate::people;
use crate::store::{self, Failure, links};

/// Prints a sign-in link for the person with this name or id, or for the first administrator.
pub fn link(data_dir: &Path, wanted: Option<&str>) -> Result<()> {
    let (db, origin) = open(data_dir)?;
    let directory = Directory::of_people(&db)?;
    let matches = matching(&directory, wanted.map(str::trim));
    let user = match (&matches[..], wanted) {
        ([user], _) | ([user, ..], None) => user,
        ([], _) => bail!(
            "no active person is called {}",
            wanted.unwrap_or("an administrator")
        ),
        (several, Some(name)) => {
            let ids: Vec<_> = several.iter().map(|user| user.id.as_str()).collect();
            bail!(
                "several people are called {name}; give one of these ids: {}",
                ids.join(", ")
            )
        }
    };
    println!(
        "{}",
        links::issue(&db, &origin, &user.id, links::LIFETIME, store::now())?
    );
    // Scripts read the link from standard output.
    let role = if user.role == Role::Admin {
        "an administrator"
    } else {
        "a member"
    };
    eprintln!(
        "This link signs in as {}, {role}. For someone else, run: neural-terminal link NAME",
        user.name
    );
    Ok(())
}

fn matching<'a>(directory: &'a Directory, wanted: Option<&str>) -> Vec<&'a User> {
    let active = directory.people().filter(|person| !person.user.disabled);
    let Some(wanted) = wanted else {
        return active
            .map(|person| &person.user)
            .filter(|user| user.role == Role::Admin)
            .collect();
    };
    let likeness = Likeness::of(wanted);
    let alike = active
        .filter(|person| person.user.id.as_str() == wanted || person.likeness.is_like(&likeness));
    // An older database can hold names that only look the same.
    let (same, similar): (Vec<_>, Vec<_>) = alike.map(|person| &person.user).partition(|user| {
        user.id.as_str() == wanted || user.name.to_lowercase() == wanted.to_lowercase()
    });
    if same.is_empty() { similar } else { same }
}

/// Adds a person, and prints their link.
pub fn invite(data_dir: &Path, name: &str, is_admin: bool) -> Result<()> {
    let (mut db, _) = open(data_dir)?;
    let transaction = db.transaction()?;
    let role = if is_admin { Role::Admin } else { Role::Member };
    let directory = Directory::of_people(&transaction)?;
    let link = match people::invite(&transaction, &directory, name, role) {
        Ok(invitation) => invitation.link,
        Err(Failure::Refused(refusal)) => bail!(refusal),
        Err(Failure::Database(error)) => bail!(error),
    };
    transaction.commit()?;
    println!("{link}");
    eprintln!(
        "This link signs in as {}. It works once, within 7 days.",
        name.trim()
    );
    Ok(())
}

/// The database, and the origin that links point to.
fn open(data_dir: &Path) -> Result<(Connection, String)> {
    ensure!(
        data_dir.join(store::DATABASE).exists(),
        "{} holds no database: start the server first, or give the --data-dir that it uses",
        data_dir.display()
    );
    let db = store::open(data_dir)?;
    let origin =
        links::origin(&db)?.context("the server runs with --auth proxy, which has no links")?;
    Ok((db, origin))
}
