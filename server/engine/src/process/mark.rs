//! What tells a session of ours from a later one that was given the same id.
//!
//! It is a random soft limit on file locks. Linux has ignored that limit since 2.4, every child
//! inherits it, and /proc shows it. A variable would not do: `env -i` drops it, and a program that
//! sets its title writes over it.

use std::io;

use rustix::process::{Pid, Resource, Rlimit, getrlimit, prlimit};

/// More than any real limit, and less than "unlimited".
const LEAST: u64 = 1 << 62;

#[derive(Clone, Copy)]
pub struct Mark(pub u64);

impl Mark {
    pub fn random() -> Self {
        Self(LEAST + getrandom::u64().expect("Linux always has random bytes") % LEAST)
    }

    /// With `None`, on this process. It only makes system calls, so it is safe after a fork.
    pub fn put_on(self, process: Option<Pid>) -> io::Result<()> {
        let limit = Rlimit {
            current: Some(self.0),
            ..getrlimit(Resource::Locks)
        };
        Ok(prlimit(process, Resource::Locks, limit).map(drop)?)
    }

    pub fn is_on(self, process: Pid) -> bool {
        let limits = std::fs::read_to_string(format!("/proc/{}/limits", process.as_raw_pid()));
        limits.is_ok_and(|limits| limits.contains(&self.0.to_string()))
    }
}
