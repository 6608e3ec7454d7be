//! Commands that watchers suggest: sending one, and the card that its owner gets.

use icondata_lu::{LuMessageSquareCode, LuX};
use leptos::prelude::*;
use model::text::harmless_line;
use protocol::limits::SUGGESTION_BYTES;
use protocol::{ClientMessage, Suggestion, SuggestionId};

use super::Pane;
use crate::net::promptly;
use crate::ui::{Icon, IconButton, Sheet, keep_focus};
use api::sharing;

/// What a watcher is writing. It stays until the server has taken it.
#[derive(Clone, Copy, Default)]
pub struct Suggesting {
    is_open: RwSignal<bool>,
    text: RwSignal<String>,
}

impl Pane {
    pub(super) fn note_suggested(self) {
        self.suggesting.is_open.set(false);
        self.suggesting.text.write().clear();
        self.page.toasts.tell("Your suggestion has been passed on.");
    }

    pub(super) fn is_suggesting(self) -> bool {
        self.suggesting.is_open.get_untracked()
    }
}

#[component]
pub fn SuggestButton(pane: Pane) -> impl IntoView {
    let Suggesting { is_open, text } = pane.suggesting;
    let is_offered = Memo::new(move |_| {
        pane.is_watching()
            && !pane.can_manage()
            && pane
                .info
                .read()
                .as_ref()
                .is_some_and(|info| info.exit_code.is_none())
    });
    let send = move |event: web_sys::SubmitEvent| {
        event.prevent_default();
        match pane.connection.link() {
            Some(link) => link.send(&ClientMessage::Suggest { text: text.get() }),
            None => pane
                .page
                .toasts
                .warn("The terminal is disconnected. Your text is still in the box."),
        }
    };
    view! {
        <Show when=move || is_offered.get()>
            <div class="fit-buttons">
                <button type="button" class="button" title="Suggest a command" aria-label="Suggest a command" on:click=move |_| is_open.set(true)>
                    <Icon icon=LuMessageSquareCode /><span>{move || if pane.page.device.is_phone.get() { "Suggest" } else { "Suggest a command" }}</span>
                </button>
            </div>
            <Sheet title="Suggest a command" open=is_open>
                <p class="hint">"Its owner sees it, and chooses whether to run it."</p>
                <form class="inline-form" on:submit=send>
                    <input class="command-box" aria-label="Command" required autofocus maxlength=SUGGESTION_BYTES autocomplete="off" autocapitalize="off" spellcheck="false"
                        {..leptos::attr::custom::custom_attribute("autocorrect", "off")} bind:value=text />
                    <button class="button primary">"Suggest"</button>
                </form>
            </Sheet>
        </Show>
    }
}

/// The oldest that has had no answer.
#[component]
pub fn SuggestionCard(pane: Pane) -> impl IntoView {
    // Answered here, and perhaps still in the server's list.
    let answered = RwSignal::new(Vec::<SuggestionId>::new());
    let waiting = Memo::new(move |_| {
        let all = pane
            .info
            .get()
            .into_iter()
            .flat_map(|info| info.suggestions);
        all.filter(|suggestion| !answered.read().contains(&suggestion.id))
            .collect::<Vec<_>>()
    });
    let answer = move |id: SuggestionId, line: Option<String>| {
        if answered.read().contains(&id) {
            return;
        }
        answered.write().push(id.clone());
        pane.tasks.spawn(async move {
            if let Some(line) = line
                && !pane.insert(&line).await
            {
                return answered.write().retain(|other| *other != id);
            }
            pane.refocus();
            pane.page
                .toasts
                .report(promptly(sharing::dismiss_suggestion(pane.id(), id)).await);
        });
    };
    let card = move |Suggestion { id, name, text }| {
        let id = StoredValue::new(id);
        let line = harmless_line(&text);
        let more = move || {
            Some(waiting.read().len().saturating_sub(1))
                .filter(|more| *more > 0)
                .map(|more| view! { <small>{more}" more waiting"</small> })
        };
        view! {
            <div class="banner is-suggestion" role="group" aria-label="Suggestion">
                <p>{name.unwrap_or_else(|| "A guest".into())}" suggests"{more}</p>
                <pre tabindex="0">{line.clone()}</pre>
                <button type="button" class="button primary" title="Put it at the prompt, without running it" on:mousedown=keep_focus on:click=move |_| answer(id.get_value(), Some(line.clone()))>"Insert"</button>
                <IconButton icon=LuX label="Dismiss" on:mousedown=keep_focus on:click=move |_| answer(id.get_value(), None) />
            </div>
        }
    };
    view! { <For each=move || waiting.read().first().cloned() key=|suggestion| suggestion.id.clone() children=card /> }
}
