//! The microphone, held only while a mode needs it.

use futures::channel::oneshot;
use leptos::prelude::window;
use serde_json::json;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::{AnalyserNode, AudioContext, MediaStream, MediaStreamTrack};

use crate::ui::js::{call, get, listener, object};

pub const INSECURE: &str =
    "Browsers offer the microphone only over HTTPS, so here you can listen but not speak.";
const SAMPLES: usize = 2048;

/// Dropping it releases the device.
pub struct Microphone {
    track: MediaStreamTrack,
    meter: Option<(AudioContext, AnalyserNode)>,
}

impl Microphone {
    /// A browser names its devices only to a page that may use them.
    pub async fn is_allowed() -> bool {
        let devices = call(
            &get(&window().navigator(), &["mediaDevices"]),
            "enumerateDevices",
            &[],
        )
        .await;
        devices
            .iter()
            .flat_map(js_sys::Array::from)
            .any(|device| get(&device, &["label"]).is_truthy())
    }

    /// The error is a message for the person.
    pub async fn open(on_unplugged: impl Fn() + 'static) -> Result<Self, &'static str> {
        if !window().is_secure_context() {
            return Err(INSECURE);
        }
        // A task of its own, so that a permission granted after the person has left is released.
        let (opened, result) = oneshot::channel();
        spawn_local(async move { _ = opened.send(Self::request().await) });
        let microphone = result
            .await
            .unwrap_or(Err(JsValue::NULL))
            .map_err(
                |error| match get(&error, &["name"]).as_string().as_deref() {
                    Some("NotAllowedError" | "SecurityError") => {
                        "The microphone is blocked. Allow it for this site to speak."
                    }
                    Some("NotFoundError") => "No microphone was found. You can still listen.",
                    _ => "The microphone could not be started. Another program may be using it.",
                },
            )?;
        microphone
            .track
            .set_onended(Some(&listener(move |_| on_unplugged())));
        Ok(microphone)
    }

    async fn request() -> Result<Self, JsValue> {
        let wanted =
            object(json!({ "audio": { "echoCancellation": true, "noiseSuppression": true } }));
        let request = window()
            .navigator()
            .media_devices()?
            .get_user_media_with_constraints(wanted.unchecked_ref())?;
        let stream: MediaStream = JsFuture::from(request).await?.unchecked_into();
        let track: MediaStreamTrack = stream.get_audio_tracks().get(0).dyn_into()?;
        track.set_enabled(false);
        Ok(Self {
            track,
            meter: meter(&stream).ok(),
        })
    }

    pub fn track(&self) -> &MediaStreamTrack {
        &self.track
    }

    /// The recent peak, from 0 to 1.
    pub fn level(&self) -> f64 {
        let mut samples = [0.0; SAMPLES];
        self.meter
            .iter()
            .for_each(|(_, analyser)| analyser.get_float_time_domain_data(&mut samples));
        samples.into_iter().fold(0.0, f32::max).into()
    }
}

fn meter(stream: &MediaStream) -> Result<(AudioContext, AnalyserNode), JsValue> {
    let context = AudioContext::new()?;
    let analyser = context.create_analyser()?;
    context
        .create_media_stream_source(stream)?
        .connect_with_audio_node(&analyser)?;
    Ok((context, analyser))
}

impl Drop for Microphone {
    fn drop(&mut self) {
        self.track.stop();
        self.meter
            .iter()
            .for_each(|(context, _)| _ = context.close());
    }
}
