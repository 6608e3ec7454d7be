//! The connection to one other device.
//!
//! Only the later of the two to join makes offers, so offers never collide. Audio is negotiated
//! both ways from the start, so unmuting only attaches a track.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::time::Duration;

use futures::StreamExt;
use futures::channel::mpsc::{Receiver, Sender, channel};
use futures::future::{AbortHandle, abortable, join};
use js_sys::{Array, JSON};
use leptos::prelude::*;
use model::notices::Topic;
use protocol::{ClientMessage, Relay, VoiceDevice, VoiceId, VoiceSignal};
use serde_json::json;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::{
    HtmlAudioElement, MediaStream, MediaStreamTrack, RtcPeerConnection, RtcPeerConnectionState,
    RtcRtpTransceiver, RtcRtpTransceiverDirection, RtcSdpType, RtcSessionDescriptionInit,
};

use super::Voice;
use crate::ui::js::{get, listener, object, set};
use crate::ui::task::sleep;

/// Signals waiting for the one before to be applied. More are dropped, and a restart mends that.
const WAITING_SIGNALS: usize = 128;
const CHECK_INTERVAL: Duration = Duration::from_secs(1);
/// Checks without a path before ICE is restarted. A browser can take half a minute to say
/// "failed", and never does if it has no candidates at all.
const PATIENCE: u32 = 10;

/// Dropping it hangs up.
pub struct Peer {
    call: Rc<Call>,
    signals: RefCell<Sender<VoiceSignal>>,
    task: AbortHandle,
}

struct Call {
    voice: Voice,
    to: VoiceId,
    makes_offers: bool,
    connection: RtcPeerConnection,
    speaker: HtmlAudioElement,
    track: RefCell<Option<MediaStreamTrack>>,
    /// Since the path was last found wanting.
    was_offered: Cell<bool>,
    /// What is shown while there is no path.
    failure: String,
    /// The warning that shows `failure`, while it may be up.
    warning: std::cell::Cell<Option<u32>>,
}

/// With no relay there is no ICE server at all, so no third party is contacted.
fn ice_servers(relay: Option<&Relay>) -> JsValue {
    object(json!(Vec::from_iter(relay))).into()
}

impl Peer {
    pub fn connect(
        voice: Voice,
        device: &VoiceDevice,
        makes_offers: bool,
        relay: Option<&Relay>,
        track: Option<MediaStreamTrack>,
    ) -> Result<Self, JsValue> {
        let configuration = js_sys::Object::new();
        set(&configuration, "iceServers", &ice_servers(relay));
        let connection = RtcPeerConnection::new_with_configuration(configuration.unchecked_ref())?;
        let to = device.id;
        connection.set_onicecandidate(Some(&listener(move |event| {
            let candidate = Some(get(&event, &["candidate"])).filter(JsValue::is_object);
            if let Some(json) = candidate.and_then(|candidate| JSON::stringify(&candidate).ok()) {
                voice.connection.send(&ClientMessage::VoiceSignal {
                    to,
                    signal: VoiceSignal::Candidate(json.into()),
                });
            }
        })));
        let failure = match relay {
            Some(_) => format!(
                "Voice cannot reach {}, directly or through the relay. Trying again.",
                device.name
            ),
            None => format!(
                "Voice cannot reach {} directly. A relay is needed, and this server has none (--turn-urls).",
                device.name
            ),
        };
        let speaker = HtmlAudioElement::new()?;
        let track = track.into();
        let was_offered = false.into();
        let call = Rc::new(Call {
            voice,
            to,
            makes_offers,
            connection,
            speaker,
            track,
            was_offered,
            failure,
            warning: None.into(),
        });
        let (signals, received) = channel(WAITING_SIGNALS);
        let (running, task) = abortable(join(
            call.clone().negotiate(received),
            call.clone().watch_path(),
        ));
        spawn_local(async move { _ = running.await });
        let peer = Self {
            call,
            signals: signals.into(),
            task,
        };
        if makes_offers {
            peer.call.connection.add_transceiver_with_str("audio");
            peer.receive(VoiceSignal::Restart);
        }
        Ok(peer)
    }

    pub fn receive(&self, signal: VoiceSignal) {
        let _ = self.signals.borrow_mut().try_send(signal);
    }

    /// New credentials are used from the next ICE restart.
    pub fn renew(&self, relay: Option<&Relay>) {
        let configuration = self.call.connection.get_configuration();
        set(&configuration, "iceServers", &ice_servers(relay));
        if self
            .call
            .connection
            .set_configuration_with_configuration(&configuration)
            .is_ok()
            && self.call.makes_offers
        {
            self.receive(VoiceSignal::Restart);
        }
    }

    pub fn is_connected(&self) -> bool {
        self.call.connection.connection_state() == RtcPeerConnectionState::Connected
    }

    pub fn send_track(&self, track: Option<MediaStreamTrack>) {
        self.call.track.replace(track);
        self.call.attach_track();
    }

    /// How loud the other device is, from 0 to 1.
    pub fn level(&self) -> f64 {
        let sources = self
            .call
            .transceiver()
            .map(|transceiver| transceiver.receiver().get_synchronization_sources());
        sources
            .and_then(|sources| get(&sources, &["0", "audioLevel"]).as_f64())
            .unwrap_or(0.0)
    }

    pub fn play(&self) {
        self.call.play();
    }
}

impl Drop for Peer {
    fn drop(&mut self) {
        self.task.abort();
        self.call.withdraw_failure();
        self.call.connection.close();
        self.call.speaker.set_src_object(None);
    }
}

impl Call {
    fn send(&self, signal: VoiceSignal) {
        self.voice.connection.send(&ClientMessage::VoiceSignal {
            to: self.to,
            signal,
        });
    }

    fn transceiver(&self) -> Option<RtcRtpTransceiver> {
        self.connection.get_transceivers().get(0).dyn_into().ok()
    }

    /// One signal at a time, so that a candidate never comes before its description.
    async fn negotiate(self: Rc<Self>, mut signals: Receiver<VoiceSignal>) {
        while let Some(signal) = signals.next().await {
            // A signal that is out of date or malformed changes nothing, and the path is watched.
            let _ = self.apply(signal).await;
        }
    }

    async fn apply(&self, signal: VoiceSignal) -> Result<(), JsValue> {
        let connection = &self.connection;
        match (signal, self.makes_offers) {
            (VoiceSignal::Restart, true) => {
                self.start_audio()?;
                let offer = connection.create_offer_with_rtc_offer_options(
                    object(json!({ "iceRestart": true })).unchecked_ref(),
                );
                self.send(VoiceSignal::Offer(self.describe_self(offer).await?));
            }
            (VoiceSignal::Offer(sdp), false) => {
                self.was_offered.set(true);
                self.describe_other(RtcSdpType::Offer, &sdp).await?;
                self.start_audio()?;
                self.send(VoiceSignal::Answer(
                    self.describe_self(connection.create_answer()).await?,
                ));
            }
            (VoiceSignal::Answer(sdp), true) => {
                self.describe_other(RtcSdpType::Answer, &sdp).await?
            }
            (VoiceSignal::Candidate(json), _) => {
                let candidate = JSON::parse(&json)?;
                JsFuture::from(
                    connection.add_ice_candidate_with_opt_rtc_ice_candidate_init(Some(
                        candidate.unchecked_ref(),
                    )),
                )
                .await?;
            }
            _ => {}
        }
        Ok(())
    }

    /// Applies an offer or an answer of ours, and returns its SDP.
    async fn describe_self(&self, making: js_sys::Promise) -> Result<String, JsValue> {
        let description = JsFuture::from(making).await?;
        JsFuture::from(
            self.connection
                .set_local_description(description.unchecked_ref()),
        )
        .await?;
        Ok(get(&description, &["sdp"]).as_string().unwrap_or_default())
    }

    async fn describe_other(&self, kind: RtcSdpType, sdp: &str) -> Result<(), JsValue> {
        let description = RtcSessionDescriptionInit::new(kind);
        description.set_sdp(sdp);
        JsFuture::from(self.connection.set_remote_description(&description))
            .await
            .map(drop)
    }

    fn start_audio(&self) -> Result<(), JsValue> {
        if let (Some(transceiver), None) = (self.transceiver(), self.speaker.src_object()) {
            transceiver.set_direction(RtcRtpTransceiverDirection::Sendrecv);
            self.attach_track();
            self.speaker
                .set_src_object(Some(&MediaStream::new_with_tracks(&Array::of1(
                    &transceiver.receiver().track(),
                ))?));
            self.play();
        }
        Ok(())
    }

    fn attach_track(&self) {
        if let Some(transceiver) = self.transceiver() {
            let replaced = transceiver
                .sender()
                .replace_track(self.track.borrow().as_ref());
            spawn_local(async move { _ = JsFuture::from(replaced).await });
        }
    }

    fn play(&self) {
        let (Ok(playing), is_blocked) = (self.speaker.play(), self.voice.is_sound_blocked) else {
            return;
        };
        spawn_local(async move {
            if JsFuture::from(playing)
                .await
                .is_err_and(|error| get(&error, &["name"]) == "NotAllowedError")
            {
                is_blocked.try_set(true);
            }
        });
    }

    fn withdraw_failure(&self) {
        if let Some(serial) = self.warning.take() {
            self.voice.warnings.withdraw(serial);
        }
    }

    /// Restarts ICE for as long as there is no path, and says so until there is one.
    async fn watch_path(self: Rc<Self>) {
        let mut missed = 0;
        let mut has_warned = false;
        loop {
            sleep(CHECK_INTERVAL).await;
            missed = if self.connection.connection_state() == RtcPeerConnectionState::Connected {
                0
            } else {
                missed + 1
            };
            if missed == 0 && std::mem::take(&mut has_warned) {
                self.withdraw_failure();
            } else if missed > 0 && missed % PATIENCE == 0 {
                if !std::mem::replace(&mut has_warned, true) {
                    self.voice.warnings.raise(Topic::Call, &self.failure);
                    self.warning.set(self.voice.warnings.serial(Topic::Call));
                }
                // The other end asks only if no offer has come, so that two never cross.
                match self.makes_offers {
                    true => _ = self.apply(VoiceSignal::Restart).await,
                    false if !self.was_offered.take() => self.send(VoiceSignal::Restart),
                    false => {}
                }
            }
        }
    }
}
