//! The one place that decides who may do what to a terminal or a channel.

use api::Caller;
use protocol::{ApiError, ChannelId, ErrorCode, Role, Scope, User, UserId};

use crate::directory::Directory;
use crate::store::channels::ChannelRow;
use crate::store::now;

/// Whose a terminal is.
#[derive(Clone, Debug)]
pub struct Ownership {
    pub creator_id: UserId,
    pub scope: Scope,
    /// A Team Terminal without one is the whole workspace's.
    pub channel_id: Option<ChannelId>,
}

/// Each right includes those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Right {
    /// See it in lists, read it and type in it.
    Join,
    /// Rename it, end it, pause agents in it or change its members.
    Manage,
}

/// The most that a person may do. With `None` they must not learn that the terminal exists.
pub fn to_terminal(directory: &Directory, user_id: &UserId, terminal: &Ownership) -> Option<Right> {
    let user = directory.active(user_id)?;
    let can_see = match (terminal.scope, &terminal.channel_id) {
        (Scope::Personal, _) => user.id == terminal.creator_id,
        (Scope::Team, None) => true,
        (Scope::Team, Some(id)) => directory
            .channel(id)
            .is_some_and(|channel| channel.admits(user_id)),
    };
    can_see.then(|| once_seen(user, Some(&terminal.creator_id)))
}

pub fn to_channel(directory: &Directory, user_id: &UserId, id: &ChannelId) -> Option<Right> {
    let user = directory.active(user_id)?;
    let channel = directory.channel(id)?;
    channel
        .admits(user_id)
        .then(|| once_seen(user, channel.creator_id.as_ref()))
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
        Some(_) => Err(ErrorCode::NotAllowed.with(format!(
            "Only the {what}'s creator or an administrator can do that."
        ))),
        None => Err(not_found(what)),
    }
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
