//! A host runs shells and jobs for a server, and outlives it. It knows nothing of people.
//!
//! [`link`] is what passes between the two, [`client`] is the server's end and [`Host`] the other.
//! [`local`] and [`remote`] are the two programs that a host runs as.

pub mod client;
pub mod link;
pub mod local;
pub mod memory;
pub mod notify;
pub mod private;
pub mod process;
pub mod remote;
pub mod secret;
mod service;
mod shell;
#[cfg(test)]
mod tests;
pub mod trust;

pub use engine::{Calls, Hello, Summary, TTY_VARIABLE, Until, Vantage, reap_children, spawn_child};
pub use service::{Host, Settings, Tenancy};
pub use shell::{ShellSettings, find_program, history_stem, is_inherited, is_personal};
