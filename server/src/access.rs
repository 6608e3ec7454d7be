//! The one place that decides who may do what to a terminal or a channel.

use api::Caller;
use protocol::{ApiError, ChannelId, ErrorCode, Role, Scope, Sharing, User, UserId};

use crate::directory::Directory;
use crate::store::channels::ChannelRow;
use crate::store::now;

/// Whose a terminal is.
#[derive(Clone, Debug, PartialEq)]
pub struct Ownership {
    pub creator_id: UserId,
    pub scope: Scope,
    /// A Team Terminal without one is the whole workspace's.
    pub channel_id: Option<ChannelId>,
    /// Present if it is a Team Terminal only because its creator has shared it.
    pub sharing: Option<Sharing>,
}

impl Ownership {
    pub fn private(creator_id: UserId) -> Self {
        Self {
            creator_id,
            scope: Scope::Personal,
            channel_id: None,
            sharing: None,
        }
    }

    /// What it was made as, which decides its account, its history and its limit.
    pub fn first_scope(&self) -> Scope {
        self.sharing.map_or(self.scope, |_| Scope::Personal)
    }

    /// Whether someone who holds this right is kept from what came before it was shared.
    pub fn hides_past_from(&self, right: Right) -> bool {
        let is_included = self
            .sharing
            .is_some_and(|sharing| sharing.includes_scrollback);
        right < Right::Manage && self.first_scope() == Scope::Personal && !is_included
    }

    /// What everyone gets to whom it has been shared.
    pub fn shared_right(&self) -> Option<Right> {
        self.sharing.map(|sharing| {
            if sharing.may_type {
                Right::Join
            } else {
                Right::Watch
            }
        })
    }
}

/// Each right includes those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Right {
    /// See it in lists, and read it.
    Watch,
    /// Type in it, size it and upload to it.
    Join,
    /// Rename it, end it, show it to guests, pause agents in it or change its members.
    Manage,
}

/// The most that a person may do. With `None` they must not learn that the terminal exists.
pub fn to_terminal(directory: &Directory, user_id: &UserId, terminal: &Ownership) -> Option<Right> {
    let user = directory.active(user_id)?;
    let creator_id = &terminal.creator_id;
    let is_invited = || is_in_audience(directory, user_id, terminal);
    match terminal.first_scope() {
        Scope::Team => is_invited().then(|| once_seen(user, Some(creator_id))),
        Scope::Personal if user_id == creator_id => Some(Right::Manage),
        // It runs as its creator, so an administrator gets no more than anyone else.
        Scope::Personal => terminal
            .shared_right()
            .filter(|_| is_invited() && may_stay_shared(directory, terminal)),
    }
}

fn is_in_audience(directory: &Directory, user_id: &UserId, terminal: &Ownership) -> bool {
    let admits = |id| {
        directory
            .channel(id)
            .is_some_and(|channel| channel.admits(user_id))
    };
    terminal.channel_id.as_ref().is_none_or(admits)
}

/// Not once its creator is disabled, or has left the channel.
pub fn may_stay_shared(directory: &Directory, terminal: &Ownership) -> bool {
    let creator_id = &terminal.creator_id;
    directory.active(creator_id).is_some() && is_in_audience(directory, creator_id, terminal)
}

/// Its creator. Once they are gone, and it has no administrator, its longest-standing member.
fn keeper<'a>(directory: &Directory, channel: &'a ChannelRow) -> Option<&'a UserId> {
    let creator_id = channel
        .creator_id
        .as_ref()
        .filter(|id| directory.active(id).is_some() && channel.admits(id));
    let has_admin = || channel.member_ids.iter().any(|id| directory.is_admin(id));
    creator_id.or_else(|| {
        directory
            .longest_standing(channel.member_ids.iter())
            .filter(|_| !has_admin())
    })
}

pub fn require_open(channel: &ChannelRow) -> Result<(), ApiError> {
    match channel.is_archived {
        true => {
            Err(ErrorCode::WrongState.with(format!("The channel {} is archived.", channel.name)))
        }
        false => Ok(()),
    }
}

pub fn to_channel(directory: &Directory, user_id: &UserId, id: &ChannelId) -> Option<Right> {
    let user = directory.active(user_id)?;
    let channel = directory.channel(id)?;
    channel
        .admits(user_id)
        .then(|| once_seen(user, keeper(directory, channel)))
}

/// The channel, for someone who holds the right that is needed.
pub fn require_channel<'a>(
    directory: &'a Directory,
    user_id: &UserId,
    id: &ChannelId,
    needed: Right,
) -> Result<&'a ChannelRow, ApiError> {
    require(to_channel(directory, user_id, id), needed, "channel")?;
    directory.channel(id).ok_or_else(|| not_found("channel"))
}

/// For a new message or terminal.
pub fn require_open_channel(
    directory: &Directory,
    user_id: &UserId,
    id: &ChannelId,
) -> Result<(), ApiError> {
    require_open(require_channel(directory, user_id, id, Right::Join)?)
}

/// For a write that makes a way in, which must not outlive a sign-out that overtook it.
pub fn require_signed_in(directory: &Directory, caller: &Caller) -> Result<(), ApiError> {
    let user = directory.signed_in(caller, now());
    user.map(drop)
        .ok_or_else(|| ErrorCode::NotSignedIn.with("You are not signed in."))
}

pub fn require_admin(directory: &Directory, user_id: &UserId) -> Result<(), ApiError> {
    if !directory.is_admin(user_id) {
        return Err(ErrorCode::NotAllowed.with("Only an administrator can do that."));
    }
    Ok(())
}

/// Turns a right that is too little into its refusal. `what` is `terminal` or `channel`.
pub fn require(held: Option<Right>, needed: Right, what: &str) -> Result<Right, ApiError> {
    match held {
        Some(held) if held >= needed => Ok(held),
        Some(Right::Watch) => Err(view_only()),
        Some(_) => Err(ErrorCode::NotAllowed.with(format!(
            "Only the {what}'s creator or an administrator can do that."
        ))),
        None => Err(not_found(what)),
    }
}

pub fn view_only() -> ApiError {
    ErrorCode::NotAllowed.with("Its owner has shared this terminal for watching only.")
}

pub fn not_found(what: &str) -> ApiError {
    ErrorCode::NotFound.with(format!("There is no such {what}."))
}

/// Being an administrator adds to what a person may do, never to what they see.
fn once_seen(user: &User, creator_id: Option<&UserId>) -> Right {
    if user.role == Role::Admin || creator_id == Some(&user.id) {
        Right::Manage
    } else {
        Right::Join
    }
}
