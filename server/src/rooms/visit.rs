//! One connection's time in a room.

use std::convert::Infallible;
use std::sync::Arc;

use parking_lot::Mutex;
use protocol::{
    ApiError, ClientMessage, ErrorCode, Participant, Reaction, ServerMessage, UserId, VoiceId,
};
use tokio::time::Instant;

use super::room::{Member, Room};
use super::{Outbox, Rooms, relay};
use crate::store;
use crate::terminals::Entry;

/// Leaves the room when it is dropped.
pub struct Visit {
    rooms: Arc<Rooms>,
    room: Arc<Mutex<Room>>,
    entry: Arc<Entry>,
    user_id: UserId,
    outbox: Arc<dyn Outbox>,
}

impl Visit {
    pub(super) fn new(
        rooms: Arc<Rooms>,
        room: Arc<Mutex<Room>>,
        entry: Arc<Entry>,
        user_id: UserId,
        outbox: Arc<dyn Outbox>,
    ) -> Self {
        Self {
            rooms,
            room,
            entry,
            user_id,
            outbox,
        }
    }

    fn name(&self) -> String {
        self.rooms.roster.directory().name(&self.user_id)
    }

    /// Tells the room of this connection as it now is.
    pub fn be_present(&self, watch_only: bool) {
        let person = Participant {
            user_id: self.user_id.clone(),
            name: self.name(),
            watch_only,
            guest: false,
        };
        let mut room = self.room.lock();
        room.enter(Member {
            outbox: self.outbox.clone(),
            person,
        });
        self.entry.set_participants(room.user_ids());
    }

    /// Keeps the name that others see, and the relay's credentials, current.
    pub async fn stay_current(&self) -> Infallible {
        let mut standing = self.rooms.roster.standing(&self.user_id);
        let mut renewals = tokio::time::interval(relay::RENEW_AFTER);
        loop {
            tokio::select! {
                Ok(()) = standing.changed() => self.take_new_name(),
                _ = renewals.tick() => self.renew_relay(),
            }
        }
    }

    fn take_new_name(&self) {
        let watch_only = self
            .room
            .lock()
            .member(&self.outbox)
            .map(|member| member.person.watch_only);
        if let Some(watch_only) = watch_only {
            self.be_present(watch_only);
        }
    }

    fn renew_relay(&self) {
        if let Ok(device) = self.room.lock().voice.device(&self.outbox) {
            self.send_relay(device.id);
        }
    }

    pub fn announce_typing(&self) {
        let mut room = self.room.lock();
        if room.typing.allows(&self.user_id, Instant::now()) {
            room.tell_others(&self.user_id, &ServerMessage::Typing { name: self.name() });
        }
    }

    /// Takes a reaction or a voice message.
    pub fn handle(&self, message: ClientMessage) -> Result<(), ApiError> {
        if self.room.lock().member(&self.outbox).is_none() {
            return Err(ErrorCode::WrongState.with("Wait for the first frame before this."));
        }
        match message {
            ClientMessage::Reaction {
                emoji: Some(emoji),
                gif_token: None,
            } => self.react_with_emoji(&emoji),
            ClientMessage::Reaction {
                emoji: None,
                gif_token: Some(token),
            } => self.react_with_gif(&token),
            ClientMessage::Reaction { .. } => {
                Err(ErrorCode::BadInput.with("A reaction has an emoji or a gif_token."))
            }
            ClientMessage::VoiceJoin => self
                .join_voice()
                .inspect_err(|_| self.outbox.post(&ServerMessage::VoiceRefused)),
            ClientMessage::VoiceLeave => {
                self.room.lock().leave_voice(&self.outbox);
                Ok(())
            }
            ClientMessage::VoiceMute { muted } => self.set_muted(muted),
            ClientMessage::VoiceSignal { to, signal } => {
                self.room
                    .lock()
                    .voice
                    .relay(&self.outbox, to, signal, Instant::now())
            }
            _ => Ok(()),
        }
    }

    fn react_with_emoji(&self, text: &str) -> Result<(), ApiError> {
        let emoji = emojis::get(text)
            .ok_or_else(|| ErrorCode::BadInput.with("A reaction must be one emoji."))?;
        self.react(Reaction::Emoji(emoji.as_str().into()))
    }

    fn react_with_gif(&self, token: &str) -> Result<(), ApiError> {
        let offer = self
            .rooms
            .gifs
            .offer(token, &self.user_id, &self.entry.id)?;
        self.react(Reaction::Gif(offer.gif.clone()))?;
        self.rooms.gifs.note_shared(offer);
        Ok(())
    }

    fn react(&self, reaction: Reaction) -> Result<(), ApiError> {
        let mut room = self.room.lock();
        let cooldown = match reaction {
            Reaction::Emoji(_) => &mut room.emoji,
            Reaction::Gif(_) => &mut room.gifs,
        };
        if !cooldown.allows(&self.user_id, Instant::now()) {
            return Err(ErrorCode::Cooldown.with("Wait a moment before reacting again."));
        }
        room.tell_all(&ServerMessage::Reaction {
            name: self.name(),
            reaction,
        });
        Ok(())
    }

    fn join_voice(&self) -> Result<(), ApiError> {
        if !self.entry.is_running() {
            return Err(
                ErrorCode::WrongState.with("This terminal has ended, and its voice room with it.")
            );
        }
        let mut room = self.room.lock();
        self.send_relay(room.voice.join(&self.outbox, self.name())?);
        room.announce_voice();
        Ok(())
    }

    fn set_muted(&self, muted: bool) -> Result<(), ApiError> {
        let mut room = self.room.lock();
        let device = room.voice.device(&self.outbox)?;
        if device.muted != muted {
            device.muted = muted;
            room.announce_voice();
        }
        Ok(())
    }

    fn send_relay(&self, id: VoiceId) {
        let issuer = self.rooms.relay.as_ref();
        let relay = issuer.map(|issuer| issuer.issue(&self.user_id, store::now()));
        self.outbox.post(&ServerMessage::VoiceJoined { id, relay });
    }
}

impl Drop for Visit {
    fn drop(&mut self) {
        let mut room = self.room.lock();
        room.leave(&self.outbox);
        self.entry.set_participants(room.user_ids());
    }
}
