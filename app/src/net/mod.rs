//! Sockets that notice when they die, and come back.

mod connection;
mod link;

pub use connection::{Connection, Outcome, State};
pub use link::{Link, Received};
