//! Sockets that notice when they die, and calls that notice when no answer comes.

mod calls;

mod connection;
mod link;

pub use calls::{Creation, insist, new_request_id, promptly};
pub use connection::{Connection, Outcome};
pub use link::{Link, Received};
pub use model::connection::State;
