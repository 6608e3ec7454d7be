//! `--run-as person`: a Unix account for each person and channel, and one for the server.
//!
//! Root prepares the machine in [`setup`], leaves the [`launcher`] behind, and becomes the server.
//! All that the launcher does is start an usher, who drops to a tenant's account before it reads
//! a word of what the server wants done there.

mod checks;
mod folders;
mod identity;
pub mod launcher;
mod link;
mod register;
pub mod setup;
mod sockets;

use protocol::{ChannelId, UserId};
use serde::{Deserialize, Serialize};

pub use checks::{Layout, check_layout, layout_warning};
pub use identity::Account;
pub use link::LauncherLink;
pub use register::made_accounts;
pub use sockets::is_connection_of;

/// Whose account something runs under.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Tenant {
    /// The only one, unless each person has their own.
    Server,
    Person(UserId),
    Channel(ChannelId),
    /// For Team Terminals of no channel.
    Workspace,
}
