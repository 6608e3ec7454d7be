//! People.

use serde::{Deserialize, Serialize};

use crate::{Appearance, DeviceId, LinkId, UserId};

/// Whether someone may manage people. One that this build does not know reads as `Member`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Role {
    Admin,
    #[serde(other)]
    Member,
}

/// A person, as the whole team sees them. People are disabled, never deleted.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct User {
    pub id: UserId,
    pub name: String,
    pub role: Role,
    pub disabled: bool,
    /// Invited, and not yet signed in.
    pub invited: bool,
}

/// What a page is told about its own sign-in.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct SignedIn {
    pub user: User,
    /// False behind a proxy, which does the signing in and out.
    pub has_account: bool,
    #[serde(default)]
    pub appearance: Appearance,
    /// Whether each person's shells run under a Unix account of their own.
    #[serde(default)]
    pub runs_as_person: bool,
    /// Whether the server has a key for GIF search.
    pub has_gifs: bool,
    /// Which build of the page this is.
    pub build: String,
}

/// A signed-in browser.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct SignedInDevice {
    pub id: DeviceId,
    /// What its person calls it, or else such as `Firefox on Android`.
    pub name: String,
    /// Seconds since the Unix epoch.
    pub last_seen_at: i64,
    pub is_current: bool,
}

/// A one-use sign-in link.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct SignInLink {
    pub user_id: UserId,
    pub link: String,
    /// Among the team's `link_ids` for as long as the link works.
    pub link_id: LinkId,
    /// The link as a QR code.
    pub qr_svg: String,
    /// How many seconds it had to live when it was made.
    pub lifetime_s: i64,
}

/// The name and address that a person's commits carry. Git's own settings give a part that is absent.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct GitIdentity {
    pub name: Option<String>,
    pub email: Option<String>,
}
