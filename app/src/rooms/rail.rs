//! The rail on a Team Terminal's right edge, and the pickers that it opens.

use icondata_core::Icon as IconData;
use icondata_lu::{LuEye, LuImagePlay, LuSmile, LuX};
use leptos::prelude::*;
use protocol::{ClientMessage, TerminalId};
use wasm_bindgen::JsCast;
use web_sys::{Element, MouseEvent};

use super::Room;
use super::emoji_picker::EmojiPicker;
use super::gif_picker::GifPicker;
use super::overlays::Presence;
use super::voice::VoiceControls;
use crate::context::PageContext;
use crate::net::Connection;
use crate::ui::{Dialog, Icon, IconButton, keep_focus, position_by};

#[derive(Clone, Copy, PartialEq)]
enum Picker {
    Emoji,
    Gif,
}

#[component]
pub fn Rail(
    room: Room,
    terminal_id: TerminalId,
    connection: Connection,
    /// Its owner lets nobody else type, so there is nothing to switch.
    is_view_only: Signal<bool>,
    /// True while a picker is open.
    is_picking: RwSignal<bool>,
    /// Called when a picker closes, to give the focus back.
    #[prop(into)]
    on_picked: Callback<()>,
) -> impl IntoView {
    let toasts = expect_context::<PageContext>().toasts;
    let terminal_id = StoredValue::new(terminal_id);
    let opened = RwSignal::new(None::<(Picker, String)>);
    let open = move |picker, event: MouseEvent| {
        let button = event
            .current_target()
            .map(JsCast::unchecked_into::<Element>);
        opened.set(button.map(|button| (picker, position_by(&button))));
    };
    let close = move || {
        opened.set(None);
        on_picked.run(());
    };
    let react = move |emoji, gif_token| {
        match connection.link() {
            Some(link) => link.send(&ClientMessage::Reaction { emoji, gif_token }),
            None => toasts.warn("The reaction was not sent, because the terminal is disconnected."),
        }
        close();
    };
    let picker = move |(picker, position): (Picker, String)| {
        is_picking.set(true);
        on_cleanup(move || is_picking.set(false));
        let label = if picker == Picker::Emoji {
            "Emoji"
        } else {
            "GIF"
        };
        view! {
            <Dialog label class="menu picker" on_close=close attr:style=position>
                <div class="sheet-heading"><h2>{label}</h2><IconButton icon=LuX label="Close" on:click=move |_| close() /></div>
                {match picker {
                    Picker::Emoji => view! { <EmojiPicker on_pick=move |emoji| react(Some(emoji), None) /> }.into_any(),
                    Picker::Gif => view! { <GifPicker terminal_id=terminal_id.get_value() on_pick=move |token| react(None, Some(token)) /> }.into_any(),
                }}
            </Dialog>
        }
    };
    view! {
        <div class="rail" role="group" aria-label="Team controls">
            <RailButton icon=LuSmile text="Emoji" attr:aria-haspopup="dialog" on:click=move |event| open(Picker::Emoji, event) />
            <RailButton icon=LuImagePlay text="GIF" attr:aria-haspopup="dialog" on:click=move |event| open(Picker::Gif, event) />
            <WatchButton room is_view_only />
            <VoiceControls voice=room.voice />
            <Presence room />
        </div>
        {move || opened.get().map(picker)}
    }
}

/// Keeps the rail's room until its code comes. A watcher needs the one switch to type again.
#[component]
pub fn BareRail(room: Room, is_view_only: Signal<bool>) -> impl IntoView {
    view! {
        <div class="rail">
            <span class="rail-button"></span>
            <span class="rail-button"></span>
            <WatchButton room is_view_only />
        </div>
    }
}

#[component]
fn WatchButton(room: Room, is_view_only: Signal<bool>) -> impl IntoView {
    view! {
        <RailButton
            icon=LuEye
            text="Watch"
            attr:aria-label="Watch only"
            attr:title="Watch only: your keys are not sent"
            attr:role="switch"
            attr:hidden=is_view_only
            attr:aria-checked=move || room.watch_only.get().to_string()
            on:click=move |_| *room.watch_only.write() ^= true
        />
    }
}

#[component]
fn RailButton(icon: IconData, text: &'static str) -> impl IntoView {
    view! { <button type="button" class="icon-button rail-button" on:mousedown=keep_focus><Icon icon />{text}</button> }
}
