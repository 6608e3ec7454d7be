//! The server as a process: its threads, port, log and signals.

use std::io::{IsTerminal, Write};

use anyhow::{Context, Result};
use axum::serve::Listener;
use rustix::process::{self, DumpableBehavior, Resource, Rlimit};
use tokio::net::TcpListener;
use tokio::signal::unix::{SignalKind, signal};
use tracing::level_filters::LevelFilter;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

use crate::config::{Arguments, LogFormat};
use crate::server::Server;

/// Each terminal and socket takes one, and the usual soft limit is 1024.
const OPEN_FILES: u64 = 16_384;
/// Half for the engine's slow work, and the rest for the store, uploads and Markdown.
const BLOCKING_THREADS: usize = 16;
/// An echo should find a thread that is asleep, even beside floods.
const LEAST_THREADS: usize = 4;
/// Tasks between two looks at the sockets. With Tokio's 61, a key waits behind a flood's.
const EVENT_INTERVAL: u32 = 7;

/// Returns once a signal has stopped it.
pub fn run(arguments: &Arguments) -> Result<()> {
    start_logging(arguments);
    prepare_process()?;
    let cores = std::thread::available_parallelism().map_or(0, usize::from);
    tokio::runtime::Builder::new_multi_thread()
        .worker_threads(cores.max(LEAST_THREADS))
        .max_blocking_threads(BLOCKING_THREADS)
        .event_interval(EVENT_INTERVAL)
        .enable_all()
        .build()?
        .block_on(serve(arguments))
}

async fn serve(arguments: &Arguments) -> Result<()> {
    let mut listener = TcpListener::bind(arguments.listen)
        .await
        .with_context(|| format!("cannot listen on {} (--listen)", arguments.listen))?;
    let address = listener.local_addr()?;
    let server = Server::start(arguments, address).await?;
    let mut stop_requested = std::pin::pin!(stop_signal()?);
    let link = server
        .sign_in_link()
        .map(|link| format!("Sign in: {link}\n"))
        .unwrap_or_default();
    std::io::stdout().write_all(format!("Listening on http://{address}\n{link}").as_bytes())?;
    loop {
        tokio::select! {
            // axum's `accept` waits out errors such as running out of descriptors.
            (stream, peer) = Listener::accept(&mut listener) => {
                // Nagle's algorithm would hold an echo back.
                let _ = stream.set_nodelay(true);
                server.accept(stream, peer);
            }
            () = &mut stop_requested => break,
        }
    }
    drop(listener);
    tracing::info!("stopping");
    server.stop().await;
    Ok(())
}

fn start_logging(arguments: &Arguments) {
    // The agents' libraries log whole messages, which hold terminal output.
    let quiet = ["agent_client_protocol", "rmcp"].map(|target| (target, LevelFilter::OFF));
    let filter = Targets::new()
        .with_default(arguments.log_level)
        .with_targets(quiet);
    let logs = tracing_subscriber::fmt::layer().with_writer(std::io::stderr);
    let logs = match arguments.log_format {
        LogFormat::Text => logs
            .with_target(false)
            .with_ansi(std::io::stderr().is_terminal())
            .boxed(),
        LogFormat::Json => logs.json().boxed(),
    };
    tracing_subscriber::registry()
        .with(logs)
        .with(filter)
        .init();
}

fn prepare_process() -> Result<()> {
    // Keeps shells, which run as the same user, out of this process's memory and environment.
    process::set_dumpable_behavior(DumpableBehavior::NotDumpable)?;
    let Rlimit { current, maximum } = process::getrlimit(Resource::Nofile);
    let current = current.map(|current| current.max(OPEN_FILES.min(maximum.unwrap_or(u64::MAX))));
    Ok(process::setrlimit(
        Resource::Nofile,
        Rlimit { current, maximum },
    )?)
}

fn stop_signal() -> Result<impl Future<Output = ()>> {
    let mut kinds = vec![SignalKind::terminate(), SignalKind::interrupt()];
    kinds.extend((!ignores_hang_up()).then(SignalKind::hangup));
    let mut signals = kinds
        .into_iter()
        .map(signal)
        .collect::<Result<Vec<_>, _>>()?;
    Ok(async move {
        futures::future::select_all(signals.iter_mut().map(|signal| Box::pin(signal.recv()))).await;
    })
}

/// As it does under `nohup`, which a handler would undo.
fn ignores_hang_up() -> bool {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let mask = status
        .lines()
        .find_map(|line| u64::from_str_radix(line.strip_prefix("SigIgn:")?.trim(), 16).ok());
    mask.is_some_and(|mask| mask & 1 == 1)
}
