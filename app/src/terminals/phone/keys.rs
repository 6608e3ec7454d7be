//! The keys that a phone's keyboard lacks.

use std::time::Duration;

use icondata_core::Icon as IconData;
use icondata_lu::{
    LuArrowDown, LuArrowLeft, LuArrowRight, LuArrowUp, LuKeyboard, LuTextCursorInput,
};
use leptos::prelude::*;
use protocol::keys::{Key, Modifiers};

use super::compose::Compose;
use crate::terminals::Terminals;
use crate::ui::task::{sleep, spawn_owned};
use crate::ui::{Icon, keep_focus};

const REPEAT_AFTER: Duration = Duration::from_millis(400);
const REPEAT_EVERY: Duration = Duration::from_millis(60);

const ARROWS: [(&str, IconData, Key); 4] = [
    ("Up", LuArrowUp, Key::UP),
    ("Down", LuArrowDown, Key::DOWN),
    ("Left", LuArrowLeft, Key::Cursor('D')),
    ("Right", LuArrowRight, Key::Cursor('C')),
];
const FURTHER_KEYS: [(&str, Key); 9] = [
    ("Shift+Tab", Key::Text("\x1b[Z")),
    ("PgUp", Key::Tilde(5)),
    ("PgDn", Key::Tilde(6)),
    ("Home", Key::Cursor('H')),
    ("End", Key::Cursor('F')),
    ("|", Key::Text("|")),
    ("~", Key::Text("~")),
    ("/", Key::Text("/")),
    ("-", Key::Text("-")),
];

#[component]
pub fn TouchInput() -> impl IntoView {
    let terminals = expect_context::<Terminals>();
    let toggle_keyboard = move |_| match terminals.active() {
        Some(pane) if pane.has_focus() => pane.emulator().terminal.blur(),
        Some(pane) => pane.emulator().terminal.focus(),
        None => {}
    };
    let key = move |(label, key): (&'static str, Key)| {
        view! { <button type="button" class="key" on:click=move |_| press(terminals, key)>{label}</button> }
    };
    let modifier = move |label: &'static str, part: fn(&mut Modifiers) -> &mut bool| {
        let is_held = move || part(&mut terminals.modifiers.get()).to_string();
        view! {
            <button type="button" class="key" aria-pressed=is_held on:click=move |_| terminals.modifiers.update(|held| *part(held) ^= true)>
                {label}
            </button>
        }
    };
    view! {
        <Compose />
        <div class="touch-keys" role="group" aria-label="Touch keys" data-repeats on:mousedown=keep_focus>
            <button type="button" class="key is-mode" aria-label="Keyboard" on:click=toggle_keyboard><Icon icon=LuKeyboard /></button>
            <div class="key-row">
                {modifier("Ctrl", |held| &mut held.ctrl)}
                {[("Esc", Key::Text("\x1b")), ("Tab", Key::Text("\t")), ("Ctrl+C", Key::Text("\x03"))].map(key)}
                {ARROWS.map(|(label, icon, key)| view! { <RepeatingKey label icon key /> })}
                {modifier("Alt", |held| &mut held.alt)}
                {FURTHER_KEYS.map(key)}
            </div>
            <button
                type="button"
                class="key is-mode"
                aria-label="Compose"
                aria-pressed=move || terminals.is_composing.get().to_string()
                on:click=move |_| *terminals.is_composing.write() ^= true
            >
                <Icon icon=LuTextCursorInput />
            </button>
        </div>
    }
}

fn press(terminals: Terminals, key: Key) {
    terminals.active().iter().for_each(|pane| pane.press(key));
}

/// A tap acts on release, so that scrolling the row presses nothing.
#[component]
fn RepeatingKey(label: &'static str, icon: IconData, key: Key) -> impl IntoView {
    let terminals = expect_context::<Terminals>();
    let is_held = RwSignal::new(false);
    let has_repeated = StoredValue::new(false);
    Effect::new(move || {
        if is_held.get() {
            has_repeated.set_value(false);
            spawn_owned(async move {
                sleep(REPEAT_AFTER).await;
                loop {
                    has_repeated.set_value(true);
                    press(terminals, key);
                    sleep(REPEAT_EVERY).await;
                }
            });
        }
    });
    view! {
        <button
            type="button"
            class="key"
            aria-label=label
            on:pointerdown=move |_| is_held.set(true)
            on:pointerup=move |_| is_held.set(false)
            on:pointerleave=move |_| is_held.set(false)
            on:contextmenu=|event| event.prevent_default()
            on:click=move |_| {
                if !std::mem::take(&mut *has_repeated.write_value()) {
                    press(terminals, key);
                }
            }
        >
            <Icon icon />
        </button>
    }
}
