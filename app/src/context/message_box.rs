//! Writing a message. One that is not accepted comes back to the box.
use std::rc::Rc;

use icondata_lu::LuSendHorizontal;
use leptos::prelude::*;
use leptos::task::spawn_local;
use model::drafts::{Fate, Outgoing};
use protocol::ErrorCode;
use web_sys::KeyboardEvent;

use super::PageContext;
use super::completions::Completions;
use crate::net::new_request_id;
use crate::ui::{IconButton, is_for_ime, keep_focus};
use api::CallError;

/// For browsers that cannot size a box by its text.
const MOST_ROWS: usize = 5;
const IN_DOUBT: &str = "This may have been sent. Sending it again will not repeat it.";

/// `send` takes the conversation's id, a message and the time of day at which it was submitted, and shows why if it fails.
#[component]
pub fn MessageBox(
    label: &'static str,
    #[prop(into)] placeholder: Signal<String>,
    #[prop(into)] id: Signal<String>,
    #[prop(into)] wants_focus: Signal<bool>,
    /// For a box that takes commands too: whether it holds one. A keyboard reads `autocapitalize`
    /// only as it comes up, and takes a `!` for the end of a sentence, so that is off throughout.
    #[prop(optional)]
    is_command: Option<Memo<bool>>,
    completions: Completions,
    /// What an empty box sends, if anything.
    #[prop(optional, into)]
    when_blank: Signal<Option<&'static str>>,
    send: impl AsyncFn(String, Outgoing, f64) -> Result<(), CallError> + 'static,
) -> impl IntoView {
    let PageContext {
        device,
        drafts,
        windows,
        ..
    } = expect_context();
    let input = completions.input;
    Effect::new(move || {
        id.track();
        windows.summoned.track();
        let is_wanted = wants_focus.get() && !device.is_touch.get_untracked();
        let _ = input.get().filter(|_| is_wanted).map(|input| input.focus());
    });

    // One at a time, so that messages keep their order.
    let send = StoredValue::new_local(Rc::new(futures::lock::Mutex::new(send)));
    let draft = move || drafts.read().text(&id.read()).to_owned();
    let set_text = move |text| drafts.write().set_text(&id.get(), text);
    let submit = move || {
        completions.close();
        if let Some(text) = when_blank.get().filter(|_| draft().trim().is_empty()) {
            set_text(text.into());
        }
        let id = id.get();
        let send = send.get_value();
        let messages = drafts.write().submit(&id, new_request_id());
        let submitted = js_sys::Date::now();
        spawn_local(async move {
            let send = send.lock().await;
            for message in messages {
                let fate = match send(id.clone(), message.clone(), submitted).await {
                    Ok(()) => Fate::Accepted,
                    Err(CallError(error)) if error.code == ErrorCode::Unreachable => {
                        Fate::Unanswered
                    }
                    Err(_) => Fate::Refused,
                };
                drafts.write().settle(&message.request_id, fate);
            }
        });
    };
    // A phone's keyboard has no Shift+Enter, so there Enter is a line break.
    let on_key = move |event: KeyboardEvent| {
        if !completions.takes_key(&event, set_text)
            && event.key() == "Enter"
            && !event.shift_key()
            && !is_for_ime(&event)
            && !device.is_touch.get()
        {
            event.prevent_default();
            submit();
        }
    };
    let is_verbatim = move || is_command.is_some_and(|is_command| is_command.get());
    view! {
        <Show when=move || drafts.read().is_sending(&id.read())><p class="chip sending-note is-waiting" role="status">"Sending…"</p></Show>
        <Show when=move || drafts.read().is_doubtful(&id.read())><p class="chip sending-note" role="status">{IN_DOUBT}</p></Show>
        {completions.view(set_text)}
        <div class="compose">
            <textarea
                rows=move || draft().split('\n').take(MOST_ROWS).count()
                autocapitalize=is_command.map(|_| "off")
                spellcheck=move || (!is_verbatim()).to_string()
                {..leptos::attr::custom::custom_attribute("autocorrect", move || if is_verbatim() { "off" } else { "on" })}
                aria-label=label
                placeholder=placeholder
                node_ref=input
                prop:value=draft
                aria-activedescendant=move || completions.active_id()
                on:input=move |event| {
                    set_text(event_target_value(&event));
                    completions.refresh();
                }
                on:blur=move |_| completions.close()
                on:click=move |_| completions.close()
                on:keydown=on_key
            ></textarea>
            <IconButton icon=LuSendHorizontal label="Send message" on:mousedown=keep_focus on:click=move |_| submit() />
        </div>
    }
}
