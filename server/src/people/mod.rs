//! The people of the workspace, and how they come to be signed in.

mod administration;
mod devices;
mod directory;
mod sign_in;

use std::sync::Arc;
use std::time::Duration;

use app::api::Caller;
use protocol::ApiError;
use rusqlite::Connection;
use tokio::sync::watch;

use crate::store::{self, Failure, Store};
pub use administration::{Administration, invite};
pub use directory::Directory;

/// Access is checked at each change to the directory, and this often for what expires.
const RECHECK: Duration = Duration::from_secs(5);

pub struct People {
    pub store: Store,
    directory: watch::Sender<Arc<Directory>>,
}

impl People {
    pub fn new(db: Connection) -> rusqlite::Result<Self> {
        let directory = watch::Sender::new(Arc::new(Directory::load(&db)?));
        Ok(Self { store: Store::new(db), directory })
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
