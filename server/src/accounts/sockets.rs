//! Whose a TCP connection from this machine is, by the kernel's own table.

use std::net::{IpAddr, SocketAddr};

const TIME_WAIT: &str = "06";

/// Whether that account holds the socket that is connected from `peer` to our `port`.
pub async fn is_connection_of(uid: u32, peer: SocketAddr, port: u16) -> bool {
    let (table, octets) = match peer.ip().to_canonical() {
        IpAddr::V4(ip) => ("/proc/net/tcp", ip.octets().to_vec()),
        IpAddr::V6(ip) => ("/proc/net/tcp6", ip.octets().to_vec()),
    };
    let words = octets.as_chunks().0.iter();
    let address: String = words
        .map(|word| format!("{:08X}", u32::from_ne_bytes(*word)))
        .collect();
    let (from, to) = (
        format!("{address}:{:04X}", peer.port()),
        format!(":{port:04X}"),
    );
    let table = tokio::fs::read_to_string(table).await.unwrap_or_default();
    table.lines().any(
        |line| match line.split_whitespace().collect::<Vec<_>>()[..] {
            [_, local, remote, state, _, _, _, owner, ..] => {
                local == from
                    && remote.ends_with(&to)
                    && state != TIME_WAIT
                    && owner.parse() == Ok(uid)
            }
            _ => false,
        },
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_connection_is_its_makers_alone() {
        let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
        let address = listener.local_addr().unwrap();
        let client = std::net::TcpStream::connect(address).unwrap();
        let (peer, uid) = (
            client.local_addr().unwrap(),
            rustix::process::geteuid().as_raw(),
        );
        assert!(is_connection_of(uid, peer, address.port()).await);
        assert!(!is_connection_of(uid + 1, peer, address.port()).await);
        assert!(!is_connection_of(uid, peer, address.port() ^ 1).await);
    }
}
