//! One person, with all that lets them in.

use indexmap::IndexMap;
use protocol::{Appearance, GitIdentity, User, UserId};
use rusqlite::Connection;

use crate::names::Likeness;
use crate::store::devices::{self, DeviceRow};
use crate::store::links::{self, LinkRow};
use crate::store::tokens::{self, TokenRow};
use crate::store::{now, users};

pub struct Person {
    pub user: User,
    pub is_proxy_admin: bool,
    pub appearance: Appearance,
    pub git: GitIdentity,
    pub likeness: Likeness,
    pub devices: Vec<DeviceRow>,
    pub tokens: Vec<TokenRow>,
    pub links: Vec<LinkRow>,
    /// How often they have been disabled since the server started. What was granted in memory
    /// under an earlier count is void.
    pub disablings: u32,
}

impl Person {
    /// What tells their shells and agents whose they are.
    pub fn variables(&self) -> Vec<(String, String)> {
        let GitIdentity { name, email } = &self.git;
        let all = [
            ("NEURAL_TERMINAL_USER", Some(&self.user.name)),
            ("GIT_AUTHOR_NAME", name.as_ref()),
            ("GIT_COMMITTER_NAME", name.as_ref()),
            ("GIT_AUTHOR_EMAIL", email.as_ref()),
            ("GIT_COMMITTER_EMAIL", email.as_ref()),
        ];
        all.into_iter()
            .filter_map(|(variable, value)| Some((variable.into(), value?.clone())))
            .collect()
    }
    /// One person, or with `None` everyone, oldest first.
    pub(super) fn load(db: &Connection, whom: Option<&UserId>) -> rusqlite::Result<Vec<Self>> {
        let mut people = IndexMap::new();
        for row in users::of(db, whom)? {
            let person = Self {
                likeness: Likeness::of(&row.user.name),
                user: row.user,
                is_proxy_admin: row.is_proxy_admin,
                appearance: row.appearance,
                git: row.git,
                devices: Vec::new(),
                tokens: Vec::new(),
                links: Vec::new(),
                disablings: 0,
            };
            people.insert(person.user.id.clone(), person);
        }
        for device in devices::of(db, whom)? {
            people
                .entry(device.user_id.clone())
                .and_modify(|person| person.devices.push(device));
        }
        for token in tokens::of(db, whom)? {
            people
                .entry(token.user_id.clone())
                .and_modify(|person| person.tokens.push(token));
        }
        for link in links::of(db, whom)? {
            people
                .entry(link.user_id.clone())
                .and_modify(|person| person.links.push(link));
        }
        Ok(people.into_values().collect())
    }

    pub fn live_tokens(&self) -> impl Iterator<Item = &TokenRow> {
        self.tokens
            .iter()
            .filter(|token| now() < token.info.expires_at)
    }

    /// Of their cookies and tokens.
    pub(super) fn digests(&self) -> impl Iterator<Item = &String> {
        let cookies = self.devices.iter().map(|device| &device.cookie_digest);
        cookies.chain(self.tokens.iter().map(|token| &token.digest))
    }
}
