//! Sockets that notice when they die, and calls that notice when no answer comes.

mod calls;

mod connection;
pub mod head_start;
mod inflate;
mod link;
mod worker;

pub use calls::{Creation, insist, new_request_id, promptly};
pub use connection::{Connection, Outcome};
pub use inflate::{can_inflate, inflated};
pub use link::{Link, Received};
pub use model::connection::State;
pub use worker::{keep_assets, register_worker, workers};
