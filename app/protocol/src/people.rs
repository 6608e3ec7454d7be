//! People.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    Admin,
    #[serde(other)]
    Member,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct User {
    pub id: String,
    pub name: String,
    pub role: Role,
    pub disabled: bool,
    /// Invited, and not yet signed in.
    pub invited: bool,
}

/// What a page is told about its own sign-in.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Session {
    pub user: User,
    /// False behind a proxy, which does the signing in and out.
    pub has_account: bool,
    /// Whether the server has a key for GIF search.
    pub has_gifs: bool,
}

/// A signed-in browser.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SignedInDevice {
    pub id: String,
    /// What its person calls it, or else such as `Firefox on Android`.
    pub name: String,
    /// Seconds since the Unix epoch.
    pub last_seen_at: i64,
    pub is_current: bool,
}

/// A one-use sign-in link.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SignInLink {
    pub user_id: String,
    pub link: String,
    /// Among the team's `link_ids` for as long as the link works.
    pub link_id: String,
    /// The link as a QR code.
    pub qr_svg: String,
}
