//! One connection to each other device in the room.

use std::collections::HashMap;

use model::notices::Topic;
use protocol::{Relay, VoiceDevice, VoiceId, VoiceSignal};
use web_sys::MediaStreamTrack;

use super::Voice;
use super::peer::Peer;

#[derive(Default)]
pub struct Mesh {
    peers: HashMap<VoiceId, Peer>,
    relay: Option<Relay>,
    track: Option<MediaStreamTrack>,
}

impl Mesh {
    /// Connects to the devices that are new in the room, and drops those that have gone.
    pub fn follow(&mut self, voice: Voice, own_id: VoiceId, room: &[VoiceDevice]) {
        self.peers
            .retain(|id, _| room.iter().any(|device| device.id == *id));
        for device in room.iter().filter(|device| device.id != own_id) {
            if self.peers.contains_key(&device.id) {
                continue;
            }
            match Peer::connect(
                voice,
                device,
                own_id > device.id,
                self.relay.as_ref(),
                self.track.clone(),
            ) {
                Ok(peer) => _ = self.peers.insert(device.id, peer),
                Err(_) => voice
                    .warnings
                    .raise(Topic::Call, "This browser cannot make voice calls."),
            }
        }
    }

    pub fn set_relay(&mut self, relay: Option<Relay>) {
        self.peers
            .values()
            .for_each(|peer| peer.renew(relay.as_ref()));
        self.relay = relay;
    }

    pub fn set_track(&mut self, track: Option<MediaStreamTrack>) {
        if track != self.track {
            self.peers
                .values()
                .for_each(|peer| peer.send_track(track.clone()));
            self.track = track;
        }
    }

    pub fn has_unconnected(&self) -> bool {
        !self.peers.values().all(Peer::is_connected)
    }

    pub fn deliver(&self, from: VoiceId, signal: VoiceSignal) {
        if let Some(peer) = self.peers.get(&from) {
            peer.receive(signal);
        }
    }

    pub fn levels(&self) -> Vec<(VoiceId, f64)> {
        self.peers
            .iter()
            .map(|(id, peer)| (*id, peer.level()))
            .collect()
    }

    pub fn play(&self) {
        self.peers.values().for_each(Peer::play);
    }
}
