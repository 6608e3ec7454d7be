//! The accounts that were made for tenants. Only root writes this record, so the server cannot
//! name any other. It lies beside their homes, so a container that keeps `/home` keeps both.

use std::fs::{self, File, Permissions};
use std::io::{ErrorKind, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use nix::unistd::{Group, User};
use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

use super::{Account, Tenant};

pub const HOMES: &str = "/home";
const FOLDER: &str = "/home/.neural-terminal";
const MOST_ACCOUNTS: usize = 5000;
/// With a prefix and a number, a name stays within the 32 bytes that `useradd` takes.
const SLUG_CHARS: usize = 20;
/// The way in is the server, which can disable a person. A key of their own must not be another.
const NO_LOGIN: &str = "--shell=/usr/sbin/nologin";

#[derive(Serialize, Deserialize)]
struct Made {
    tenant: Tenant,
    name: String,
    uid: u32,
    gid: u32,
}

pub struct Register {
    path: PathBuf,
    made: Vec<Made>,
}

/// Each tenant that has an account so far, and that account's name.
pub fn made_accounts(server_account: &str) -> Result<Vec<(Tenant, String)>> {
    Ok(Register::read(server_account)?
        .made
        .into_iter()
        .map(|made| (made.tenant, made.name))
        .collect())
}

impl Register {
    pub fn read(server_account: &str) -> Result<Self> {
        let path = Path::new(FOLDER).join(format!("{server_account}.json"));
        let made = match fs::read(&path) {
            Ok(json) => serde_json::from_slice(&json).map_err(Into::into),
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(Vec::new()),
            Err(error) => Err(anyhow::Error::from(error)),
        };
        Ok(Self {
            made: made.with_context(|| format!("cannot read {}", path.display()))?,
            path,
        })
    }

    /// Makes again those that the machine has forgotten, as a new container has, before another
    /// account can take their numbers. One that fails is refused when it is next wanted.
    pub fn restore(&self) {
        for Made { name, uid, gid, .. } in &self.made {
            if matches!(User::from_name(name), Ok(None)) {
                let restored = administer("groupadd", &["--force", &format!("--gid={gid}"), name])
                    .and_then(|()| {
                        add_user(name, &[&format!("--uid={uid}"), &format!("--gid={name}")])
                    });
                restored.unwrap_or_else(|error| eprintln!("neural-terminal: {error:#}"));
            }
        }
    }

    /// A new one is named after `hint`.
    pub fn account_of(&mut self, tenant: &Tenant, hint: &str) -> Result<Account> {
        if let Some(made) = self.made.iter().find(|made| made.tenant == *tenant) {
            let account = Account::named(&made.name)?;
            ensure!(
                account.uid() == made.uid,
                "the account {} is not the one that was made",
                made.name
            );
            return Ok(account);
        }
        ensure!(
            self.made.len() < MOST_ACCOUNTS,
            "{MOST_ACCOUNTS} accounts have been made already"
        );
        let is_free = |name: &String| {
            matches!(
                (User::from_name(name), Group::from_name(name)),
                (Ok(None), Ok(None))
            ) && Path::new(HOMES).join(name).symlink_metadata().is_err()
                && self.made.iter().all(|made| made.name != *name)
        };
        let name = candidates(tenant, hint)
            .find(is_free)
            .context("no name is free for an account")?;
        add_user(&name, &["--user-group"])?;
        let account = Account::named(&name)?;
        self.made.push(Made {
            tenant: tenant.clone(),
            name,
            uid: account.uid(),
            gid: account.gid(),
        });
        self.write()
            .inspect_err(|_| _ = self.made.pop())
            .with_context(|| format!("cannot write {}", self.path.display()))?;
        Ok(account)
    }

    fn write(&self) -> Result<()> {
        host::private::create_folder(Path::new(FOLDER))?;
        let fresh = self.path.with_added_extension("new");
        let mut file = File::create(&fresh)?;
        file.write_all(&serde_json::to_vec_pretty(&self.made)?)?;
        file.sync_all()?;
        Ok(fs::rename(fresh, &self.path)?)
    }
}

fn candidates(tenant: &Tenant, hint: &str) -> impl Iterator<Item = String> {
    let letters: String = hint
        .split('@')
        .next()
        .unwrap_or_default()
        .nfkd()
        .filter(char::is_ascii)
        .collect();
    let words: Vec<_> = letters
        .split(|letter: char| !letter.is_ascii_alphanumeric())
        .filter(|word| !word.is_empty())
        .collect();
    let slug: String = words
        .join("-")
        .to_lowercase()
        .chars()
        .take(SLUG_CHARS)
        .collect();
    let slug = Some(slug.trim_end_matches('-')).filter(|slug| !slug.is_empty());
    let stem = match tenant {
        Tenant::Person(_) => format!("nt-{}", slug.unwrap_or("person")),
        Tenant::Channel(_) => format!("nt-ch-{}", slug.unwrap_or("channel")),
        Tenant::Server | Tenant::Workspace => "nt-workspace".into(),
    };
    (1..=MOST_ACCOUNTS).map(move |number| {
        if number == 1 {
            stem.clone()
        } else {
            format!("{stem}-{number}")
        }
    })
}

fn add_user(name: &str, options: &[&str]) -> Result<()> {
    let home = Path::new(HOMES).join(name);
    let creation = if home.exists() {
        "--no-create-home"
    } else {
        "--create-home"
    };
    let home_dir = format!("--home-dir={}", home.display());
    administer(
        "useradd",
        &[
            options,
            &[creation, &home_dir, NO_LOGIN, "--key=HOME_MODE=0700", name],
        ]
        .concat(),
    )?;
    // An older `useradd` does not know that key.
    Ok(fs::set_permissions(home, Permissions::from_mode(0o700))?)
}

/// The server's account, made if it is missing.
pub fn server_account(name: &str) -> Result<Account> {
    if Account::find(name)?.is_none() {
        administer(
            "useradd",
            &[
                "--system",
                "--user-group",
                "--no-create-home",
                "--home-dir=/nonexistent",
                NO_LOGIN,
                name,
            ],
        )?;
    }
    Account::named(name)
}

/// The id of the group that shares the workspace, made if it is missing.
pub fn team_group(name: &str) -> Result<u32> {
    if Group::from_name(name)?.is_none() {
        administer("groupadd", &["--system", name])?;
    }
    Ok(Group::from_name(name)?
        .with_context(|| format!("there is no group called {name}"))?
        .gid
        .as_raw())
}

pub fn tool(name: &str) -> Result<PathBuf> {
    let found = which::which_in(name, Some("/usr/sbin:/sbin:/usr/bin:/bin"), "/");
    found
        .ok()
        .with_context(|| format!("{name} is not installed; it is in the package passwd, or shadow"))
}

fn administer(name: &str, arguments: &[&str]) -> Result<()> {
    let output = Command::new(tool(name)?)
        .args(arguments)
        .env_clear()
        .stdin(Stdio::null())
        .output();
    let output = output.with_context(|| format!("cannot run {name}"))?;
    ensure!(
        output.status.success(),
        "cannot make an account: {}",
        String::from_utf8_lossy(&output.stderr).trim()
    );
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_name_gives_a_plain_account_name() {
        let person = Tenant::Person("id".into());
        for (hint, name) in [
            ("Ada Lovelace", "nt-ada-lovelace"),
            ("  Zoë O'Neil ", "nt-zoe-o-neil"),
            ("ada@example.com", "nt-ada"),
            ("--uid=0 ../root:\n", "nt-uid-0-root"),
            ("山田", "nt-person"),
            ("abcdefghijklmnopqrs tuvwxyz", "nt-abcdefghijklmnopqrs"),
        ] {
            assert_eq!(candidates(&person, hint).next().unwrap(), name);
        }
        let longest = candidates(&Tenant::Channel("id".into()), &"x".repeat(99))
            .last()
            .unwrap();
        assert!(longest.len() <= 32 && longest.ends_with("x-5000"));
    }
}
