//! What a socket does in a Team Terminal: presence, typing, reactions and voice.

use std::convert::Infallible;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use protocol::{
    ApiError, ClientMessage, ErrorCode, Participant, Reaction, Scope, ServerMessage, VoiceId,
};

use super::Session;
use crate::terminals::room::Member;
use crate::{relay, store};

impl Session {
    fn is_team(&self) -> bool {
        self.entry.ownership.scope == Scope::Team
    }

    fn name(&self) -> String {
        self.app.people.directory().name(&self.caller.user_id)
    }

    /// Tells the room of this connection as it now is, from the moment that it is shown output.
    pub(super) fn be_present(&self) {
        if self.is_team() && self.has_sent_frame.load(Relaxed) {
            let person = Participant {
                user_id: self.caller.user_id.clone(),
                name: self.name(),
                watch_only: self.watch_only.load(Relaxed),
            };
            self.entry.room.lock().enter(Member { connection: self.connection.clone(), person });
            self.app.terminals.registry.note_change();
        }
    }

    /// Keeps the name that others see, and the relay's credentials, current.
    pub(super) async fn stay_current(&self) -> Infallible {
        let mut directory = self.app.people.changes();
        let mut renewals = tokio::time::interval(relay::RENEW_AFTER);
        loop {
            tokio::select! {
                Ok(()) = directory.changed() => self.be_present(),
                _ = renewals.tick() => {
                    if let Ok(device) = self.entry.room.lock().voice.device(&self.connection) {
                        self.send_relay(device.id);
                    }
                }
            }
        }
    }

    pub(super) fn announce_typing(&self) {
        if self.is_team() {
            let mut room = self.entry.room.lock();
            if room.typing.allows(&self.caller.user_id, Instant::now()) {
                room.tell_others(
                    &self.caller.user_id,
                    &ServerMessage::Typing { name: self.name() },
                );
            }
        }
    }

    pub(super) fn handle_team(&self, message: ClientMessage) -> Result<(), ApiError> {
        if !self.is_team() {
            return Err(ErrorCode::WrongState.with("Reactions and voice are for Team Terminals."));
        }
        if !self.has_sent_frame.load(Relaxed) {
            return Err(ErrorCode::WrongState.with("Wait for the first frame before this."));
        }
        match message {
            ClientMessage::Reaction { emoji: Some(emoji), gif_token: None } => {
                self.react_with_emoji(&emoji)
            }
            ClientMessage::Reaction { emoji: None, gif_token: Some(token) } => {
                self.react_with_gif(&token)
            }
            ClientMessage::Reaction { .. } => {
                Err(ErrorCode::BadInput.with("A reaction has an emoji or a gif_token."))
            }
            ClientMessage::VoiceJoin => self
                .join_voice()
                .inspect_err(|_| self.connection.post(&ServerMessage::VoiceRefused)),
            ClientMessage::VoiceLeave => {
                let mut room = self.entry.room.lock();
                if room.voice.leave(&self.connection) {
                    room.announce_voice();
                }
                Ok(())
            }
            ClientMessage::VoiceMute { muted } => {
                let mut room = self.entry.room.lock();
                if std::mem::replace(&mut room.voice.device(&self.connection)?.muted, muted)
                    != muted
                {
                    room.announce_voice();
                }
                Ok(())
            }
            ClientMessage::VoiceSignal { to, signal } => {
                self.entry.room.lock().voice.relay(&self.connection, to, signal, Instant::now())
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
        let gifs = &self.app.terminals.settings.gifs;
        let offer = gifs.offer(token, &self.caller.user_id, &self.entry.id)?;
        self.react(Reaction::Gif(offer.gif.clone()))?;
        gifs.note_shared(offer);
        Ok(())
    }

    fn react(&self, reaction: Reaction) -> Result<(), ApiError> {
        let mut room = self.entry.room.lock();
        let cooldown =
            if matches!(reaction, Reaction::Emoji(_)) { &mut room.emoji } else { &mut room.gifs };
        if !cooldown.allows(&self.caller.user_id, Instant::now()) {
            return Err(ErrorCode::Cooldown.with("Wait a moment before reacting again."));
        }
        room.tell_all(&ServerMessage::Reaction { name: self.name(), reaction });
        Ok(())
    }

    fn join_voice(&self) -> Result<(), ApiError> {
        if !self.entry.is_running() {
            return Err(
                ErrorCode::WrongState.with("This terminal has ended, and its voice room with it.")
            );
        }
        let mut room = self.entry.room.lock();
        self.send_relay(room.voice.join(&self.connection, self.name())?);
        room.announce_voice();
        Ok(())
    }

    fn send_relay(&self, id: VoiceId) {
        let relay = self
            .app
            .terminals
            .settings
            .relay
            .as_ref()
            .map(|issuer| issuer.issue(&self.caller.user_id, store::now()));
        self.connection.post(&ServerMessage::VoiceJoined { id, relay });
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        if self.is_team() {
            self.entry.room.lock().leave(&self.connection);
            self.app.terminals.registry.note_change();
        }
    }
}
