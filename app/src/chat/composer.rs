//! Writing a message. One that the server refuses comes back to the box.

use icondata_lu::LuSendHorizontal;
use leptos::html;
use leptos::prelude::*;
use leptos::task::spawn_local;
use web_sys::KeyboardEvent;

use super::Chat;
use crate::api::channels;
use crate::desktop::{App, Desktop};
use crate::ui::{IconButton, keep_focus};

#[component]
pub fn Composer(id: String) -> impl IntoView {
    let (Desktop { toasts, device, windows, .. }, chat) =
        (expect_context(), expect_context::<Chat>());
    let (id, input) = (StoredValue::new(id), NodeRef::<html::Textarea>::new());
    let is_front = Memo::new(move |_| windows.front() == Some(App::TeamChat));
    // Not in a channel shown in place of one that was lost: what was being typed was not for it.
    let is_chosen = [String::new(), id.get_value()].contains(&chat.chosen_id.read_untracked());
    Effect::new(move || {
        let is_wanted = is_chosen && is_front.get() && !device.is_touch.get_untracked();
        let _ = input.get().filter(|_| is_wanted).map(|input| input.focus());
    });

    // One at a time, so that messages keep their order.
    let turn = StoredValue::new(std::sync::Arc::new(futures::lock::Mutex::new(())));
    let draft = move || chat.drafts.read().get(&*id.read_value()).cloned().unwrap_or_default();
    let send = move || {
        let (id, text) = (id.get_value(), draft());
        if text.trim().is_empty() {
            return;
        }
        chat.drafts.write().remove(&id);
        let turn = turn.get_value();
        spawn_local(async move {
            let _turn = turn.lock().await;
            if toasts.report(channels::send(id.clone(), text.clone()).await).is_none() {
                chat.drafts.try_update(|drafts| {
                    let typed_since = drafts.remove(&id).map(|more| format!("\n{more}"));
                    drafts.insert(id, text + &typed_since.unwrap_or_default());
                });
            }
        });
    };
    // A phone's keyboard has no Shift+Enter, so there Enter is a line break.
    let on_key = move |event: KeyboardEvent| {
        if event.key() == "Enter"
            && !event.shift_key()
            && !event.is_composing()
            && !device.is_touch.get()
        {
            event.prevent_default();
            send();
        }
    };
    view! {
        <div class="compose">
            <textarea
                rows="1"
                aria-label="Message"
                placeholder=move || chat.channel.get().map(|channel| format!("Message {}", channel.name))
                node_ref=input
                prop:value=draft
                on:input=move |event| _ = chat.drafts.write().insert(id.get_value(), event_target_value(&event))
                on:keydown=on_key
            ></textarea>
            <IconButton icon=LuSendHorizontal label="Send message" on:mousedown=keep_focus on:click=move |_| send() />
        </div>
    }
}
