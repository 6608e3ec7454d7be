//! The listening sockets: the one of `--listen`, and a second if `--expose` needs it.

use std::io::{self, ErrorKind};
use std::net::SocketAddr;

use anyhow::{Result, anyhow};
use axum::serve::Listener;
use tokio::net::{TcpListener, TcpSocket, TcpStream};

/// During a restart, every page's sockets and calls wait here.
const BACKLOG: u32 = 4096;

pub struct Ports {
    pub first: TcpListener,
    pub second: Option<TcpListener>,
}

impl Ports {
    /// Those that a restart has handed over are kept.
    pub fn open(
        address: SocketAddr,
        first: Option<std::net::TcpListener>,
        second: Option<std::net::TcpListener>,
    ) -> Result<Self> {
        let first = match first {
            Some(port) => TcpListener::from_std(port)?,
            None => listen(address).map_err(|error| {
                let remedy = if error.kind() == ErrorKind::AddrInUse {
                    "; stop what has the port, or choose another"
                } else {
                    ""
                };
                anyhow!("cannot listen on {address} (--listen): {error}{remedy}")
            })?,
        };
        Ok(Self {
            first,
            second: second.map(TcpListener::from_std).transpose()?,
        })
    }

    pub fn set_second(&mut self, wanted: Option<SocketAddr>) -> Result<()> {
        if self.second.as_ref().and_then(|port| port.local_addr().ok()) != wanted {
            self.second = None;
            self.second = wanted.map(listen_beside).transpose()?;
        }
        Ok(())
    }

    pub fn addresses(&self) -> io::Result<Vec<SocketAddr>> {
        [&self.first]
            .into_iter()
            .chain(&self.second)
            .map(TcpListener::local_addr)
            .collect()
    }

    /// axum's `accept` waits out errors such as running out of descriptors.
    pub async fn accept(&mut self) -> (TcpStream, SocketAddr) {
        let (stream, peer) = match &mut self.second {
            Some(second) => tokio::select! {
                accepted = Listener::accept(&mut self.first) => accepted,
                accepted = Listener::accept(second) => accepted,
            },
            None => Listener::accept(&mut self.first).await,
        };
        // Nagle's algorithm would hold an echo back.
        let _ = stream.set_nodelay(true);
        (stream, peer)
    }
}

/// For the second port, which no flag names outright.
pub fn listen_beside(address: SocketAddr) -> Result<TcpListener> {
    let port = address.port();
    listen(address).map_err(|error| {
        let remedy = match error.kind() {
            ErrorKind::AddrInUse => format!("the port is taken; stop what has it (ss -ltnp 'sport = :{port}' names it), or give --public-origin another port"),
            ErrorKind::PermissionDenied => format!("only root may use the port; allow it with: sudo sysctl net.ipv4.ip_unprivileged_port_start={port}"),
            ErrorKind::AddrNotAvailable => "that address is not this machine's; correct --public-origin, or start with --listen 0.0.0.0:PORT behind a router".into(),
            _ => error.to_string(),
        };
        anyhow!("cannot listen on {address}: {remedy}")
    })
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
