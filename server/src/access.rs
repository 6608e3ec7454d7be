//! The one place that decides who may do what to a terminal or a channel.

use protocol::{ApiError, Audience, ErrorCode, Role, Scope, User};

use crate::people::Directory;
use crate::store::channels::ChannelRow;

/// Whose a terminal is.
#[derive(Clone, Debug)]
pub struct Ownership {
    pub creator_id: String,
    pub scope: Scope,
    /// A Team Terminal without one is the whole workspace's.
    pub channel_id: Option<String>,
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
pub fn to_terminal(directory: &Directory, user_id: &str, terminal: &Ownership) -> Option<Right> {
    let user = directory.active(user_id)?;
    let can_see = match (terminal.scope, &terminal.channel_id) {
        (Scope::Personal, _) => user.id == terminal.creator_id,
        (Scope::Team, None) => true,
        (Scope::Team, Some(id)) => {
            directory.channel(id).is_some_and(|channel| is_member(user, channel))
        }
    };
    can_see.then(|| once_seen(user, Some(&terminal.creator_id)))
}

pub fn to_channel(directory: &Directory, user_id: &str, channel: &ChannelRow) -> Option<Right> {
    let user = directory.active(user_id)?;
    is_member(user, channel).then(|| once_seen(user, channel.creator_id.as_ref()))
}

/// Turns a right that is too little into its refusal. `what` is `terminal` or `channel`.
pub fn require(held: Option<Right>, needed: Right, what: &str) -> Result<Right, ApiError> {
    match held {
        Some(held) if held >= needed => Ok(held),
        Some(_) => Err(ErrorCode::NotAllowed
            .with(format!("Only the {what}'s creator or an administrator can do that."))),
        None => Err(not_found(what)),
    }
}

pub fn not_found(what: &str) -> ApiError {
    ErrorCode::NotFound.with(format!("There is no such {what}."))
}

fn is_member(user: &User, channel: &ChannelRow) -> bool {
    channel.audience == Audience::Everyone || channel.member_ids.contains(&user.id)
}

/// Being an administrator adds to what a person may do, never to what they see.
fn once_seen(user: &User, creator_id: Option<&String>) -> Right {
    if user.role == Role::Admin || creator_id == Some(&user.id) {
        Right::Manage
    } else {
        Right::Join
    }
}
