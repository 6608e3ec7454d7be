//! Keeps the directory in step with the store, and tells those whom a change concerns.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use api::Caller;
use parking_lot::{Mutex, RwLock, RwLockReadGuard};
use protocol::{ApiError, UserId};
use rusqlite::Connection;
use tokio::sync::watch;

use super::{Directory, Person};
use crate::news::{News, Topic};
use crate::store::channels::{self, ChannelRow};
use crate::store::{Failure, Store, now, touched};

/// Access is checked at each change to it, and this often for what expires.
const RECHECK: Duration = Duration::from_secs(5);
/// How soon what the command line wrote shows on pages.
const OUTSIDE_CHANGES: Duration = Duration::from_secs(1);

/// The live directory, and the only way to write what it mirrors.
#[derive(Clone)]
pub struct Roster(Arc<Inner>);

struct Inner {
    store: Store,
    news: News,
    directory: RwLock<Directory>,
    /// One for each person whose standing is being followed.
    standings: Mutex<HashMap<UserId, watch::Sender<()>>>,
    /// SQLite's count of other processes' writes, as of the last full load.
    data_version: Mutex<Option<i64>>,
}

/// Records as the store has them.
#[derive(Default)]
struct Loaded {
    people: Vec<Person>,
    channels: Vec<ChannelRow>,
}

impl Roster {
    pub async fn load(store: Store, news: News) -> Result<Self, ApiError> {
        let roster = Self(Arc::new(Inner {
            store,
            news,
            directory: RwLock::default(),
            standings: Mutex::default(),
            data_version: Mutex::default(),
        }));
        roster.0.store.read(|db| Ok(touched::track(db)?)).await?;
        roster.take_in_outside_changes().await?;
        Ok(roster)
    }

    /// It never waits for long, even in a thread that holds it already: the one writer takes no
    /// further lock, and does no I/O, while it writes.
    pub fn directory(&self) -> RwLockReadGuard<'_, Directory> {
        self.0.directory.read_recursive()
    }

    /// Runs `change` in a transaction. Its directory is the database as that transaction found it,
    /// so a rule that is checked there holds under any race.
    pub async fn change<T: Send + 'static>(
        &self,
        change: impl FnOnce(&Connection, &Directory) -> Result<T, Failure> + Send + 'static,
    ) -> Result<T, ApiError> {
        let roster = self.clone();
        let write = move |db: &mut Connection| {
            let transaction = db.transaction()?;
            roster.catch_up(&transaction)?;
            let value = change(&transaction, &roster.directory())?;
            let loaded = Loaded::touched(&transaction)?;
            transaction.commit()?;
            roster.publish(loaded);
            Ok(value)
        };
        self.0.store.write(write).await
    }

    /// Signalled when this person's record, sign-ins, tokens or channels change.
    pub fn standing(&self, user_id: &UserId) -> watch::Receiver<()> {
        self.0
            .standings
            .lock()
            .entry(user_id.clone())
            .or_default()
            .subscribe()
    }

    /// Returns once the caller is signed out or disabled, or `is_allowed` stops holding.
    pub async fn access_lost(&self, caller: &Caller, is_allowed: impl Fn(&Directory) -> bool) {
        let mut standing = self.standing(&caller.user_id);
        let has_access = || {
            let directory = self.directory();
            directory.signed_in(caller, now()).is_some() && is_allowed(&directory)
        };
        while has_access() {
            let _ = tokio::time::timeout(RECHECK, standing.changed()).await;
        }
    }

    /// Publishes what other processes write, for as long as the server runs. SQLite cannot signal it.
    pub async fn follow_outside_changes(self) {
        loop {
            tokio::time::sleep(OUTSIDE_CHANGES).await;
            if self.is_followed() {
                // The store logs a failure.
                let _ = self.take_in_outside_changes().await;
            }
        }
    }

    fn is_followed(&self) -> bool {
        let mut standings = self.0.standings.lock();
        standings.retain(|_, standing| standing.receiver_count() > 0);
        !standings.is_empty()
    }

    async fn take_in_outside_changes(&self) -> Result<(), ApiError> {
        let roster = self.clone();
        self.0.store.read(move |db| Ok(roster.catch_up(db)?)).await
    }

    fn catch_up(&self, db: &Connection) -> rusqlite::Result<()> {
        let version = Some(db.pragma_query_value(None, "data_version", |row| row.get(0))?);
        if *self.0.data_version.lock() != version {
            self.publish(Loaded {
                people: Person::load(db, None)?,
                channels: channels::of(db, None)?,
            });
            *self.0.data_version.lock() = version;
        }
        Ok(())
    }

    fn publish(&self, loaded: Loaded) {
        let mut directory = self.0.directory.write();
        let people = loaded.people.into_iter();
        let people: Vec<_> = people
            .map(|new| (new.user.id.clone(), directory.put_person(new)))
            .collect();
        let channels = loaded.channels.into_iter();
        let channels: Vec<_> = channels
            .map(|new| {
                (
                    new.id.clone(),
                    directory.channels.insert(new.id.clone(), new),
                )
            })
            .collect();
        drop(directory);
        let directory = self.directory();
        for (id, old) in people {
            self.announce_person(&directory, old.as_ref(), &directory.people[&id]);
        }
        for (id, old) in channels {
            self.announce_channel(old.as_ref(), &directory.channels[&id]);
        }
    }

    fn announce_person(&self, directory: &Directory, old: Option<&Person>, new: &Person) {
        let news = &self.0.news;
        let id = &new.user.id;
        if old.is_none_or(|old| old.user != new.user) {
            news.tell_each(|_| true, Topic::User(id.clone()));
        }
        if old.is_none_or(|old| old.links != new.links) {
            news.tell_each(
                |other| other == id || directory.is_admin(other),
                Topic::Links,
            );
        }
        let Some(old) = old else { return };
        if old.devices != new.devices {
            news.tell(id, Topic::Devices);
        }
        if old.appearance != new.appearance {
            news.tell(id, Topic::Appearance);
        }
        if old.user.role != new.user.role {
            news.tell(id, Topic::Rights);
        }
        if old.user.disabled != new.user.disabled {
            for channel in directory
                .channels()
                .filter(|channel| channel.member_ids.contains(id))
            {
                news.tell_each(
                    |other| channel.admits(other),
                    Topic::Channel(channel.id.clone()),
                );
            }
        }
        self.signal_standing(id);
    }

    fn announce_channel(&self, old: Option<&ChannelRow>, new: &ChannelRow) {
        if old == Some(new) {
            return;
        }
        self.0
            .news
            .tell_each(|id| new.admits(id), Topic::Channel(new.id.clone()));
        for id in old
            .into_iter()
            .flat_map(|old| old.member_ids.symmetric_difference(&new.member_ids))
        {
            self.0.news.tell(id, Topic::Rights);
            self.signal_standing(id);
        }
    }

    fn signal_standing(&self, user_id: &UserId) {
        if let Some(standing) = self.0.standings.lock().get(user_id) {
            standing.send_replace(());
        }
    }
}

impl Loaded {
    /// Only what this transaction wrote to.
    fn touched(db: &Connection) -> rusqlite::Result<Self> {
        let touched = touched::take(db)?;
        let mut loaded = Self::default();
        for id in &touched.user_ids {
            loaded.people.extend(Person::load(db, Some(id))?);
        }
        for id in &touched.channel_ids {
            loaded.channels.extend(channels::of(db, Some(id))?);
        }
        Ok(loaded)
    }
}
