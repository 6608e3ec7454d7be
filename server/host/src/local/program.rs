//! A local host as a process: whom it serves, and when it leaves.

use std::io::{self, Write};
use std::os::fd::AsFd;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use protocol::HostId;
use tokio::net::UnixListener;
use tokio::sync::mpsc;
use tokio::time::{Instant, sleep};
use tracing::level_filters::LevelFilter;

use super::Folder;
use crate::link::Distance;
use crate::{Host, Settings, private, process};

/// The server that started it may have died at once.
const FIRST_LINK: Duration = Duration::from_secs(30);
/// How often a host with no server looks whether its folder is still there.
const LOOK_INTERVAL: Duration = Duration::from_millis(250);
const AFTER_ACCEPT_FAILURE: Duration = Duration::from_millis(100);

/// Serves the socket that [`Folder::start`] gave it as standard input, until it has no more to do.
pub fn run(id: HostId, settings: Settings) -> Result<()> {
    let folder = Folder::of(&settings.data_dir, id);
    let _alive = folder.lock()?;
    // It was run as /proc/self/exe, and would be listed as `exe`.
    rustix::thread::set_name(c"neural-terminal")?;
    let listener =
        std::os::unix::net::UnixListener::from(io::stdin().as_fd().try_clone_to_owned()?);
    listener.set_nonblocking(true)?;
    let server_uid = settings.tenancy.as_ref().map(|tenancy| tenancy.server_uid);
    process::prepare()?.block_on(async {
        let listener =
            UnixListener::from_std(listener).context("only a server starts this host")?;
        let stop_signal = process::stop_signal()?;
        process::outlast_restart_signal()?;
        let host = Host::open(folder.id.clone(), &folder.path, settings).await?;
        log_through_server(host.log.clone());
        let is_on_purpose = tokio::select! {
            () = accept(&host, &listener, server_uid) => false,
            () = stop_signal => false,
            () = host.stop_requested() => true,
            () = unwanted(&host, &folder) => true,
        };
        if is_on_purpose {
            host.end_terminals().await;
            // Its jobs are about to end with the link, so their records are of no more use.
            folder.remove();
            host.leave().await;
        } else {
            // As at a reboot: the folder stays, so the terminals come back.
            host.vanish().await;
        }
        Ok(())
    })
}

/// Never returns.
async fn accept(host: &Arc<Host>, listener: &UnixListener, server_uid: Option<u32>) {
    loop {
        match listener.accept().await {
            Ok((stream, _))
                if server_uid.map_or_else(
                    || private::is_own_peer(&stream),
                    |uid| private::is_peer(&stream, uid),
                ) =>
            {
                tokio::spawn(host.serve(stream, Distance::Local));
            }
            Ok(_) => {}
            Err(_) => sleep(AFTER_ACCEPT_FAILURE).await,
        }
    }
}

/// Returns when it has no terminal and will get none, or when no server has come in time.
async fn unwanted(host: &Host, folder: &Folder) {
    let mut standing = host.standing.subscribe();
    let mut count = host.terminals.count.subscribe();
    let mut alone_since = None;
    loop {
        let now = standing.borrow_and_update().clone();
        let is_empty = *count.borrow_and_update() == 0;
        if is_empty
            && now
                .terms
                .is_some_and(|terms| terms.is_draining || !now.is_linked)
        {
            return;
        }
        alone_since = (!now.is_linked).then(|| alone_since.unwrap_or_else(Instant::now));
        let grace = now.terms.map_or(FIRST_LINK, |terms| {
            Duration::from_secs(terms.grace_seconds.into())
        });
        // Without the folder no server can find it.
        if alone_since.is_some_and(|since| since.elapsed() >= grace || !folder.path.exists()) {
            return;
        }
        tokio::select! {
            _ = standing.changed() => {}
            _ = count.changed() => {}
            () = sleep(LOOK_INTERVAL), if !now.is_linked => {}
        }
    }
}

/// Takes a whole line in each write.
struct LogLines(mpsc::Sender<String>);

impl Write for LogLines {
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        let _ = self.0.try_send(String::from_utf8_lossy(line).trim().into());
        Ok(line.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn log_through_server(lines: mpsc::Sender<String>) {
    tracing_subscriber::fmt()
        .with_max_level(LevelFilter::WARN)
        .with_writer(move || LogLines(lines.clone()))
        .without_time()
        .with_level(false)
        .with_target(false)
        .with_ansi(false)
        .init();
    std::panic::set_hook(Box::new(|panic| tracing::error!("{panic}")));
}
