//! Joining voice, its settings, the talk button, and who is in the room.

use icondata_core::Icon as IconData;
use icondata_lu::{
    LuHeadphones, LuMic, LuMicOff, LuPhoneOff, LuRadio, LuSlidersHorizontal, LuVolume2,
};
use leptos::prelude::*;
use protocol::VoiceDevice;
use wasm_bindgen::JsCast;
use web_sys::{Element, KeyboardEvent, PointerEvent};

use super::{Mode, Voice};
use crate::ui::{Icon, Menu, MenuItem, keep_focus};

const MODES: [(Mode, IconData, &str); 3] = [
    (Mode::Muted, LuMicOff, "Muted"),
    (Mode::OpenMic, LuMic, "Open mic"),
    (Mode::PushToTalk, LuRadio, "Push to talk"),
];

#[component]
pub fn VoiceControls(voice: Voice) -> impl IntoView {
    let is_in = voice.is_intended;
    // One button for both, so that it keeps the keyboard's focus.
    view! {
        <button
            type="button"
            class="icon-button rail-button"
            class:is-problem=is_in
            data-count=move || Some(voice.roster.read().len()).filter(|count| *count > 0 && !is_in.get())
            aria-label=move || if is_in.get() { "Leave voice" } else { "Join voice" }
            disabled=move || !voice.is_running.get()
            on:mousedown=keep_focus
            on:click=move |_| if is_in.get() { voice.leave() } else { voice.join() }
        >
            {move || view! { <Icon icon=if is_in.get() { LuPhoneOff } else { LuHeadphones } /> }}
            {move || if is_in.get() { "Leave" } else { "Voice" }}
        </button>
    }
}

/// A strip of its own for those in the room. For others, only a screen reader has it.
#[component]
pub fn VoiceBar(voice: Voice) -> impl IntoView {
    let device = move |VoiceDevice { id, name, muted }| {
        let is_speaking = Memo::new(move |_| {
            !muted && voice.speaking.read().contains(&id) && voice.own_id.read().is_some()
        });
        let state = move || match (muted, is_speaking.get()) {
            (true, _) => "muted",
            (_, true) => "speaking",
            _ => "microphone on",
        };
        view! {
            <li class="chip" data-state=state>
                <span role="img" aria-label=state><Icon icon=if muted { LuMicOff } else { LuMic } /></span>
                <span class="chip-text">{name}</span>
            </li>
        }
    };
    let mode = move |(mode, icon, label)| {
        let is_chosen = move || (voice.mode.get() == mode).to_string();
        view! { <MenuItem icon label attr:role="menuitemradio" attr:aria-checked=is_chosen on:click=move |_| voice.mode.set(mode) /> }
    };
    let allow_sound = move |_| {
        voice.is_sound_blocked.set(false);
        voice.mesh.read_value().play();
    };
    view! {
        <div class="voice-bar" class:is-joined=voice.is_intended>
            <Show when=move || !voice.roster.read().is_empty()>
                <ul class="voice-roster" aria-label="In voice" tabindex=move || voice.is_intended.get().then_some(0)>
                    {move || voice.roster.get().into_iter().map(device).collect_view()}
                </ul>
            </Show>
            <Show when=move || voice.is_sound_blocked.get()>
                <button type="button" class="button primary" on:click=allow_sound><Icon icon=LuVolume2 />"Sound is blocked. Play it"</button>
            </Show>
            <Show when=move || voice.mode.get() == Mode::PushToTalk><TalkButton voice /></Show>
            <Show when=move || voice.is_intended.get()>
                <Menu icon=LuSlidersHorizontal label="Voice settings">{MODES.map(mode)}</Menu>
            </Show>
        </div>
    }
}

#[component]
fn TalkButton(voice: Voice) -> impl IntoView {
    let hold = move |is_held| _ = voice.is_talk_held.try_set(is_held);
    let press = move |event: PointerEvent| {
        let button = event
            .current_target()
            .map(JsCast::unchecked_into::<Element>);
        let _ = button.map(|button| button.set_pointer_capture(event.pointer_id()));
        hold(event.button() == 0);
    };
    let key = move |event: KeyboardEvent| {
        if matches!(event.key().as_str(), " " | "Enter") && !event.repeat() {
            hold(event.type_() == "keydown");
        }
    };
    view! {
        <button
            type="button"
            class="button talk-button"
            class:primary=voice.is_talk_held
            aria-pressed=move || voice.is_talk_held.get().to_string()
            on:mousedown=keep_focus
            on:pointerdown=press
            on:pointerup=move |_| hold(false)
            on:pointercancel=move |_| hold(false)
            on:lostpointercapture=move |_| hold(false)
            on:keydown=key
            on:keyup=key
            on:blur=move |_| hold(false)
            on:contextmenu=|event| event.prevent_default()
        >
            <Icon icon=LuMic />
            "Hold to talk"
        </button>
    }
}
