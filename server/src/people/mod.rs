//! The people of the workspace, and how they come to be signed in.

mod administration;
mod devices;
mod directory;
mod sign_in;

use std::sync::Arc;
use std::time::Duration;

use app::api::Caller;
use protocol::{ApiError, SignInLink};
use rusqlite::Connection;
use tokio::sync::watch;

use crate::requests::{self, Repeats};
use crate::store::{self, Failure, Store};
pub use administration::{Administration, invite};
pub use directory::Directory;
pub use sign_in::Redemption;

/// Access is checked at each change to the directory, and this often for what expires.
const RECHECK: Duration = Duration::from_secs(5);

/// How soon what the command line wrote shows on pages.
const OUTSIDE_CHANGES: Duration = Duration::from_secs(1);
/// How long a browser whose reply was lost can send its sign-in form again.
const SIGN_IN_REPEATS: Duration = Duration::from_secs(10 * 60);

pub struct People {
    pub store: Store,
    directory: watch::Sender<Arc<Directory>>,
    new_links: Repeats<SignInLink>,
    /// The cookies that sign-in forms were given.
    sign_ins: Repeats<String>,
}

impl People {
    pub fn new(db: Connection) -> rusqlite::Result<Self> {
        let directory = watch::Sender::new(Arc::new(Directory::load(&db)?));
        let (new_links, sign_ins) = (Repeats::new(requests::A_DAY), Repeats::new(SIGN_IN_REPEATS));
        Ok(Self { store: Store::new(db), directory, new_links, sign_ins })
    }

    pub fn directory(&self) -> Arc<Directory> {
        self.directory.borrow().clone()
    }

    pub fn changes(&self) -> watch::Receiver<Arc<Directory>> {
        self.directory.subscribe()
    }

    /// Runs `change` in a transaction, and publishes the directory that results.
    pub async fn change<T: Send + 'static>(
        &self,
        change: impl FnOnce(&Connection) -> Result<T, Failure> + Send + 'static,
    ) -> Result<T, ApiError> {
        let published = self.directory.clone();
        let work = move |db: &mut Connection| {
            let transaction = db.transaction()?;
            let value = change(&transaction)?;
            let directory = Directory::load(&transaction)?;
            transaction.commit()?;
            published.send_replace(Arc::new(directory));
            Ok(value)
        };
        self.store.call(work).await
    }

    /// Publishes what other processes write, for as long as the server runs.
    pub async fn follow_outside_changes(self: Arc<Self>) {
        let mut seen = None;
        loop {
            tokio::time::sleep(OUTSIDE_CHANGES).await;
            if self.directory.receiver_count() == 0 {
                continue;
            }
            let published = self.directory.clone();
            let look = move |db: &mut Connection| {
                let version: i64 = db.pragma_query_value(None, "data_version", |row| row.get(0))?;
                if seen != Some(version) {
                    published.send_replace(Arc::new(Directory::load(db)?));
                }
                Ok(version)
            };
            seen = self.store.call(look).await.ok();
        }
    }

    /// Returns once the caller is signed out or disabled, or `is_allowed` stops holding.
    pub async fn access_lost(&self, caller: &Caller, is_allowed: impl Fn(&Directory) -> bool) {
        let mut changes = self.directory.subscribe();
        loop {
            let directory = changes.borrow_and_update().clone();
            if directory.signed_in(caller, store::now()).is_none() || !is_allowed(&directory) {
                return;
            }
            let _ = tokio::time::timeout(RECHECK, changes.changed()).await;
        }
    }
}
