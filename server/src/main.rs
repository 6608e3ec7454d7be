//! `neural-terminal`: real shells in the browser.

mod access;
mod agent;
mod channels;
mod chat_text;
mod chats;
mod commands;
mod config;
mod doctor;
mod gifs;
mod markdown;
mod memory;
mod metrics;
mod people;
mod rate_limit;
mod relay;
mod requests;
mod secret;
mod serve;
mod shell;
mod store;
mod terminals;
mod text;
mod uploads;
mod web;

use std::process::ExitCode;

use config::{Arguments, Command};

/// For the store, forking, uploads and rendering text for agents.
const BLOCKING_THREADS: usize = 4;
/// Each flood can keep two threads busy, and an echo should find one that is asleep.
const LEAST_THREADS: usize = 4;
/// Tasks between two looks at the sockets. With Tokio's 61, a key waits behind a flood's.
const EVENT_INTERVAL: u32 = 7;

fn main() -> ExitCode {
    match run(Arguments::from_process()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("neural-terminal: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn run(arguments: Arguments) -> anyhow::Result<()> {
    match &arguments.command {
        Some(Command::Link { user }) => commands::link(&arguments.data_dir()?, user.as_deref()),
        Some(Command::Invite { name, admin }) => {
            commands::invite(&arguments.data_dir()?, name, *admin)
        }
        Some(Command::Doctor) => doctor::run(&arguments),
        None => tokio::runtime::Builder::new_multi_thread()
            .worker_threads(
                std::thread::available_parallelism().map_or(0, usize::from).max(LEAST_THREADS),
            )
            .max_blocking_threads(BLOCKING_THREADS)
            .event_interval(EVENT_INTERVAL)
            .enable_all()
            .build()?
            .block_on(serve::serve(arguments)),
    }
}
