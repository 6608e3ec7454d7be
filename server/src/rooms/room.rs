//! The people in a Team Terminal. Nothing here reaches the PTY, the log or the store.

use std::sync::Arc;
use std::time::Duration;

use protocol::{Participant, ServerMessage, UserId};

use super::Outbox;
use super::voice::VoiceRoom;
use crate::rate_limit::RateLimit;

const EMOJI_COOLDOWN: Duration = Duration::from_millis(400);
const GIF_COOLDOWN: Duration = Duration::from_secs(2);
/// Coarse enough to say nothing about the rhythm of a password.
const TYPING_INTERVAL: Duration = Duration::from_secs(1);

pub struct Member {
    pub outbox: Arc<dyn Outbox>,
    pub person: Participant,
}

/// The limits are for each person, across their connections.
pub struct Room {
    members: Vec<Member>,
    pub voice: VoiceRoom,
    pub emoji: RateLimit<UserId>,
    pub gifs: RateLimit<UserId>,
    pub typing: RateLimit<UserId>,
}

impl Default for Room {
    fn default() -> Self {
        Self {
            members: Vec::new(),
            voice: VoiceRoom::default(),
            emoji: RateLimit::new(1, EMOJI_COOLDOWN),
            gifs: RateLimit::new(1, GIF_COOLDOWN),
            typing: RateLimit::new(1, TYPING_INTERVAL),
        }
    }
}

impl Room {
    /// Adds a connection, or replaces what is known of it.
    pub fn enter(&mut self, member: Member) {
        let before = self.participants();
        let outbox = member.outbox.clone();
        if let Ok(device) = self.voice.device(&outbox)
            && device.name != member.person.name
        {
            device.name.clone_from(&member.person.name);
            self.announce_voice();
        }
        let known = self
            .members
            .iter_mut()
            .find(|known| Arc::ptr_eq(&known.outbox, &outbox));
        let is_new = known.is_none();
        match known {
            Some(known) => *known = member,
            None => self.members.push(member),
        }
        if !self.announce_presence(&before) && is_new {
            outbox.post(&ServerMessage::Presence {
                participants: before,
            });
        }
        if is_new && !self.voice.is_empty() {
            outbox.post(&self.voice.roster());
        }
    }

    pub fn leave(&mut self, outbox: &Arc<dyn Outbox>) {
        let before = self.participants();
        self.members
            .retain(|member| !Arc::ptr_eq(&member.outbox, outbox));
        self.announce_presence(&before);
        self.leave_voice(outbox);
    }

    pub fn leave_voice(&mut self, outbox: &Arc<dyn Outbox>) {
        if self.voice.leave(outbox) {
            self.announce_voice();
        }
    }

    pub fn member(&self, outbox: &Arc<dyn Outbox>) -> Option<&Member> {
        self.members
            .iter()
            .find(|member| Arc::ptr_eq(&member.outbox, outbox))
    }

    pub fn user_ids(&self) -> Vec<UserId> {
        self.participants()
            .into_iter()
            .filter(|person| !person.guest)
            .map(|person| person.user_id)
            .collect()
    }

    pub fn tell_all(&self, message: &ServerMessage) {
        self.members
            .iter()
            .for_each(|member| member.outbox.post(message));
    }

    pub fn tell_others(&self, user_id: &UserId, message: &ServerMessage) {
        let others = self
            .members
            .iter()
            .filter(|member| member.person.user_id != *user_id);
        others.for_each(|member| member.outbox.post(message));
    }

    pub fn announce_voice(&self) {
        self.tell_all(&self.voice.roster());
    }

    /// Returns whether there was a change to announce.
    fn announce_presence(&self, before: &[Participant]) -> bool {
        let participants = self.participants();
        let has_changed = participants != before;
        if has_changed {
            self.tell_all(&ServerMessage::Presence { participants });
        }
        has_changed
    }

    /// One for each person, in the order of arrival.
    fn participants(&self) -> Vec<Participant> {
        let mut people: Vec<Participant> = Vec::new();
        for Member { person, .. } in &self.members {
            match people
                .iter_mut()
                .find(|known| known.user_id == person.user_id)
            {
                Some(known) => known.watch_only &= person.watch_only,
                None => people.push(person.clone()),
            }
        }
        people
    }
}
