//! What a server's process and a host's have in common: threads, limits and signals.

use std::io;

use rustix::process::{self, DumpableBehavior, Resource, Rlimit};
use tokio::runtime::{Builder, Runtime};
use tokio::signal::unix::{SignalKind, signal};

/// Each terminal and socket takes one, and the usual soft limit is 1024.
const OPEN_FILES: u64 = 16_384;
/// Half for the engine's slow work, and the rest for files.
const BLOCKING_THREADS: usize = 16;
/// An echo should find a thread that is asleep, even beside floods.
const LEAST_THREADS: usize = 4;
/// Tasks between two looks at the sockets. With Tokio's 61, a key waits behind a flood's.
const EVENT_INTERVAL: u32 = 7;

/// Sets this process up, and makes its runtime.
pub fn prepare() -> io::Result<Runtime> {
    // Keeps shells, which run as the same user, out of this process's memory and environment.
    process::set_dumpable_behavior(DumpableBehavior::NotDumpable)?;
    let Rlimit { current, maximum } = process::getrlimit(Resource::Nofile);
    let current = current.map(|current| current.max(OPEN_FILES.min(maximum.unwrap_or(u64::MAX))));
    process::setrlimit(Resource::Nofile, Rlimit { current, maximum })?;
    let cores = std::thread::available_parallelism().map_or(0, usize::from);
    Builder::new_multi_thread()
        .worker_threads(cores.max(LEAST_THREADS))
        .max_blocking_threads(BLOCKING_THREADS)
        .event_interval(EVENT_INTERVAL)
        .enable_all()
        .build()
}

/// Catches SIGTERM, SIGINT and SIGHUP from now on. The future ends at the first.
pub fn stop_signal() -> io::Result<impl Future<Output = ()>> {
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

/// For a host. One that is meant for the server, sent by name, would otherwise kill it.
pub fn outlast_restart_signal() -> io::Result<()> {
    // Tokio's handler stays for the life of the process.
    signal(SignalKind::user_defined2()).map(drop)
}

/// As it does under `nohup`, which a handler would undo.
pub fn ignores_hang_up() -> bool {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let mask = status
        .lines()
        .find_map(|line| u64::from_str_radix(line.strip_prefix("SigIgn:")?.trim(), 16).ok());
    mask.is_some_and(|mask| mask & 1 == 1)
}
