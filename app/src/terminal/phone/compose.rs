//! An ordinary text box that sends a whole line. Autocorrect, dictation and IMEs rewrite what
//! they have typed, which a terminal cannot take back.

use icondata_lu::LuCornerDownLeft;
use leptos::html;
use leptos::prelude::*;
use web_sys::KeyboardEvent;

use crate::terminal::Sessions;
use crate::ui::task::Tasks;
use crate::ui::{IconButton, keep_focus};

#[component]
pub fn Compose() -> impl IntoView {
    let (sessions, tasks) = (expect_context::<Sessions>(), Tasks::new());
    let (draft, input) = (RwSignal::new(String::new()), NodeRef::<html::Textarea>::new());
    Effect::new(move || _ = input.get().map(|input| input.focus()));
    let send = move || {
        let Some(pane) = sessions.active() else { return };
        tasks.spawn(async move {
            if pane.connection.link().is_none() {
                sessions
                    .desktop
                    .toasts
                    .warn("The terminal is disconnected. Your text is still in the box.");
            } else if pane.paste(draft.get_untracked().trim_end_matches(['\r', '\n'])).await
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
        <Show when=move || sessions.is_composing.get()>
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
