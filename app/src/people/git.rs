//! The name and address that a person's commits carry.

use leptos::prelude::*;
use protocol::GitIdentity;
use protocol::limits::TITLE_CHARS;

use crate::context::PageContext;
use crate::net::promptly;
use crate::ui::task::{Tasks, spawn_owned};
use api::people;

#[component]
pub fn GitIdentityForm(open: RwSignal<bool>) -> impl IntoView {
    let page = expect_context::<PageContext>();
    let tasks = Tasks::new();
    let name = RwSignal::new(String::new());
    let email = RwSignal::new(String::new());
    // Saving empty boxes would erase what has not arrived yet.
    let is_busy = RwSignal::new(true);
    spawn_owned(async move {
        let Some(GitIdentity {
            name: known_name,
            email: known_email,
        }) = page
            .toasts
            .report(promptly(people::own_git_identity()).await)
        else {
            return open.set(false);
        };
        name.set(known_name.unwrap_or_default());
        email.set(known_email.unwrap_or_default());
        is_busy.set(false);
    });
    let save = move |event: web_sys::SubmitEvent| {
        event.prevent_default();
        if is_busy.get() {
            return;
        }
        is_busy.set(true);
        let call = people::set_git_identity(Some(name.get()), Some(email.get()));
        tasks.spawn(async move {
            let saved = page.toasts.report(promptly(call).await);
            is_busy.set(false);
            if saved.is_some() {
                page.toasts
                    .tell("Saved, for terminals that you open from now on.");
                open.set(false);
            }
        });
    };
    view! {
        <form class="stack" on:submit=save>
            <p class="hint">"Commits that are made in your terminals and chats carry these. A box that you leave empty is left to Git's own settings."</p>
            <label class="field">"Name"<input autofocus maxlength=TITLE_CHARS autocomplete="name" readonly=is_busy bind:value=name /></label>
            <label class="field">"Email"<input inputmode="email" autocomplete="email" autocapitalize="off" readonly=is_busy bind:value=email /></label>
            <div class="actions"><button class="button primary" aria-busy=move || is_busy.get().to_string()>"Save"</button></div>
        </form>
    }
}
