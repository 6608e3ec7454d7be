//! Keeping a personal terminal's name and pause for the shell that stands in for it after a restart.

use std::sync::Arc;

use app::api::Caller;
use protocol::{ApiError, Scope};
use rusqlite::Connection;

use super::{Entry, Terminals};
use crate::secret;
use crate::store::tabs::{self, TabRow};

impl Entry {
    fn lineage(&self) -> String {
        self.replaces.clone().unwrap_or_else(|| secret::digest(&self.id))
    }
}

impl Terminals {
    /// Stores the terminal as it is when the store gets to it, so saves may come in any order. The
    /// store logs a failure, and a full disk must not keep anyone from pausing.
    pub(super) fn save_tab(&self, entry: &Arc<Entry>) -> impl Future<Output = ()> + use<> {
        let (store, entry) = (self.people.store.clone(), entry.clone());
        let is_personal = entry.ownership.scope == Scope::Personal;
        let save = move |db: &mut Connection| {
            let title = entry.title.lock().clone();
            let tab =
                TabRow { lineage: entry.lineage(), title, is_paused: entry.terminal.is_paused() };
            let transaction = db.transaction()?;
            tabs::put(&transaction, &entry.ownership.creator_id, &entry.id, &tab)?;
            Ok(transaction.commit()?)
        };
        async move {
            if is_personal {
                let _ = store.call(save).await;
            }
        }
    }

    pub(super) async fn forget_tab(&self, entry: &Entry) {
        let (owner_id, lineage) = (entry.ownership.creator_id.clone(), entry.lineage());
        let _ = self.people.store.call(move |db| Ok(tabs::remove(db, &owner_id, &lineage)?)).await;
    }

    pub(super) async fn saved_tab(
        &self,
        caller: &Caller,
        terminal_id: &str,
    ) -> Result<Option<TabRow>, ApiError> {
        let (owner_id, id) = (caller.user_id.clone(), terminal_id.to_owned());
        self.people.store.call(move |db| Ok(tabs::find(db, &owner_id, &id)?)).await
    }
}
