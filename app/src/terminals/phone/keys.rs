//! The row of touch keys, and the sheet that arranges it.

use std::time::Duration;

use icondata_lu::{
    LuArrowDown, LuArrowLeft, LuArrowRight, LuArrowUp, LuCornerDownLeft, LuDelete, LuKeyboard,
    LuSettings2, LuTextCursorInput,
};
use leptos::prelude::*;
use model::touch_keys::{Does, KeyOrder, TouchKey};

use super::compose::{ComposeBox, ComposeView};
use crate::terminals::Terminals;
use crate::ui::task::{sleep, spawn_owned};
use crate::ui::{Icon, keep_focus};

const REPEAT_AFTER: Duration = Duration::from_millis(400);
const REPEAT_EVERY: Duration = Duration::from_millis(60);

fn face(key: TouchKey) -> AnyView {
    let icon = match key.name {
        "Up" => LuArrowUp,
        "Down" => LuArrowDown,
        "Left" => LuArrowLeft,
        "Right" => LuArrowRight,
        "Enter" => LuCornerDownLeft,
        "Backspace" => LuDelete,
        "Ctrl+C" => return "^C".into_any(),
        "Shift+Tab" => return "⇧Tab".into_any(),
        symbol if symbol.len() == 1 => return view! { <code>{symbol}</code> }.into_any(),
        name => return name.into_any(),
    };
    view! { <Icon icon /> }.into_any()
}

#[component]
pub fn TouchInput() -> impl IntoView {
    let terminals = expect_context::<Terminals>();
    let touch = terminals.touch;
    let compose = ComposeBox::new(terminals);
    let toggle_keyboard = move |_| match terminals.active() {
        Some(pane) if pane.has_focus() => {
            pane.emulator().commit_composition();
            pane.emulator().terminal.blur();
        }
        Some(pane) => pane.emulator().terminal.focus(),
        None => {}
    };
    view! {
        <Show when=move || touch.is_composing.get()><ComposeView compose /></Show>
        <div class="touch-keys" role="group" aria-label="Touch keys" data-repeats on:mousedown=keep_focus>
            <button type="button" class="key is-mode" aria-label="Keyboard" on:click=toggle_keyboard><Icon icon=LuKeyboard /></button>
            <div class="key-row">
                <For each=move || touch.key_order.read().keys() key=|key| key.name let:key><KeyView key compose /></For>
                <button type="button" class="key is-mode" aria-label="Arrange keys" aria-haspopup="dialog" on:click=move |_| terminals.shows.key_order.set(true)>
                    <Icon icon=LuSettings2 />
                </button>
            </div>
            <button
                type="button"
                class="key is-mode"
                aria-label="Compose"
                aria-pressed=move || touch.is_composing.get().to_string()
                on:click=move |_| *touch.is_composing.write() ^= true
            >
                <Icon icon=LuTextCursorInput />
            </button>
        </div>
    }
}

/// A tap acts on release, so that scrolling the row presses nothing.
#[component]
fn KeyView(key: TouchKey, compose: ComposeBox) -> impl IntoView {
    let terminals = expect_context::<Terminals>();
    let modifiers = terminals.touch.modifiers;
    let press = move || {
        // A modifier is for the next key, and not for a word that was begun before it.
        terminals
            .active()
            .inspect(|pane| pane.emulator().commit_composition());
        match key.does {
            Does::Press(key) => untrack(|| compose.press(key)),
            Does::HoldCtrl => modifiers.write().ctrl ^= true,
            Does::HoldAlt => modifiers.write().alt ^= true,
        }
    };
    let is_on = move || match key.does {
        Does::Press(_) => None,
        Does::HoldCtrl => Some(modifiers.read().ctrl.to_string()),
        Does::HoldAlt => Some(modifiers.read().alt.to_string()),
    };
    let is_held = RwSignal::new(false);
    let has_repeated = StoredValue::new(false);
    Effect::new(move || {
        if is_held.get() && key.repeats() {
            has_repeated.set_value(false);
            // A Backspace that has emptied the box must not go on into the terminal.
            let had_line = untrack(|| compose.has_line());
            spawn_owned(async move {
                sleep(REPEAT_AFTER).await;
                while compose.has_line() == had_line {
                    has_repeated.set_value(true);
                    press();
                    sleep(REPEAT_EVERY).await;
                }
            });
        }
    });
    view! {
        <button
            type="button"
            class="key"
            aria-label=key.name
            aria-pressed=is_on
            on:pointerdown=move |_| is_held.set(true)
            on:pointerup=move |_| is_held.set(false)
            on:pointerleave=move |_| is_held.set(false)
            on:contextmenu=|event| event.prevent_default()
            on:click=move |_| {
                if !std::mem::take(&mut *has_repeated.write_value()) {
                    press();
                }
            }
        >
            {face(key)}
        </button>
    }
}

#[component]
pub fn KeyOrderEditor() -> impl IntoView {
    let order = expect_context::<Terminals>().touch.key_order;
    let lifted = RwSignal::new(None::<TouchKey>);
    let key = move |key: TouchKey| {
        let choose = move |_| match lifted.get() {
            Some(moved) => {
                order.write().place(moved, key);
                lifted.set(None);
            }
            None => lifted.set(Some(key)),
        };
        let is_lifted = move || (lifted.get() == Some(key)).to_string();
        view! { <button type="button" class="key" aria-label=key.name aria-pressed=is_lifted on:click=choose>{face(key)}</button> }
    };
    let hint = move || match lifted.get() {
        Some(key) => format!("Now tap where {} should go.", key.name),
        None => "Tap a key, then its new place.".into(),
    };
    view! {
        <p class="hint" role="status">{hint}</p>
        <div class="key-grid" data-repeats><For each=move || order.read().keys() key=|key| key.name children=key /></div>
        <div class="actions">
            <button type="button" class="button" on:click=move |_| order.set(KeyOrder::default())>"Reset"</button>
        </div>
    }
}
