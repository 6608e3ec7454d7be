//! The types that the server and its clients share. `docs/api.md` describes them on the wire.

pub mod agent;
mod appearance;
mod attention;
pub mod chat;
mod error;
mod events;
mod files;
mod frame;
mod grid;
mod ids;
pub mod keys;
pub mod limits;
mod machine;
mod mention;
mod palette;
mod people;
mod reach;
mod reactions;
mod sharing;
mod socket;
mod team;
mod terminal;
pub mod titles;
#[cfg(test)]
mod typescript;
mod upload;
mod voice;

pub use appearance::{Appearance, AppearanceChange, Cursor, Look, Scheme};
pub use attention::{
    Attention, AttentionKind, LONG_COMMAND_MS, Notice, NtfyAddress, Progress, PushKey, PushTest,
    Subject, command_outcome, program_name,
};
pub use error::{ApiError, ErrorCode};
pub use events::{EVENTS_PATH, PageEvent, PageRequest};
pub use files::{
    CommandRef, DOWNLOAD_PATH, FileInfo, FileKind, FileView, FoundFiles, MarkedCommand, Preview,
    is_own_machine,
};
pub use frame::{Frame, FrameKind};
pub use grid::GridSize;
pub use ids::{
    BootId, ChannelId, ChatId, DeviceId, GuestId, HostId, ImageId, LaunchId, LinkId, MachineId,
    RowId, SuggestionId, TerminalId, TokenId, UserId,
};
pub use machine::{MachineInfo, MachineInvitation, MachineList};
pub use mention::{after_mentions, mentions_alshival, starts_with_name};
pub use palette::{Palette, Rgb, Theme};
pub use people::{GitIdentity, Role, SignInLink, SignedIn, SignedInDevice, User};
pub use reach::{Exposure, Reach, Trust};
pub use reactions::{Emoji, EmojiGroup, GIF_ORIGINS, Gif, GifPage, OfferedGif, Reaction};
pub use sharing::{GUEST_PATH, Guest, GuestLink, Sharing, Suggestion};
pub use socket::{
    ClientMessage, CopyOffer, Participant, SOCKET_PATH, SUBPROTOCOL, ServerMessage,
    TICKET_SUBPROTOCOL_PREFIX, close_code,
};
pub use team::{Audience, Channel, ChannelMessage, ChannelStanding, MessagePage, Team};
pub use terminal::{
    Activity, AgentMode, EndedTerminals, FinishedCommand, Inspection, MatchCount, Program, Scope,
    Status, TerminalCounts, TerminalInfo, TerminalList, TerminalText, Ticket,
};
pub use upload::{UPLOAD_PATH, Uploaded, upload_too_large};
pub use voice::{Relay, VoiceDevice, VoiceId, VoiceSignal};

/// The reply of a call that has nothing to report.
#[derive(Clone, Copy, Debug, serde::Serialize, serde::Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Done {}
