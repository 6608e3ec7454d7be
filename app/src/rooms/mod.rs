//! A Team Terminal's room: presence, reactions, watching and voice.

mod emoji_picker;
mod gif_picker;
mod overlays;
mod rail;
mod voice;
mod watching;

use std::time::Duration;

use leptos::prelude::*;
use protocol::{ClientMessage, Participant, Reaction, ServerMessage, TerminalId, TerminalInfo};

use crate::net::Connection;
use crate::ui::Warnings;
pub use overlays::{Reactions, Typing};
pub use rail::{BareRail, Rail};
use voice::Voice;
pub use voice::{Calls, OpenMicrophone, VoiceBar};

const EMOJI_SHOWN_FOR: Duration = Duration::from_millis(1800);
const GIF_SHOWN_FOR: Duration = Duration::from_secs(5);
const TYPING_SHOWN_FOR: Duration = Duration::from_millis(1600);
const MOST_AT_ONCE: usize = 3;

/// Things that show for a while, at most three at once, each under a key of its own.
struct Fleeting<T>(RwSignal<Vec<(u32, T)>>, StoredValue<u32>);

impl<T> Clone for Fleeting<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Fleeting<T> {}

impl<T: Send + Sync + 'static> Fleeting<T> {
    fn new() -> Self {
        Self(RwSignal::default(), StoredValue::new(0))
    }

    fn show(self, item: T, duration: Duration) {
        let Self(shown, count) = self;
        *count.write_value() += 1;
        let key = count.get_value();
        shown.update(|shown| {
            shown.push((key, item));
            shown.drain(..shown.len().saturating_sub(MOST_AT_ONCE));
        });
        set_timeout(
            move || _ = shown.try_update(|shown| shown.retain(|(own, _)| *own != key)),
            duration,
        );
    }
}

#[derive(Clone, Copy)]
pub struct Room {
    pub watch_only: RwSignal<bool>,
    participants: RwSignal<Vec<Participant>>,
    typing: Fleeting<String>,
    /// Each with its sender's name.
    reactions: Fleeting<(String, Reaction)>,
    pub voice: Voice,
}

impl Room {
    pub fn new(
        terminal_id: TerminalId,
        connection: Connection,
        warnings: Warnings,
        info: Memo<Option<TerminalInfo>>,
    ) -> Self {
        let room = Self {
            watch_only: watching::remembered(terminal_id),
            participants: RwSignal::default(),
            typing: Fleeting::new(),
            reactions: Fleeting::new(),
            voice: Voice::new(connection, warnings, info),
        };
        Effect::new(move || {
            connection.state.track();
            connection.send(&ClientMessage::WatchOnly {
                on: room.watch_only.get(),
            });
            if connection.link().is_none() {
                room.participants.write().clear();
            }
        });
        room
    }

    pub fn handle(self, message: ServerMessage) {
        match message {
            ServerMessage::Presence { participants } => self.participants.set(participants),
            ServerMessage::Typing { name } => {
                self.typing.0.write().retain(|(_, typist)| *typist != name);
                self.typing.show(name, TYPING_SHOWN_FOR);
            }
            ServerMessage::Reaction { name, reaction } => {
                let duration = if matches!(reaction, Reaction::Gif(_)) {
                    GIF_SHOWN_FOR
                } else {
                    EMOJI_SHOWN_FOR
                };
                self.reactions.show((name, reaction), duration);
            }
            other => self.voice.handle(other),
        }
    }
}
