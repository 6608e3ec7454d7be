//! The loopback addresses at which a terminal's processes listen, from /proc.

use std::collections::HashSet;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use rustix::process::Pid;

use super::members;

/// Terminals that look within this time of each other share one reading of the machine's table.
pub const TABLE_LASTS: Duration = Duration::from_millis(100);
const LISTENING: &str = "0A";

/// Each socket's inode, and where loopback reaches it.
type Table = Arc<[(u64, SocketAddr)]>;

#[derive(Default)]
pub struct Listeners {
    table: Table,
    own: Vec<SocketAddr>,
}

impl Listeners {
    /// In order of their ports. It reads the processes only when the machine's listeners have changed.
    pub fn of(&mut self, session: Pid) -> Vec<SocketAddr> {
        let table = table();
        if table != self.table {
            let held: HashSet<_> = members::with_descendants(session)
                .into_iter()
                .flat_map(sockets)
                .collect();
            self.own = table
                .iter()
                .filter(|(inode, _)| held.contains(inode))
                .map(|(_, address)| *address)
                .collect();
            self.own.sort_by_key(SocketAddr::port);
            self.own.dedup_by_key(|address| address.port());
            self.table = table;
        }
        self.own.clone()
    }
}

fn table() -> Table {
    static LAST: Mutex<Option<(Instant, Table)>> = Mutex::new(None);
    let mut last = LAST.lock();
    last.take_if(|(read, _)| read.elapsed() >= TABLE_LASTS);
    let read = || {
        let started = Instant::now();
        let text = ["/proc/net/tcp", "/proc/net/tcp6"]
            .map(|path| std::fs::read_to_string(path).unwrap_or_default());
        (
            started,
            text.iter()
                .flat_map(|text| text.lines())
                .filter_map(listener)
                .collect(),
        )
    };
    last.get_or_insert_with(read).1.clone()
}

fn listener(line: &str) -> Option<(u64, SocketAddr)> {
    let fields: Vec<_> = line.split_whitespace().collect();
    let [_, local, _, LISTENING, _, _, _, _, _, inode, ..] = fields[..] else {
        return None;
    };
    let (words, port) = local.split_once(':')?;
    // Each word of an address is printed as the machine stores it.
    let word = |index: usize| {
        Some(
            u32::from_str_radix(words.get(8 * index..8 * index + 8)?, 16)
                .ok()?
                .to_ne_bytes(),
        )
    };
    let ip = match word(1) {
        None => IpAddr::from(word(0)?),
        Some(second) => IpAddr::from(
            <[u8; 16]>::try_from([word(0)?, second, word(2)?, word(3)?].concat()).ok()?,
        ),
    };
    let ip = match ip.to_canonical() {
        IpAddr::V4(Ipv4Addr::UNSPECIFIED) => Ipv4Addr::LOCALHOST.into(),
        IpAddr::V6(Ipv6Addr::UNSPECIFIED) => Ipv6Addr::LOCALHOST.into(),
        ip => ip.is_loopback().then_some(ip)?,
    };
    Some((
        inode.parse().ok()?,
        SocketAddr::new(ip, u16::from_str_radix(port, 16).ok()?),
    ))
}

fn sockets(pid: Pid) -> impl Iterator<Item = u64> {
    let descriptors = std::fs::read_dir(format!("/proc/{}/fd", pid.as_raw_pid()));
    descriptors
        .into_iter()
        .flatten()
        .flatten()
        .filter_map(|descriptor| {
            let target = std::fs::read_link(descriptor.path()).ok()?;
            target
                .to_str()?
                .strip_prefix("socket:[")?
                .strip_suffix(']')?
                .parse()
                .ok()
        })
}
