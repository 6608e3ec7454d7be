//! The descriptors that stay open through an `exec`. Every later release must take them in this form.

#![allow(unsafe_code, reason = "descriptors cross an exec only as numbers")]

use std::io;
use std::net::TcpListener;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, FromRawFd, OwnedFd};
use std::os::unix::net::{UnixListener, UnixStream};
use std::os::unix::process::CommandExt;
use std::process::Command;

use anyhow::{Context, Result};
use rustix::io::{FdFlags, fcntl_setfd};

use crate::reach::{Ports, RunningTunnel};

/// The process id, and the descriptors of [`Inheritance`] in order, with `-` for one that is absent.
const VARIABLE: &str = "NEURAL_TERMINAL_INHERITANCE";

/// What is known of the tunnel whose output is the last of them.
const TUNNEL_VARIABLE: &str = "NEURAL_TERMINAL_TUNNEL";

#[derive(Default)]
pub struct Inheritance {
    pub port: Option<TcpListener>,
    pub control: Option<UnixListener>,
    pub requester: Option<UnixStream>,
    pub second_port: Option<TcpListener>,
    pub tunnel: Option<(OwnedFd, String)>,
}

impl Inheritance {
    /// Call it once, before anything is opened.
    pub fn take() -> Result<Self> {
        let value = std::env::var(VARIABLE).unwrap_or_default();
        let mut words = value.split(' ');
        if words.next() != Some(&std::process::id().to_string()) {
            return Ok(Self::default());
        }
        super::signals::admit_stops();
        let mut next = || -> Result<Option<OwnedFd>> {
            let Some(number) = words.next().and_then(|word| word.parse().ok()) else {
                return Ok(None);
            };
            // SAFETY: this very process left it open before its exec, and nothing else owns it.
            let descriptor = unsafe { OwnedFd::from_raw_fd(number) };
            fcntl_setfd(&descriptor, FdFlags::CLOEXEC).context("a restart's socket is missing")?;
            Ok(Some(descriptor))
        };
        Ok(Self {
            port: next()?.map(Into::into),
            control: next()?.map(Into::into),
            requester: next()?.map(Into::into),
            second_port: next()?.map(Into::into),
            tunnel: next()?.zip(std::env::var(TUNNEL_VARIABLE).ok()),
        })
    }
}

/// Becomes `command`. If that fails, all is as it was.
pub fn exec(
    mut command: Command,
    ports: &Ports,
    control: Option<&impl AsFd>,
    requester: Option<&impl AsFd>,
    tunnel: Option<&RunningTunnel>,
) -> io::Error {
    let (tunnel, facts) = tunnel.map(RunningTunnel::hand_over).unzip();
    command.env(TUNNEL_VARIABLE, facts.unwrap_or_default());
    let descriptors = [
        Some(ports.first.as_fd()),
        control.map(AsFd::as_fd),
        requester.map(AsFd::as_fd),
        ports.second.as_ref().map(AsFd::as_fd),
        tunnel,
    ];
    let set_all = |flags| {
        descriptors
            .iter()
            .flatten()
            .try_for_each(|descriptor| fcntl_setfd(descriptor, flags))
    };
    let word = |descriptor: Option<BorrowedFd>| {
        descriptor.map_or("-".into(), |open| open.as_raw_fd().to_string())
    };
    command.env(
        VARIABLE,
        format!("{} {}", std::process::id(), descriptors.map(word).join(" ")),
    );
    let error = set_all(FdFlags::empty())
        .map_or_else(Into::into, |()| super::signals::guard(|| command.exec()));
    let _ = set_all(FdFlags::CLOEXEC);
    error
}
