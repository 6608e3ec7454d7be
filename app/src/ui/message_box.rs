//! Writing a message. One that is refused comes back to the box.

use std::collections::HashMap;
use std::rc::Rc;

use icondata_lu::LuSendHorizontal;
use leptos::html;
use leptos::prelude::*;
use leptos::task::spawn_local;
use web_sys::KeyboardEvent;

use super::{IconButton, keep_focus};
use crate::desktop::Desktop;

/// What has been typed and not sent, by conversation.
pub type Drafts = RwSignal<HashMap<String, String>>;

/// `send` takes the conversation's id and the text, and says whether it was accepted.
#[component]
pub fn MessageBox(
    label: &'static str,
    #[prop(into)] placeholder: Signal<String>,
    #[prop(into)] id: Signal<String>,
    drafts: Drafts,
    #[prop(into)] wants_focus: Signal<bool>,
    send: impl AsyncFn(String, String) -> bool + 'static,
) -> impl IntoView {
    let (device, input) = (expect_context::<Desktop>().device, NodeRef::<html::Textarea>::new());
    Effect::new(move || {
        id.track();
        let is_wanted = wants_focus.get() && !device.is_touch.get_untracked();
        let _ = input.get().filter(|_| is_wanted).map(|input| input.focus());
    });

    // One at a time, so that messages keep their order.
    let send = StoredValue::new_local(Rc::new(futures::lock::Mutex::new(send)));
    let draft = move || drafts.read().get(&*id.read()).cloned().unwrap_or_default();
    let submit = move || {
        let (id, text, send) = (id.get(), draft(), send.get_value());
        if text.trim().is_empty() {
            return;
        }
        drafts.write().remove(&id);
        spawn_local(async move {
            if !send.lock().await(id.clone(), text.clone()).await {
                drafts.try_update(|drafts| {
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
            submit();
        }
    };
    view! {
        <div class="compose">
            <textarea
                rows="1"
                aria-label=label
                placeholder=placeholder
                node_ref=input
                prop:value=draft
                on:input=move |event| _ = drafts.write().insert(id.get(), event_target_value(&event))
                on:keydown=on_key
            ></textarea>
            <IconButton icon=LuSendHorizontal label="Send message" on:mousedown=keep_focus on:click=move |_| submit() />
        </div>
    }
}
