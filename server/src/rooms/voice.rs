//! Who is in a terminal's voice room, and the signals between them.

use std::sync::Arc;
use std::time::Duration;

use tokio::time::Instant;

use protocol::{ApiError, ErrorCode, ServerMessage, VoiceDevice, VoiceId, VoiceSignal};

use super::Outbox;
use crate::rate_limit::RateLimit;

/// Each device sends its audio to every other.
const MAX_DEVICES: usize = 8;
/// An audio-only description is about 2 KiB.
const SIGNAL_BYTES: usize = 16 * 1024;
/// Room for the candidates of seven peers at once, and then a trickle.
const SIGNAL_BURST: u32 = 400;
const SIGNAL_INTERVAL: Duration = Duration::from_millis(50);

pub struct VoiceRoom {
    devices: Vec<(Arc<dyn Outbox>, VoiceDevice)>,
    last_id: VoiceId,
    signals: RateLimit<VoiceId>,
}

impl Default for VoiceRoom {
    fn default() -> Self {
        Self {
            devices: Vec::new(),
            last_id: 0,
            signals: RateLimit::new(SIGNAL_BURST, SIGNAL_INTERVAL),
        }
    }
}

impl VoiceRoom {
    pub fn is_empty(&self) -> bool {
        self.devices.is_empty()
    }

    pub fn roster(&self) -> ServerMessage {
        ServerMessage::VoiceRoom {
            devices: self
                .devices
                .iter()
                .map(|(_, device)| device.clone())
                .collect(),
        }
    }

    pub fn device(&mut self, outbox: &Arc<dyn Outbox>) -> Result<&mut VoiceDevice, ApiError> {
        let own = self
            .devices
            .iter_mut()
            .find(|(own, _)| Arc::ptr_eq(own, outbox));
        own.map(|(_, device)| device)
            .ok_or_else(|| ErrorCode::NotInVoice.with("Join voice first."))
    }

    /// Joining again starts afresh, under a new id.
    pub fn join(&mut self, outbox: &Arc<dyn Outbox>, name: String) -> Result<VoiceId, ApiError> {
        self.leave(outbox);
        if self.devices.len() == MAX_DEVICES {
            return Err(ErrorCode::OverLimit.with(format!(
                "The voice room is full: it holds {MAX_DEVICES} devices."
            )));
        }
        self.last_id = self.last_id.wrapping_add(1);
        self.devices.push((
            outbox.clone(),
            VoiceDevice {
                id: self.last_id,
                name,
                muted: true,
            },
        ));
        Ok(self.last_id)
    }

    /// Returns whether it was in the room.
    pub fn leave(&mut self, outbox: &Arc<dyn Outbox>) -> bool {
        self.devices
            .extract_if(.., |(own, _)| Arc::ptr_eq(own, outbox))
            .count()
            > 0
    }

    pub fn relay(
        &mut self,
        sender: &Arc<dyn Outbox>,
        to: VoiceId,
        signal: VoiceSignal,
        now: Instant,
    ) -> Result<(), ApiError> {
        let from = self.device(sender)?.id;
        if let VoiceSignal::Offer(text) | VoiceSignal::Answer(text) | VoiceSignal::Candidate(text) =
            &signal
            && text.len() > SIGNAL_BYTES
        {
            return Err(ErrorCode::TooLarge.with("A voice signal can have at most 16 KiB."));
        }
        if !self.signals.allows(&from, now) {
            return Err(ErrorCode::OverLimit.with("Too many voice signals."));
        }
        let receiver = self
            .devices
            .iter()
            .find(|(_, device)| device.id == to && to != from);
        let (receiver, _) = receiver
            .ok_or_else(|| ErrorCode::NotInVoice.with("That device is not in the voice room."))?;
        receiver.post(&ServerMessage::VoiceSignal { from, signal });
        Ok(())
    }
}
