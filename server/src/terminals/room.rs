//! The people in a Team Terminal. Nothing here reaches the PTY, the log or the store.

use std::sync::Arc;
use std::time::Duration;

use protocol::{Participant, ServerMessage};

use super::voice::VoiceRoom;
use crate::rate_limit::RateLimit;
use crate::web::socket::Connection;

const EMOJI_COOLDOWN: Duration = Duration::from_millis(400);
const GIF_COOLDOWN: Duration = Duration::from_secs(2);
/// Coarse enough to say nothing about the rhythm of a password.
const TYPING_INTERVAL: Duration = Duration::from_secs(1);

pub struct Member {
    pub connection: Arc<Connection>,
    pub person: Participant,
}

/// The limits are for each person, across their connections.
pub struct Room {
    members: Vec<Member>,
    pub voice: VoiceRoom,
    pub emoji: RateLimit,
    pub gifs: RateLimit,
    pub typing: RateLimit,
}

impl Default for Room {
    fn default() -> Self {
        let [emoji, gifs, typing] = [EMOJI_COOLDOWN, GIF_COOLDOWN, TYPING_INTERVAL]
            .map(|interval| RateLimit::new(1, interval));
        Self { members: Vec::new(), voice: VoiceRoom::default(), emoji, gifs, typing }
    }
}

impl Room {
    /// Adds a connection, or replaces what is known of it.
    pub fn enter(&mut self, member: Member) {
        let before = self.participants();
        let connection = member.connection.clone();
        if let Ok(device) = self.voice.device(&connection)
            && device.name != member.person.name
        {
            device.name.clone_from(&member.person.name);
            self.announce_voice();
        }
        let known =
            self.members.iter_mut().find(|known| Arc::ptr_eq(&known.connection, &connection));
        let is_new = known.is_none();
        match known {
            Some(known) => *known = member,
            None => self.members.push(member),
        }
        if !self.announce_presence(&before) && is_new {
            connection.post(&ServerMessage::Presence { participants: before });
        }
        if is_new && !self.voice.is_empty() {
            connection.post(&self.voice.roster());
        }
    }

    pub fn leave(&mut self, connection: &Arc<Connection>) {
        let before = self.participants();
        self.members.retain(|member| !Arc::ptr_eq(&member.connection, connection));
        self.announce_presence(&before);
        if self.voice.leave(connection) {
            self.announce_voice();
        }
    }

    pub fn user_ids(&self) -> Vec<String> {
        self.participants().into_iter().map(|person| person.user_id).collect()
    }

    pub fn tell_all(&self, message: &ServerMessage) {
        self.members.iter().for_each(|member| member.connection.post(message));
    }

    pub fn tell_others(&self, user_id: &str, message: &ServerMessage) {
        let others = self.members.iter().filter(|member| member.person.user_id != user_id);
        others.for_each(|member| member.connection.post(message));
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
            match people.iter_mut().find(|known| known.user_id == person.user_id) {
                Some(known) => known.watch_only &= person.watch_only,
                None => people.push(person.clone()),
            }
        }
        people
    }
}
