//! Rules and time limits, on a whole server in this process. Its connections are in memory, so
//! the clock can be paused and no test waits for a real deadline.
#![allow(clippy::unwrap_used, reason = "these are tests")]

mod attention;
mod deadlines;
mod layers;
mod races;
mod support;
