//! Terminals that outlive their viewers: a PTY, its output log and screen, the people watching,
//! and their input. It knows nothing of HTTP or accounts.

mod activity;
mod agent;
mod delivery;
mod echo;
mod input;
mod inspect;
mod log;
mod open_line;
mod output;
mod process;
mod pump;
mod seats;
mod terminal;
mod viewer;

pub use agent::Watch;
pub use delivery::Outgoing;
pub use input::InputError;
pub use process::{Command, Job, Processes, SpawnError};
pub use seats::{Hello, TooManyViewers};
pub use terminal::{Summary, Terminal};
pub use viewer::Viewer;
