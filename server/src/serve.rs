//! The server as a process: its ports, its signals, what it prints, and restarting in place.

use std::convert::Infallible;
use std::io::{self, IsTerminal, Write};
use std::net::SocketAddr;
use std::time::Duration;

use anyhow::{Result, anyhow};
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;

use crate::config::{Arguments, OnStop};
use crate::hosts::Hosting;
use crate::logging;
use crate::reach::{Plan, Ports, Reach, RunningTunnel, Upkeep};
use crate::restart::{Inheritance, Restart, Restarts};
use crate::server::Server;

/// Connections wait this long for a stored certificate to be loaded, and do not fail without it.
const HEAD_START: Duration = Duration::from_millis(200);
/// How long `restart` waits to hear whether `--expose` works.
const TIME_TO_SETTLE: Duration = Duration::from_secs(45);

/// Returns once a signal has stopped it.
pub fn run(arguments: &Arguments) -> Result<()> {
    let inherited = Inheritance::take()?;
    logging::start(arguments);
    host::process::prepare()?.block_on(serve(arguments, inherited))
}

enum Ending {
    Stop,
    Restart(Box<Restart>),
    /// At its first start, with the cause.
    Unreachable(String),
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
    let mut is_first_start = inherited.port.is_none();
    let mut ports = Ports::open(
        arguments.listen,
        inherited.port.take(),
        inherited.second_port.take(),
    )?;
    let address = ports.first.local_addr()?;
    let tunnel = inherited
        .tunnel
        .take()
        .map(|(output, facts)| RunningTunnel::take_over(output, &facts));
    let mut restarts = Restarts::new(arguments, address, inherited)?;
    let planned = Plan::read(arguments, address)
        .and_then(|plan| ports.set_second(plan.second_port).map(|()| plan));
    let Plan {
        reach,
        mut upkeep,
        warning,
        ..
    } = restarts.confess(planned).await?;
    warning.inspect(|problem| tracing::warn!(problem, "browsers will refuse the certificate"));
    if let Some(Ok(tunnel)) = tunnel {
        upkeep.inherit(tunnel, &reach).await;
    }
    loop {
        let started = Server::start_with(arguments, reach.clone(), Hosting::Apart).await;
        let server = restarts.confess(started).await?;
        restarts.listen(ports.addresses()?);
        let must_open = std::mem::take(&mut is_first_start) && !upkeep.needs_serving();
        let attend = attend(&server, &reach, address, &mut restarts, must_open);
        let ending = tokio::select! {
            ending = attend => ending,
            never = work(&server, &reach, &mut ports, &mut upkeep) => match never {},
            () = stop_requested.cancelled() => Ending::Stop,
        };
        let (on_stop, outcome) = match ending {
            Ending::Stop => (arguments.on_stop, Ok(())),
            // Shells from before a crash must not pay for a wrong flag.
            Ending::Unreachable(problem) => (OnStop::Keep, Err(anyhow!(problem))),
            Ending::Restart(restart) => {
                tracing::info!("restarting");
                server.make_way().await;
                match stop_requested.is_cancelled() {
                    // The new binary would never hear of it.
                    true => restarts.call_off().await,
                    false => restarts.carry_out(*restart, &ports, upkeep.tunnel()).await,
                }
                continue;
            }
        };
        drop((ports, restarts));
        tracing::info!("stopping");
        server.stop(on_stop).await;
        upkeep.end().await;
        return outcome;
    }
}

async fn work(
    server: &Server,
    reach: &Reach,
    ports: &mut Ports,
    upkeep: &mut Upkeep,
) -> Infallible {
    let accept = async {
        let _ = timeout(HEAD_START, reach.settled()).await;
        loop {
            let (stream, peer) = ports.accept().await;
            server.accept(stream, peer);
        }
    };
    tokio::select! {
        never = accept => never,
        never = upkeep.run(reach) => never,
    }
}

/// Says where the server is, to standard output and to whoever restarted it, and awaits the next restart.
async fn attend(
    server: &Server,
    reach: &Reach,
    address: SocketAddr,
    restarts: &mut Restarts,
    must_open: bool,
) -> Ending {
    if must_open {
        reach.settled().await;
        if let Some(problem) = reach.problem() {
            return Ending::Unreachable(problem);
        }
    }
    let scheme = if reach.tls.is_some() { "https" } else { "http" };
    let mut listening = format!("Listening on {scheme}://{address}\n");
    // The sign-in link must wait for its address. If that is known, both come in one write.
    if reach.problem().is_some() {
        print(&std::mem::take(&mut listening));
        let _ = timeout(TIME_TO_SETTLE, reach.settled()).await;
    }
    let mut changes = reach.changes();
    server.take_up_reach().await;
    print(&(listening + &sign_in_lines(server, reach)));
    announce(server, reach).await;
    restarts.report_start(server, reach).await;
    let follow = async {
        while changes.changed().await.is_ok() {
            server.take_up_reach().await;
            announce(server, reach).await;
        }
    };
    tokio::select! {
        restart = restarts.next(server) => Ending::Restart(restart.into()),
        () = follow => Ending::Stop,
    }
}

fn sign_in_lines(server: &Server, reach: &Reach) -> String {
    let Some(link) = server.sign_in_link() else {
        return String::new();
    };
    let path = &link[link.rfind('/').unwrap_or_default()..];
    let (public, local) = (reach.origins.public(), reach.origins.local());
    match reach.is_managed() && public != local {
        true => format!("Sign in: {public}{path}\nOr on this machine: {local}{path}\n"),
        false => format!("Sign in: {public}{path}\n"),
    }
}

async fn announce(server: &Server, reach: &Reach) {
    if let Some(announcement) = server.announcement(reach, io::stdout().is_terminal()).await {
        announcement.print();
    }
}

/// Whoever read the first lines may be long gone by a restart.
fn print(text: &str) {
    let _ = io::stdout().write_all(text.as_bytes());
}
