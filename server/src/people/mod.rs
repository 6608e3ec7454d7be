//! The people of the workspace, and how they come to be signed in.

mod administration;
mod sign_in;

use std::time::Duration;

use protocol::SignInLink;

use crate::directory::Roster;
use crate::requests::{self, Repeats};
use crate::store::Store;
pub use administration::invite;
pub use sign_in::Redemption;

/// How long a browser whose reply was lost can send its sign-in form again.
const SIGN_IN_REPEATS: Duration = Duration::from_secs(10 * 60);

pub struct People {
    roster: Roster,
    store: Store,
    new_links: Repeats<SignInLink>,
    /// The cookies that sign-in forms were given.
    sign_ins: Repeats<String>,
}

impl People {
    pub fn new(roster: Roster, store: Store) -> Self {
        Self {
            roster,
            store,
            new_links: Repeats::new(requests::A_DAY),
            sign_ins: Repeats::new(SIGN_IN_REPEATS),
        }
    }
}
