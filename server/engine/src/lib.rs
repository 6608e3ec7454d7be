//! Terminals that outlive their viewers: a PTY, its output log and screen, the people watching,
//! and their input. It knows nothing of HTTP or accounts.
//!
//! [`Host`], [`Terminal`], [`Viewer`] and [`Job`] are its whole interface. Each call is one request
//! and one answer in plain data, and what changes by itself is pushed as a [`Summary`].

mod activity;
mod agent;
mod calls;
mod clipboard;
mod commands;
mod delivery;
mod host;
mod input;
mod inspect;
mod log;
mod off_thread;
mod open_line;
mod output;
mod ports;
mod process;
mod pump;
mod seats;
mod shared;
mod state;
mod summary;
mod supervisor;
mod terminal;
#[cfg(test)]
mod tests;
mod viewer;

pub use activity::FOLDER_BYTES;
pub use agent::Until;
pub use calls::Calls;
pub use delivery::Outgoing;
pub use host::{Host, Setup};
pub use input::InputError;
pub use process::{
    Command, Exit, Job, Session, SpawnError, TTY_VARIABLE, reap_children, spawn_child,
};
pub use seats::{Hello, TooManyViewers, Vantage};
pub use summary::Summary;
pub use terminal::Terminal;
pub use viewer::Viewer;
