//! What passes between a server and a host.
//!
//! A link is HTTP/2 over any pipe of bytes, which gives each stream a window of its own. Only the
//! server opens streams, and each begins with a [`Request`].

mod carrying;
mod messages;
mod stream;
pub mod websocket;

use std::time::Duration;

use rustix::time::{ClockId, clock_gettime};

pub(crate) use carrying::{STALLED, carry};
pub use messages::*;
pub(crate) use stream::{Broken, Part, Receiver, Sender, Stream};

/// Goes up when an older end could not follow the messages. A host can run for months, so a server
/// speaks every released version.
pub const VERSION: u32 = 4;

/// The most that HTTP/2 allows, so that streams which nobody reads cannot starve the rest.
pub(crate) const CONNECTION_WINDOW: u32 = (1 << 31) - 1;

/// How far a link reaches.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Distance {
    Local,
    Remote,
}

impl Distance {
    /// What one stream may have on its way. On a slow link, an echo waits behind this much.
    pub(crate) fn stream_window(self) -> u32 {
        match self {
            Self::Local => 512 * 1024,
            Self::Remote => 64 * 1024,
        }
    }
}

/// Unlike `Instant`, it runs on while the machine is suspended.
pub(crate) fn time_since_boot() -> Duration {
    clock_gettime(ClockId::Boottime)
        .try_into()
        .unwrap_or_default()
}

/// Whether a server can drive a host that speaks this version. The error says what to do.
pub fn check_version(version: u32) -> Result<(), String> {
    match version {
        1..=VERSION => Ok(()),
        _ => Err(format!(
            "The host speaks version {version} of the link, and the server only up to {VERSION}. \
             Upgrade the server, or run the same release on both."
        )),
    }
}
