//! A copy in memory of people, their sign-ins and channels, so that access checks never wait.

mod devices;
mod person;
mod roster;

use std::collections::HashMap;

use api::Caller;
use indexmap::IndexMap;
use protocol::{ApiError, ChannelId, ErrorCode, Role, User, UserId};
use rusqlite::Connection;

use crate::names::Likeness;
use crate::store::Timestamp;
use crate::store::channels::ChannelRow;
use crate::store::devices::DeviceRow;
use crate::store::tokens::TokenRow;
use crate::{secret, text};
pub use person::Person;
pub use roster::Roster;

const AGENT_NAME: &str = "Alshival";

/// No lookup in it depends on the head count.
#[derive(Default)]
pub struct Directory {
    /// Oldest first. Nobody is ever removed, and nor is a channel.
    people: IndexMap<UserId, Person>,
    channels: IndexMap<ChannelId, ChannelRow>,
    /// Whose each cookie and token is, by its digest.
    holders: HashMap<String, UserId>,
}

impl Directory {
    /// Its people alone, for the command line.
    pub fn of_people(db: &Connection) -> rusqlite::Result<Self> {
        let mut directory = Self::default();
        for person in Person::load(db, None)? {
            directory.put_person(person);
        }
        Ok(directory)
    }

    /// Returns what it replaces.
    fn put_person(&mut self, mut person: Person) -> Option<Person> {
        let id = person.user.id.clone();
        if let Some(old) = self.people.get(&id) {
            person.disablings =
                old.disablings + u32::from(person.user.disabled && !old.user.disabled);
            for digest in old.digests() {
                self.holders.remove(digest);
            }
        }
        self.holders
            .extend(person.digests().map(|digest| (digest.clone(), id.clone())));
        self.people.insert(id, person)
    }

    /// Oldest first.
    pub fn people(&self) -> impl Iterator<Item = &Person> {
        self.people.values()
    }

    pub fn person(&self, id: &UserId) -> Option<&Person> {
        self.people.get(id)
    }

    /// `None` for someone unknown or disabled.
    pub fn active(&self, id: &UserId) -> Option<&User> {
        self.person(id)
            .map(|person| &person.user)
            .filter(|user| !user.disabled)
    }

    pub fn is_admin(&self, id: &UserId) -> bool {
        self.active(id).is_some_and(|user| user.role == Role::Admin)
    }

    /// The oldest of those who are administrators now, or have been disabled as one.
    pub fn is_first_admin(&self, id: &UserId) -> bool {
        let first = self.people().find(|person| person.user.role == Role::Admin);
        first.is_some_and(|person| person.user.id == *id)
    }

    pub fn name(&self, id: &UserId) -> String {
        self.person(id)
            .map(|person| person.user.name.clone())
            .unwrap_or_default()
    }

    pub fn variables(&self, id: &UserId) -> Vec<(String, String)> {
        self.person(id).map(Person::variables).unwrap_or_default()
    }

    /// Of those who are active, the one who came to the workspace first.
    pub fn longest_standing<'a>(
        &self,
        ids: impl Iterator<Item = &'a UserId>,
    ) -> Option<&'a UserId> {
        ids.filter(|id| self.active(id).is_some())
            .min_by_key(|id| self.people.get_index_of(*id))
    }

    pub fn appearance(&self, id: &UserId) -> protocol::Appearance {
        self.person(id)
            .map(|person| person.appearance.clone())
            .unwrap_or_default()
    }

    /// Oldest first.
    pub fn channels(&self) -> impl ExactSizeIterator<Item = &ChannelRow> {
        self.channels.values()
    }

    pub fn channel(&self, id: &ChannelId) -> Option<&ChannelRow> {
        self.channels.get(id)
    }

    pub fn device_with_cookie(&self, cookie: &str) -> Option<&DeviceRow> {
        let digest = secret::digest(cookie);
        let devices = &self.person(self.holders.get(&digest)?)?.devices;
        devices.iter().find(|device| device.cookie_digest == digest)
    }

    pub fn token_with_digest(&self, digest: &str) -> Option<&TokenRow> {
        let tokens = &self.person(self.holders.get(digest)?)?.tokens;
        tokens.iter().find(|token| token.digest == digest)
    }

    /// The browser that a caller uses.
    pub fn device_of(&self, caller: &Caller) -> Option<&DeviceRow> {
        let devices = &self.person(&caller.user_id)?.devices;
        devices
            .iter()
            .find(|device| Some(&device.id) == caller.device_id.as_ref())
    }

    /// The caller's record, while they are neither disabled nor signed out.
    pub fn signed_in(&self, caller: &Caller, now: Timestamp) -> Option<&User> {
        let is_live = caller.device_id.is_none()
            || self
                .device_of(caller)
                .is_some_and(|device| device.is_live(now));
        self.active(&caller.user_id).filter(|_| is_live)
    }

    /// A name that could not be taken for anyone else's, or for Alshival's.
    pub fn unused_name(&self, name: &str, own_id: Option<&UserId>) -> Result<String, ApiError> {
        let name = text::label("name", name)?;
        let likeness = Likeness::of(&name);
        if likeness.is_blank() {
            return Err(ErrorCode::BadInput.with("The name cannot be empty."));
        }
        if likeness.is_like(&Likeness::of(AGENT_NAME)) {
            return Err(ErrorCode::WrongState
                .with(format!("{AGENT_NAME} is the agent's name. Choose another.")));
        }
        let mut others = self
            .people()
            .filter(|person| Some(&person.user.id) != own_id);
        match others.find(|person| person.likeness.is_like(&likeness)) {
            Some(namesake) => Err(ErrorCode::WrongState
                .with(format!("Someone is already called {}.", namesake.user.name))),
            None => Ok(name),
        }
    }
}
