//! Showing a terminal to people who do not own it.

use serde::{Deserialize, Serialize};

use crate::{GuestId, SuggestionId};

/// Under this, a guest's page is at its token, and its socket at `/socket` below that.
pub const GUEST_PATH: &str = "/guest";

/// The terms on which a private terminal has become a Team Terminal.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Sharing {
    pub may_type: bool,
    /// Others get what had scrolled off the screen before it was shared.
    pub includes_scrollback: bool,
}

/// A link that still works.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Guest {
    pub id: GuestId,
    /// Seconds since the Unix epoch.
    pub expires_at: i64,
    /// How many pages are watching by it.
    pub viewers: usize,
}

/// A new link, which is never shown again.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct GuestLink {
    pub id: GuestId,
    pub link: String,
    pub expires_at: i64,
}

/// A command that someone who cannot type would like to see run.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Suggestion {
    pub id: SuggestionId,
    /// `None` for a guest.
    pub name: Option<String>,
    /// As it was sent, with any control characters.
    pub text: String,
}
