//! The one place that decides who may do what to a terminal.

use crate::people::Directory;

/// Whose a terminal is.
#[derive(Clone, Debug)]
pub struct Ownership {
    pub creator_id: String,
}

/// Each right includes those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Right {
    /// See it in lists, watch it and type in it.
    Join,
    /// Rename it, end it and pause agents in it.
    Manage,
}

/// The most that a person may do. With `None` they must not learn that the terminal exists.
pub fn right(directory: &Directory, user_id: &str, terminal: &Ownership) -> Option<Right> {
    let user = directory.active(user_id)?;
    (user.id == terminal.creator_id).then_some(Right::Manage)
}
