//! Keeping a personal terminal's name and pause for the shell that stands in for it after a restart.

use std::sync::Arc;

use protocol::{ApiError, Scope, TerminalId, UserId};
use rusqlite::Connection;

use super::entry::Entry;
use crate::secret;
use crate::store::Store;
use crate::store::tabs::{self, TabRow};

/// The lineage that begins with this terminal.
pub fn lineage_from(first: &TerminalId) -> String {
    secret::digest(first.as_str())
}

impl Entry {
    pub(super) fn is_stand_in(&self) -> bool {
        self.lineage != lineage_from(&self.id)
    }
}

/// The store logs a failure, and a full disk must not keep anyone from pausing or closing.
pub struct Tabs(pub Store);

impl Tabs {
    /// Stores the terminal as it is when the store gets to it, so saves may come in any order.
    pub fn save(&self, entry: &Arc<Entry>) -> impl Future<Output = ()> + use<> {
        let store = self.0.clone();
        let entry = entry.clone();
        let is_personal = entry.ownership.scope == Scope::Personal;
        let save = move |db: &mut Connection| {
            let tab = TabRow {
                lineage: entry.lineage.clone(),
                title: entry.title(),
                is_paused: entry.summary().is_paused,
            };
            let transaction = db.transaction()?;
            tabs::put(&transaction, &entry.ownership.creator_id, &entry.id, &tab)?;
            Ok(transaction.commit()?)
        };
        async move {
            if is_personal {
                let _ = store.write(save).await;
            }
        }
    }

    pub async fn forget(&self, entry: &Entry) {
        let owner_id = entry.ownership.creator_id.clone();
        let lineage = entry.lineage.clone();
        let _ = self
            .0
            .write(move |db| Ok(tabs::remove(db, &owner_id, &lineage)?))
            .await;
    }

    pub async fn find(
        &self,
        owner_id: &UserId,
        id: TerminalId,
    ) -> Result<Option<TabRow>, ApiError> {
        let owner_id = owner_id.clone();
        self.0
            .read(move |db| Ok(tabs::find(db, &owner_id, &id)?))
            .await
    }
}
