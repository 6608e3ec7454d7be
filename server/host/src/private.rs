//! Folders and sockets that only this account may use.

use std::fs::{DirBuilder, Metadata};
use std::io;
use std::os::linux::net::SocketAddrExt;
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::os::unix::net::SocketAddr;
use std::path::Path;

use tokio::net::UnixStream;

/// Makes it and its parents, unless they are there.
pub fn create_folder(folder: &Path) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(folder)
}

/// An address that belongs to one file, and not to a copy of it.
///
/// It is abstract: a socket's path has at most 107 bytes, and a socket in the data folder would
/// trouble backups. Anyone can connect to such an address, so both ends check [`is_own_peer`].
pub fn address(file: &Metadata, name: &str) -> io::Result<SocketAddr> {
    SocketAddr::from_abstract_name(format!(
        "neural-terminal/{}-{}/{name}",
        file.dev(),
        file.ino()
    ))
}

/// It fails at once if nothing listens there, or if the listener's queue is full.
pub async fn connect(address: SocketAddr) -> io::Result<UnixStream> {
    UnixStream::connect_addr(&address.into()).await
}

/// Whether the other end runs as this account, or as root.
pub fn is_own_peer(stream: &UnixStream) -> bool {
    let own = rustix::process::geteuid().as_raw();
    stream
        .peer_cred()
        .is_ok_and(|peer| [own, 0].contains(&peer.uid()))
}

/// Whether the other end runs as that account.
pub fn is_peer(stream: &UnixStream, uid: u32) -> bool {
    stream.peer_cred().is_ok_and(|peer| peer.uid() == uid)
}
