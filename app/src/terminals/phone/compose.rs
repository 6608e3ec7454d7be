//! An ordinary text box that sends a whole line. Autocorrect, dictation and IMEs rewrite what
//! they have typed, which a terminal cannot take back.

use icondata_lu::LuCornerDownLeft;
use leptos::html;
use leptos::prelude::*;
use web_sys::KeyboardEvent;

use crate::context::Slot;
use crate::terminals::Terminals;
use crate::ui::task::Tasks;
use crate::ui::{IconButton, keep_focus};

/// A line can be a password, so it is stored only across the page's own reload.
fn keep_through_upgrade(draft: RwSignal<String>, terminals: Terminals) {
    let slot = Slot::<String>::for_this_tab("compose");
    if let Some(line) = slot.read().filter(|line| !line.is_empty()) {
        draft.set(line);
        terminals.is_composing.set(true);
    }
    let is_reloading = terminals.page.feed.upgrade.is_reloading;
    Effect::new(move || {
        slot.write(&if is_reloading.get() {
            draft.get()
        } else {
            String::new()
        })
    });
}

#[component]
pub fn Compose() -> impl IntoView {
    let terminals = expect_context::<Terminals>();
    let tasks = Tasks::new();
    let draft = RwSignal::new(String::new());
    let input = NodeRef::<html::Textarea>::new();
    keep_through_upgrade(draft, terminals);
    Effect::new(move || _ = input.get().map(|input| input.focus()));
    let send = move || {
        let Some(pane) = terminals.active() else {
            return;
        };
        tasks.spawn(async move {
            if pane.connection.link().is_none() {
                terminals
                    .page
                    .toasts
                    .warn("The terminal is disconnected. Your text is still in the box.");
            } else if pane
                .paste(draft.get_untracked().trim_end_matches(['\r', '\n']))
                .await
                && pane.send(b"\r")
            {
                draft.set(String::new());
            }
        });
    };
    let on_key = move |event: KeyboardEvent| {
        if event.key() == "Enter" && !event.shift_key() && !event.is_composing() {
            event.prevent_default();
            // A held key would answer whatever the line asks next.
            if !event.repeat() {
                send();
            }
        }
    };
    view! {
        <Show when=move || terminals.is_composing.get()>
            <div class="compose">
                <textarea
                    rows="1"
                    aria-label="Line to send"
                    placeholder="Type, dictate or paste a line"
                    autocapitalize="off"
                    enterkeyhint="send"
                    node_ref=input
                    bind:value=draft
                    on:keydown=on_key
                ></textarea>
                <IconButton icon=LuCornerDownLeft label="Send" on:mousedown=keep_focus on:click=move |_| send() />
            </div>
        </Show>
    }
}
