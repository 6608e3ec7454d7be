//! Guests' links: making them, ending them, and letting their holders in.

use std::sync::Arc;
use std::time::Duration;

use api::Caller;
use protocol::{ApiError, ErrorCode, GUEST_PATH, GuestId, GuestLink, TerminalId};
use tokio_util::sync::CancellationToken;

use crate::access::{self, Right};
use crate::config::Origins;
use crate::directory::{Directory, Roster};
use crate::requests::{self, Repeats};
use crate::secret;
use crate::store::guests::{self, GuestRow};
use crate::store::{Store, Timestamp, now};
use crate::terminals::{Entry, Pass, Terminals, Visitors};

const USUAL_LIFETIME: Timestamp = 60 * 60;
const LONGEST_LIFETIME: Timestamp = 7 * 24 * 60 * 60;

pub struct Guests {
    origins: Origins,
    roster: Roster,
    store: Store,
    terminals: Arc<Terminals>,
    invited: Repeats<GuestLink>,
}

/// One page that is watching by a link. It is counted until this is dropped.
pub struct Seat {
    pub entry: Arc<Entry>,
    pass: Arc<Pass>,
}

impl Guests {
    pub async fn load(
        origins: Origins,
        roster: Roster,
        store: Store,
        terminals: Arc<Terminals>,
    ) -> Result<Self, ApiError> {
        for row in store.read(|db| Ok(guests::live(db, now())?)).await? {
            if let Some(entry) = terminals.get(&row.terminal_id) {
                honour(entry, row, roster.clone(), store.clone());
            }
        }
        Ok(Self {
            origins,
            roster,
            store,
            terminals,
            invited: Repeats::new(requests::A_DAY),
        })
    }

    pub(super) async fn invite(
        &self,
        caller: &Caller,
        id: &TerminalId,
        ttl_s: Option<Timestamp>,
        request_id: Option<&str>,
    ) -> Result<GuestLink, ApiError> {
        let entry = self.terminals.find(caller, id, Right::Manage)?;
        let lifetime = ttl_s.unwrap_or(USUAL_LIFETIME);
        if !(1..=LONGEST_LIFETIME).contains(&lifetime) {
            return Err(ErrorCode::BadInput.with(format!(
                "ttl_s must be from 1 to {LONGEST_LIFETIME}, which is a week."
            )));
        }
        self.invited
            .once(
                caller.user_id.as_str(),
                request_id,
                self.issue(caller, entry, lifetime),
            )
            .await
    }

    async fn issue(
        &self,
        caller: &Caller,
        entry: Arc<Entry>,
        lifetime: Timestamp,
    ) -> Result<GuestLink, ApiError> {
        entry.terminal()?.require_vantages()?;
        let _turn = entry.sharing_turn.lock().await;
        entry.visitors(Visitors::check_room_for_pass)?;
        self.terminals.save(&entry).await?;
        let token = secret::random();
        let row = GuestRow {
            id: secret::random().into(),
            token_digest: secret::digest(&token),
            terminal_id: entry.id.clone(),
            inviter_id: caller.user_id.clone(),
            // The clock counts whole seconds, and a link never lasts less than was asked.
            expires_at: now() + lifetime + 1,
        };
        let stored = row.clone();
        self.store
            .write(move |db| Ok(guests::add(db, &stored, now())?))
            .await?;
        let link = GuestLink {
            id: row.id.clone(),
            link: format!("{}{GUEST_PATH}/{token}", self.origins.public()),
            expires_at: row.expires_at,
        };
        tracing::info!(
            terminal = entry.id.as_str(),
            user = caller.user_id.as_str(),
            "guest invited"
        );
        honour(entry.clone(), row, self.roster.clone(), self.store.clone());
        Ok(link)
    }

    pub(super) async fn revoke(&self, caller: &Caller, id: GuestId) -> Result<(), ApiError> {
        let unknown = || access::not_found("guest link");
        let (entry, _) = self.find(|row| row.id == id).ok_or_else(unknown)?;
        self.terminals
            .visible(&caller.user_id, &entry.id)
            .ok_or_else(unknown)?;
        self.terminals.find(caller, &entry.id, Right::Manage)?;
        end(&entry, id, &self.store).await
    }

    fn find(&self, is_it: impl Fn(&GuestRow) -> bool) -> Option<(Arc<Entry>, Arc<Pass>)> {
        self.terminals.all().into_iter().find_map(|entry| {
            let pass = entry.visitors(|visitors| visitors.find_pass(&is_it))?;
            Some((entry, pass))
        })
    }

    /// The terminal that a link shows, while the link works.
    pub fn look_up(&self, token: &str) -> Result<(Arc<Entry>, Arc<Pass>), ApiError> {
        let digest = secret::digest(token.trim());
        let found = self.find(|row| row.token_digest == digest && now() < row.expires_at);
        found
            .filter(|(entry, pass)| may_invite(&self.roster.directory(), entry, &pass.row))
            .ok_or_else(|| {
                ErrorCode::NotFound.with(
                    "It has expired or was revoked, or its terminal was closed. Ask for a new one.",
                )
            })
    }
}

impl Seat {
    /// `None` if the terminal has all the guests that it takes.
    pub fn take(entry: Arc<Entry>, pass: Arc<Pass>) -> Option<Self> {
        let is_seated = entry.change_visitors(|visitors| visitors.seat_guest(&pass.row.id));
        is_seated.then(|| Self { entry, pass })
    }

    /// Returns when its link stops working.
    pub async fn lost(&self) {
        self.pass.ended.cancelled().await;
    }

    pub fn suggest(&self, text: &str) -> Result<(), ApiError> {
        self.entry.suggest(self.pass.row.id.as_str(), None, text)
    }
}

impl Drop for Seat {
    fn drop(&mut self) {
        self.entry
            .change_visitors(|visitors| visitors.unseat_guest(&self.pass.row.id));
    }
}

fn may_invite(directory: &Directory, entry: &Entry, row: &GuestRow) -> bool {
    access::to_terminal(directory, &row.inviter_id, &entry.ownership()) == Some(Right::Manage)
}

/// The link works until it expires, or whoever made it could no longer do so.
fn honour(entry: Arc<Entry>, row: GuestRow, roster: Roster, store: Store) {
    let pass = Arc::new(Pass {
        row,
        ended: CancellationToken::new(),
    });
    entry.change_visitors(|visitors| visitors.add_pass(pass.clone()));
    tokio::spawn(async move {
        let row = &pass.row;
        let lifetime = Duration::from_secs((row.expires_at - now()).max(0) as u64);
        let inviter = Caller::person(row.inviter_id.clone());
        tokio::select! {
            () = pass.ended.cancelled() => return,
            () = entry.removed.cancelled() => return,
            () = tokio::time::sleep(lifetime) => {}
            () = roster.access_lost(&inviter, |directory| may_invite(directory, &entry, row)) => {}
        }
        let _ = end(&entry, row.id.clone(), &store).await;
    });
}

/// Guests are cut off even if this fails, but the link would work again after a restart.
async fn end(entry: &Entry, id: GuestId, store: &Store) -> Result<(), ApiError> {
    entry.change_visitors(|visitors| visitors.end_pass(&id));
    store.write(move |db| Ok(guests::remove(db, &id)?)).await
}
