//! Keeping the store in step with the list, for the next server.

use std::collections::HashMap;
use std::sync::Arc;

use host::Summary;
use parking_lot::Mutex;
use protocol::{ApiError, BootId, HostId, Scope, TerminalId, UserId};
use rusqlite::Connection;

use super::berth::{self, Berth, Place};
use super::entry::{Birth, Entry, Herald};
use crate::access::Ownership;
use crate::machines::Site;
use crate::secret;
use crate::store::Store;
use crate::store::tabs::{self, TabRow};
use crate::store::terminals::{self, TerminalRow};

/// The lineage that begins with this terminal.
pub fn lineage_from(first: &TerminalId) -> String {
    secret::digest(first.as_str())
}

pub fn ownership_in(row: &TerminalRow) -> Ownership {
    Ownership {
        creator_id: row.creator_id.clone(),
        scope: if row.is_team {
            Scope::Team
        } else {
            Scope::Personal
        },
        channel_id: row.channel_id.clone(),
        sharing: row.sharing,
    }
}

impl Entry {
    /// Whether it is what a browser that asks for a stand-in in its lineage is looking for.
    pub(super) fn can_stand_in(&self) -> bool {
        self.birth.is_inherited || self.birth.lineage != lineage_from(&self.id)
    }

    pub(super) fn from_row(row: TerminalRow, site: Site, herald: Herald) -> Self {
        let ownership = ownership_in(&row);
        let birth = Birth {
            lineage: row.lineage,
            request_key: row.request_key,
            keeps_history: row.keeps_history,
            is_inherited: true,
        };
        let summary = Summary {
            revision: berth::origin(row.revivals),
            has_started: true,
            exit_code: row.exit_code,
            is_gone: row.exit_code.is_some(),
            folder: row.folder,
            is_paused: row.is_paused,
            ..Summary::default()
        };
        let berth = Berth::new(site, row.host_id.map_or(Place::Lost, Place::Away), summary);
        let entry = Self::new(row.id, ownership, birth, berth, herald);
        entry.set_title(row.title);
        entry.set_revived(row.is_revived);
        entry
    }

    /// `None` once it has been removed.
    fn row(&self) -> Option<TerminalRow> {
        let summary = self.summary();
        let ownership = self.ownership();
        (!self.removed.is_cancelled()).then(|| TerminalRow {
            id: self.id.clone(),
            creator_id: ownership.creator_id.clone(),
            is_team: ownership.scope == Scope::Team,
            channel_id: ownership.channel_id.clone(),
            sharing: ownership.sharing,
            lineage: self.birth.lineage.clone(),
            request_key: self.birth.request_key.clone(),
            keeps_history: self.birth.keeps_history,
            machine_id: self.berth.machine_id().cloned(),
            host_id: self.berth.host_id(),
            title: self.title(),
            folder: summary.folder,
            is_paused: summary.is_paused,
            exit_code: summary.exit_code,
            revivals: self.berth.revivals(),
            is_revived: self.is_revived(),
        })
    }
}

/// The store logs a failure, and a full disk must not keep anyone from opening, pausing or closing.
#[derive(Clone)]
pub struct Records {
    store: Store,
    /// What the store is known to hold, so that a change which it does not care about costs no write.
    stored: Arc<Mutex<HashMap<TerminalId, TerminalRow>>>,
}

impl Records {
    /// Also returns the terminals, and since when shells have been kept. Those of a local host that
    /// is not among `local_hosts` were ended on purpose.
    pub async fn load(
        store: Store,
        local_hosts: &[HostId],
        boot_id: &BootId,
    ) -> Result<(Self, Vec<TerminalRow>, BootId), ApiError> {
        let (rows, since) = store
            .read(|db| Ok((terminals::all(db)?, terminals::shells_since(db)?)))
            .await?;
        let (ended, kept): (Vec<_>, Vec<_>) = rows.into_iter().partition(|row| {
            row.machine_id.is_none()
                && row
                    .host_id
                    .as_ref()
                    .is_some_and(|id| !local_hosts.contains(id))
        });
        let since = since.filter(|_| ended.is_empty());
        if since.is_none() {
            let boot_id = boot_id.clone();
            let forget = move |db: &mut Connection| {
                let transaction = db.transaction()?;
                ended
                    .iter()
                    .try_for_each(|row| terminals::remove(&transaction, &row.id))?;
                terminals::set_shells_since(&transaction, &boot_id)?;
                Ok(transaction.commit()?)
            };
            let _ = store.write(forget).await;
        }
        let stored = kept
            .iter()
            .map(|row| (row.id.clone(), row.clone()))
            .collect();
        let records = Self {
            store,
            stored: Arc::new(Mutex::new(stored)),
        };
        Ok((records, kept, since.unwrap_or_else(|| boot_id.clone())))
    }

    pub async fn save(&self, entry: &Arc<Entry>) {
        let _ = self.try_save(entry).await;
    }

    /// Stores the terminal as it is when the store gets to it, so saves may come in any order.
    pub async fn try_save(&self, entry: &Arc<Entry>) -> Result<(), ApiError> {
        let row = entry.row();
        if row.is_some() && self.stored.lock().get(&entry.id) == row.as_ref() {
            return Ok(());
        }
        let stored = self.stored.clone();
        let entry = entry.clone();
        let save = move |db: &mut Connection| {
            // Taken out first, so that no save is skipped for what this one is about to overwrite.
            let before = stored.lock().remove(&entry.id);
            let row = entry.row();
            if row.is_none() || row != before {
                write(db, &entry.id, row.as_ref())?;
            }
            stored.lock().extend(row.map(|row| (entry.id.clone(), row)));
            Ok(())
        };
        self.store.write(save).await
    }

    /// For one that its person has closed, and wants no stand-in for.
    pub async fn forget_tab(&self, entry: &Entry) {
        let owner_id = entry.ownership().creator_id.clone();
        let lineage = entry.birth.lineage.clone();
        let _ = self
            .store
            .write(move |db| Ok(tabs::remove(db, &owner_id, &lineage)?))
            .await;
    }

    pub async fn find_tab(
        &self,
        owner_id: &UserId,
        id: TerminalId,
    ) -> Result<Option<TabRow>, ApiError> {
        let owner_id = owner_id.clone();
        self.store
            .read(move |db| Ok(tabs::find(db, &owner_id, &id)?))
            .await
    }
}

fn write(db: &mut Connection, id: &TerminalId, row: Option<&TerminalRow>) -> rusqlite::Result<()> {
    let Some(row) = row else {
        return terminals::remove(db, id);
    };
    let transaction = db.transaction()?;
    terminals::put(&transaction, row)?;
    if ownership_in(row).first_scope() == Scope::Personal {
        let tab = TabRow {
            lineage: row.lineage.clone(),
            title: row.title.clone(),
            is_paused: row.is_paused,
            // A stand-in runs on the server's own machine.
            folder: row.folder.clone().filter(|_| row.machine_id.is_none()),
        };
        tabs::put(&transaction, &row.creator_id, id, &tab)?;
    }
    transaction.commit()
}
