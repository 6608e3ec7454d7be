//! Limits that both ends observe.

use std::time::Duration;

/// Terminal bytes in one binary frame, in either direction.
pub const FRAME_BYTES: usize = 64 * 1024;
/// Input waiting for one terminal's program to read it.
pub const QUEUED_INPUT_BYTES: usize = 8 * 1024 * 1024;
/// Lines kept above the screen.
pub const SCROLLBACK_LINES: usize = 10_000;
/// Characters in a terminal's title.
pub const TITLE_CHARS: usize = 80;
/// Bytes in a chat message.
pub const MESSAGE_BYTES: usize = 64 * 1024;
/// Messages in one answer of `messages/list`.
pub const MESSAGES_IN_PAGE: u32 = 50;
/// Bytes in the body of a server function call.
pub const BODY_BYTES: usize = 1024 * 1024;
/// Bytes in an uploaded file.
pub const UPLOAD_BYTES: usize = 100 * 1024 * 1024;
/// From a socket's upgrade to its first `ack`.
pub const HANDSHAKE: Duration = Duration::from_secs(10);
/// Input that is older than this on arrival is dropped, for a client that asks for that.
pub const INPUT_AGE: Duration = Duration::from_secs(10);
/// Both ends give up a backfill once more output than this has followed its cut.
pub const OUTPUT_BEHIND_BACKFILL_BYTES: usize = 2 * 1024 * 1024;
/// The most text that a program may offer for the clipboard.
pub const COPY_BYTES: usize = 1024 * 1024;
/// A command that a watcher or a guest suggests.
pub const SUGGESTION_BYTES: usize = 1000;
/// The latest commands of a terminal that keep their marks.
pub const MARKED_COMMANDS: usize = 500;
/// Listening ports that are shown for one terminal.
pub const PORTS: usize = 16;
