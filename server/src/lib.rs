//! Neural Terminal's server. The binary only calls [`run`]; tests start a [`Server`] in their own
//! process. `docs/architecture.md` gives the order in which these modules may import each other.

mod access;
mod alshival;
mod channels;
mod commands;
mod config;
mod directory;
mod doctor;
mod markdown;
mod metrics;
mod names;
mod news;
mod people;
mod rate_limit;
mod requests;
mod rooms;
mod secret;
mod serve;
mod server;
mod shell;
mod store;
mod terminals;
mod text;
mod uploads;
mod web;

pub use config::Arguments;
use config::Command;
pub use server::Server;

/// Does what the command line asks, and returns when that is done.
pub fn run(arguments: Arguments) -> anyhow::Result<()> {
    match &arguments.command {
        Some(Command::Link { user }) => commands::link(&arguments.data_dir()?, user.as_deref()),
        Some(Command::Invite { name, admin }) => {
            commands::invite(&arguments.data_dir()?, name, *admin)
        }
        Some(Command::Doctor) => doctor::run(&arguments),
        None => serve::run(&arguments),
    }
}
