//! What becomes of terminals as their hosts come, go and die.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use futures::StreamExt;
use host::Summary;
use host::client::{Client, Mirror, Terminal};
use host::link::Blueprint;
use protocol::{ApiError, HostId, TerminalId};

use super::berth::{self, Place};

use super::verdict::{Meeting, Verdict};
use super::{Entry, Terminals};
use crate::accounts::Tenant;
use crate::machines::{Linked, Site};

/// Shells that are started side by side after a reboot.
const REVIVED_AT_ONCE: usize = 8;

impl Terminals {
    /// Matches what a host has against the list. It can claim no terminal of another machine or account.
    pub fn meet_host(&self, site: &Site, linked: &Linked, held: Vec<(TerminalId, Summary)>) {
        let mut held: HashMap<_, _> = held.into_iter().collect();
        for entry in self.at(site) {
            let known_host = entry.berth.host_id();
            let meeting = Meeting {
                known_host: known_host.as_ref(),
                origin: berth::origin(entry.berth.revivals()),
                host: &linked.host_id,
                is_remote: site.machine().is_some(),
            };
            match meeting.verdict(held.get(&entry.id)) {
                Verdict::Found => {
                    entry.berth.move_to(Place::At(linked.clone()));
                    entry
                        .berth
                        .mirror
                        .update(held.remove(&entry.id).unwrap_or_default());
                    entry.set_revived(entry.is_revived() || known_host.is_none());
                    entry.pass_on_summary();
                }
                Verdict::NeverStarted | Verdict::Closed => self.remove(&entry),
                Verdict::Lost => {
                    self.lose(&entry);
                    // A fresh shell replaces whatever the host has under its id.
                    if !entry.removed.is_cancelled() {
                        held.remove(&entry.id);
                    }
                }
                Verdict::Elsewhere => {}
            }
        }
        let client = linked.client.clone();
        let closed_meanwhile = futures::stream::iter(held.into_keys());
        tokio::spawn(
            closed_meanwhile
                .for_each_concurrent(REVIVED_AT_ONCE, move |id| discard(client.clone(), id)),
        );
    }

    /// A host is believed only about the terminals that are reached through it.
    pub fn hear_from(&self, client: &Client, changed: Vec<(TerminalId, Summary)>) {
        for (id, summary) in changed {
            if let Some(entry) = self
                .get(&id)
                .filter(|entry| entry.berth.is_reached_by(client))
            {
                entry.berth.mirror.update(summary);
            }
        }
    }

    /// Its link has closed. Its terminals wait for it.
    pub fn miss_host(&self, linked: &Linked) {
        for entry in self.registry.all() {
            if entry.berth.is_reached_by(&linked.client) && entry.berth.host_id().is_some() {
                entry.berth.move_to(Place::Away(linked.host_id.clone()));
                entry.announce();
            }
        }
    }

    /// A local host has died. Returns once the store knows that its terminals are to be revived.
    pub async fn bury_host(&self, host_id: &HostId) {
        for entry in self.of_local_host(host_id) {
            self.lose(&entry);
            self.records.save(&entry).await;
        }
    }

    /// A local host has ended its shells on purpose.
    pub fn forget_host(&self, host_id: &HostId) {
        self.of_local_host(host_id)
            .iter()
            .for_each(|entry| self.remove(entry));
    }

    /// The accounts on this machine that have a terminal waiting for a fresh shell.
    pub fn tenants_with_lost(&self) -> HashSet<Tenant> {
        let lost = self
            .registry
            .all()
            .into_iter()
            .filter(|entry| entry.berth.is_lost());
        lost.filter_map(|entry| entry.berth.site.tenant().cloned())
            .collect()
    }

    /// Gives each lost terminal of a site a fresh shell, with its folder and its pause. Returns
    /// false if some are still lost.
    pub async fn revive(&self, site: &Site, linked: &Linked) -> bool {
        let mut lost = self.at(site);
        lost.retain(|entry| entry.berth.claim_revival(&linked.client));
        let revivals = futures::stream::iter(lost).map(|entry| self.revive_one(entry, linked));
        let outcomes: Vec<_> = revivals.buffer_unordered(REVIVED_AT_ONCE).collect().await;
        !outcomes.contains(&false)
    }

    async fn revive_one(&self, entry: Arc<Entry>, linked: &Linked) -> bool {
        let blueprint = self.blueprint(
            &entry.id,
            &entry.ownership(),
            &entry.birth,
            &entry.berth.site,
        );
        if let Err(error) = start_afresh(&entry, linked, blueprint).await {
            tracing::warn!(terminal = entry.id.as_str(), %error, "could not revive a terminal yet");
            entry.berth.move_to(Place::Lost);
            return false;
        }
        entry.berth.move_to(Place::At(linked.clone()));
        entry.set_revived(true);
        entry.announce();
        self.records.save(&entry).await;
        if entry.removed.is_cancelled() {
            discard(linked.client.clone(), entry.id.clone()).await;
        }
        true
    }

    /// One that has ended, or never began, has nothing to come back to.
    fn lose(&self, entry: &Entry) {
        entry.berth.move_to(Place::Lost);
        if !entry.is_running() || !entry.summary().has_started {
            self.remove(entry);
        }
    }

    fn at(&self, site: &Site) -> Vec<Arc<Entry>> {
        let mut entries = self.registry.all();
        entries.retain(|entry| entry.berth.site == *site);
        entries
    }

    fn of_local_host(&self, host_id: &HostId) -> Vec<Arc<Entry>> {
        let mut entries = self.registry.all();
        entries.retain(|entry| {
            entry.berth.machine_id().is_none() && entry.berth.host_id().as_ref() == Some(host_id)
        });
        entries
    }
}

/// Nothing is rerun: a terminal that had a command gets an interactive shell.
async fn start_afresh(
    entry: &Entry,
    linked: &Linked,
    blueprint: Blueprint,
) -> Result<(), ApiError> {
    let last = entry.summary();
    let blueprint = Blueprint {
        size: last.size,
        folder: last.folder,
        is_paused: last.is_paused,
        origin: berth::origin(entry.berth.revivals() + 1),
        ..blueprint
    };
    linked.client.create(entry.id.clone(), blueprint).await?;
    let mirror = entry.berth.mirror.clone();
    Terminal {
        client: linked.client.clone(),
        id: entry.id.clone(),
        mirror,
        is_outsider: false,
    }
    .start()
    .await
}

/// Ends a terminal that is on no list. If the link fails, the next greeting brings it up again.
pub(super) async fn discard(client: Client, id: TerminalId) {
    let _ = Terminal {
        client,
        id,
        mirror: Mirror::new(Summary::default()),
        is_outsider: false,
    }
    .remove()
    .await;
}
