//! How a machine joins: a person gets a one-use token, and a host spends it on a credential that
//! it has made itself.

use std::sync::Arc;
use std::time::Duration;

use api::Caller;
use host::remote::TOKEN_VARIABLE;
use protocol::{ApiError, ErrorCode, MachineId, MachineInvitation, UserId};
use rusqlite::Connection;
use tokio::sync::OwnedSemaphorePermit;
use tokio::time::Instant;

use super::{Listed, Machine, Machines};
use crate::directory::Directory;
use crate::news::Topic;
use crate::store::machines::{self, InvitationRow, MachineRow};
use crate::store::{Timestamp, now};
use crate::{access, secret, text};

pub const INVITATION_LIFETIME: Duration = Duration::from_secs(60 * 60);
/// How often one machine may connect: so many at once, and then one each interval.
pub const DIAL_BURST: u32 = 30;
pub const DIAL_INTERVAL: Duration = Duration::from_millis(500);
/// For each person.
const MOST_MACHINES: usize = 32;
const LEAST_CREDENTIAL_BYTES: usize = 32;
const GET_ANOTHER: &str = "Get a new command from Settings > Machines.";

impl Machines {
    pub(super) async fn issue(
        &self,
        caller: &Caller,
        name: &str,
    ) -> Result<MachineInvitation, ApiError> {
        check_room(&names_of(&self.listed, &caller.user_id))?;
        let token = secret::random();
        let machine_id = MachineId::from(secret::random());
        let row = InvitationRow {
            machine_id: machine_id.clone(),
            owner_id: caller.user_id.clone(),
            name: text::label("name", name)?,
            expires_at: now() + INVITATION_LIFETIME.as_secs() as Timestamp,
        };
        let digest = secret::digest(&token);
        let roster = self.roster.clone();
        let caller = caller.clone();
        let invite = move |db: &mut Connection| {
            access::require_signed_in(&roster.directory(), &caller)?;
            Ok(machines::invite(db, &digest, &row)?)
        };
        self.store.write(invite).await?;
        // An IPv6 address has brackets.
        let origin = self.origins.public();
        let server = shlex::try_quote(&origin).unwrap_or_default();
        let command = format!("{TOKEN_VARIABLE}={token} neural-terminal host --server {server}");
        Ok(MachineInvitation {
            machine_id,
            token,
            command,
        })
    }

    /// The machine that has this credential, which with a token may be a new one, and leave to keep
    /// a socket open.
    pub async fn admit(
        &self,
        credential: &str,
        token: Option<&str>,
    ) -> Result<(Arc<Machine>, OwnedSemaphorePermit), ApiError> {
        let machine = self.identify(credential, token).await?;
        let is_in_time = self.dials.lock().allows(&machine.id, Instant::now());
        let permit = machine
            .sockets
            .clone()
            .try_acquire_owned()
            .ok()
            .filter(|_| is_in_time);
        let refusal = || {
            ErrorCode::OverLimit.with("This machine connects too often, or too many times at once.")
        };
        Ok((machine, permit.ok_or_else(refusal)?))
    }

    async fn identify(
        &self,
        credential: &str,
        token: Option<&str>,
    ) -> Result<Arc<Machine>, ApiError> {
        if credential.len() < LEAST_CREDENTIAL_BYTES {
            return Err(ErrorCode::NotSignedIn.with("Only `neural-terminal host` connects here."));
        }
        let digest = secret::digest(credential);
        let known = self
            .listed
            .lock()
            .values()
            .find(|machine| machine.credential_digest == digest)
            .cloned();
        match (known, token) {
            (Some(machine), _) => {
                check_owner(&self.roster.directory(), &machine.owner_id).map(|()| machine)
            }
            (None, Some(token)) => self.enrol(digest, secret::digest(token.trim())).await,
            (None, None) => Err(
                match self
                    .store
                    .read(move |db| Ok(machines::was_removed(db, &digest)?))
                    .await?
                {
                    true => {
                        ErrorCode::NotFound.with(format!("This machine was removed. {GET_ANOTHER}"))
                    }
                    false => ErrorCode::NotSignedIn.with(format!(
                        "The server does not know this machine. {GET_ANOTHER}"
                    )),
                },
            ),
        }
    }

    async fn enrol(
        &self,
        credential_digest: String,
        token_digest: String,
    ) -> Result<Arc<Machine>, ApiError> {
        let listed = self.listed.clone();
        let roster = self.roster.clone();
        let news = self.news.clone();
        let enrol = move |db: &mut Connection| {
            let refusal = |problem| {
                ErrorCode::NotSignedIn.with(format!("The token {problem}. {GET_ANOTHER}"))
            };
            let invitation = machines::invitation(db, &token_digest)?;
            let invitation = invitation
                .ok_or_else(|| refusal("has been used already, or is not this server's"))?;
            if invitation.expires_at <= now() {
                return Err(refusal("has expired").into());
            }
            check_owner(&roster.directory(), &invitation.owner_id)?;
            let taken = names_of(&listed, &invitation.owner_id);
            check_room(&taken)?;
            let row = MachineRow {
                id: invitation.machine_id,
                owner_id: invitation.owner_id,
                name: unused_name(&invitation.name, &taken),
                credential_digest,
            };
            let transaction = db.transaction()?;
            machines::add(&transaction, &row)?;
            transaction.commit()?;
            let machine = Arc::new(Machine::from(row));
            listed.lock().insert(machine.id.clone(), machine.clone());
            news.tell(&machine.owner_id, Topic::Machines);
            tracing::info!(
                machine = machine.id.as_str(),
                user = machine.owner_id.as_str(),
                "machine added"
            );
            Ok(machine)
        };
        self.store.write(enrol).await
    }
}

fn names_of(listed: &Listed, owner_id: &UserId) -> Vec<String> {
    let listed = listed.lock();
    let own = listed
        .values()
        .filter(|machine| machine.owner_id == *owner_id);
    own.map(|machine| machine.name.to_lowercase()).collect()
}

fn check_room(names: &[String]) -> Result<(), ApiError> {
    match names.len() < MOST_MACHINES {
        true => Ok(()),
        false => Err(ErrorCode::OverLimit.with(format!(
            "You already have {MOST_MACHINES} machines. Remove one first."
        ))),
    }
}

fn check_owner(directory: &Directory, owner_id: &UserId) -> Result<(), ApiError> {
    let owner = directory.active(owner_id);
    owner
        .map(drop)
        .ok_or_else(|| ErrorCode::NotAllowed.with("The machine's owner is disabled."))
}

/// `gpu`, `gpu 2`, and so on, so that a menu never offers two alike.
fn unused_name(wanted: &str, taken: &[String]) -> String {
    let numbered = (2..).map(|number| format!("{wanted} {number}"));
    let mut names = std::iter::once(wanted.to_owned()).chain(numbered);
    names
        .find(|name| !taken.contains(&name.to_lowercase()))
        .unwrap_or_default()
}
