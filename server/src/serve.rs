//! The server as a process: its port, its signals, and restarting in place.

use std::io::{self, Write};
use std::net::SocketAddr;
use std::pin::pin;

use anyhow::{Context, Result};
use axum::serve::Listener;
use tokio::net::{TcpListener, TcpSocket};
use tokio_util::sync::CancellationToken;

use crate::config::Arguments;
use crate::hosts::Hosting;
use crate::logging;
use crate::restart::{Inheritance, Restart, Restarts};
use crate::server::Server;

/// During a restart, every page's sockets and calls wait here.
const BACKLOG: u32 = 4096;

/// Returns once a signal has stopped it.
pub fn run(arguments: &Arguments) -> Result<()> {
    let inherited = Inheritance::take()?;
    logging::start(arguments);
    host::process::prepare()?.block_on(serve(arguments, inherited))
}

async fn serve(arguments: &Arguments, mut inherited: Inheritance) -> Result<()> {
    let stop_signal = host::process::stop_signal()?;
    let stop_requested = CancellationToken::new();
    if crate::restart::was_told_to_stop() {
        stop_requested.cancel();
    }
    let request_stop = stop_requested.clone();
    tokio::spawn(async move {
        stop_signal.await;
        request_stop.cancel();
    });
    let mut listener = match inherited.port.take() {
        Some(port) => TcpListener::from_std(port)?,
        None => listen(arguments.listen)
            .with_context(|| format!("cannot listen on {} (--listen)", arguments.listen))?,
    };
    let address = listener.local_addr()?;
    let mut restarts = Restarts::new(arguments, address, inherited)?;
    loop {
        let started = Server::start(arguments, address, Hosting::Apart).await;
        restarts.note_start(started.as_ref().err()).await;
        let server = started?;
        let link = server
            .sign_in_link()
            .map(|link| format!("Sign in: {link}\n"))
            .unwrap_or_default();
        // Whoever read the first of these may be long gone by a restart.
        let _ = io::stdout().write_all(format!("Listening on http://{address}\n{link}").as_bytes());
        let Some(restart) = accept(&server, &mut listener, &mut restarts, &stop_requested).await
        else {
            drop((listener, restarts));
            tracing::info!("stopping");
            server.stop(arguments.on_stop).await;
            return Ok(());
        };
        tracing::info!("restarting");
        server.make_way().await;
        match stop_requested.is_cancelled() {
            // The new binary would never hear of it.
            true => restarts.call_off().await,
            false => restarts.carry_out(restart, &listener).await,
        }
    }
}

/// Serves until it is time to restart, or with `None` to stop.
async fn accept(
    server: &Server,
    listener: &mut TcpListener,
    restarts: &mut Restarts,
    stop_requested: &CancellationToken,
) -> Option<Restart> {
    let mut next_restart = pin!(restarts.next(server));
    loop {
        tokio::select! {
            // axum's `accept` waits out errors such as running out of descriptors.
            (stream, peer) = Listener::accept(listener) => {
                // Nagle's algorithm would hold an echo back.
                let _ = stream.set_nodelay(true);
                server.accept(stream, peer);
            }
            restart = &mut next_restart => return Some(restart),
            () = stop_requested.cancelled() => return None,
        }
    }
}

fn listen(address: SocketAddr) -> io::Result<TcpListener> {
    let socket = if address.is_ipv4() {
        TcpSocket::new_v4()
    } else {
        TcpSocket::new_v6()
    }?;
    socket.set_reuseaddr(true)?;
    socket.bind(address)?;
    socket.listen(BACKLOG)
}
