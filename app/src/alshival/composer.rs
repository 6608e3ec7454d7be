//! Writing to Alshival, or running a `!` command.

use icondata_lu::LuX;
use leptos::prelude::*;
use model::drafts::Outgoing;
use model::shell_mode::{self, Typed};
use protocol::{ChatId, ErrorCode};

use super::{Alshival, GoingAlong};
use crate::context::MessageBox;
use crate::context::{App, PageContext};
use crate::net::insist;
use crate::ui::{IconButton, keep_focus};
use api::CallError;
use api::alshival::chats;

const BARE: &str = "Type a command after the !, such as !git status";
const SHELL_MODE: &str = "Runs in the workspace, with no input. Alshival gets the result.";

#[component]
pub fn Composer() -> impl IntoView {
    let PageContext {
        feed,
        windows,
        drafts,
        asked_about,
        ..
    } = expect_context();
    let app = expect_context::<Alshival>();
    let refusal = RwSignal::new(None::<String>);
    // Drafts are kept by a conversation's id as text, which is empty for a new chat.
    let id = Memo::new(move |_| {
        app.chat
            .get()
            .map(|chat| chat.id.to_string())
            .unwrap_or_default()
    });
    let is_command =
        Memo::new(move |_| shell_mode::read(drafts.read().text(&id.read())) != Typed::Message);
    Effect::new(move || {
        id.track();
        refusal.set(None);
    });

    // Messages sent in quick succession share the one new chat.
    let new_chat = async move |request_id: &str| {
        let is_listed = |id: &ChatId| {
            feed.chats
                .read_untracked()
                .iter()
                .any(|chat| chat.id == *id)
        };
        if let Some(id) = app.new_id.try_get_value().flatten().filter(is_listed) {
            return Ok(id);
        }
        app.chosen_id.try_set(Some(ChatId::default()));
        let chat = insist(request_id, chats::create).await?;
        app.new_id.try_set_value(Some(chat.id.clone()));
        if !is_listed(&chat.id) {
            feed.chats.write().insert(0, chat.clone());
        }
        Ok::<_, CallError>(chat.id)
    };
    let deliver = async move |id: String, Outgoing { request_id, text }| {
        let command = match shell_mode::read(&text) {
            Typed::Bare => return Err(ErrorCode::BadInput.with(BARE).into()),
            Typed::Command(command) => Some(command.to_owned()),
            Typed::Message => None,
        };
        let is_new = id.is_empty();
        let id = if is_new {
            new_chat(&request_id).await?
        } else {
            id.into()
        };
        match command {
            Some(command) => {
                insist(&request_id, |request_id| {
                    chats::run_shell(id.clone(), command.clone(), request_id)
                })
                .await?
            }
            None => {
                let asked = asked_about.get_untracked();
                let about = asked.clone().map(|(about, _)| about);
                let send =
                    |request_id| chats::send(id.clone(), text.clone(), about.clone(), request_id);
                let accepted = insist(&request_id, send).await?;
                asked_about
                    .write()
                    .take_if(|now| Some(&*now) == asked.as_ref());
                accepted
            }
        };
        app.sent.notify();
        let is_still_new = app
            .chosen_id
            .try_get_untracked()
            .flatten()
            .is_some_and(|chosen| chosen == ChatId::default());
        if is_new && is_still_new && app.new_id.get_value().as_ref() == Some(&id) {
            drafts.write().rename("", id.as_str());
            app.chosen_id.set(Some(id));
        }
        Ok(())
    };
    let send = async move |id, message| {
        let sent: Result<(), CallError> = deliver(id, message).await;
        refusal.try_set(sent.clone().err().map(|error| error.0.message));
        sent
    };
    let wants_focus = Memo::new(move |_| windows.front() == Some(App::Alshival));
    let hint = move || {
        refusal
            .get()
            .or_else(|| is_command.get().then(|| SHELL_MODE.into()))
    };
    view! {
        <div class="composer" class:is-command=is_command on:input=move |_| refusal.set(None)>
            {move || asked_about.get().map(|(_, line)| view! {
                <p class="chip asked-command" role="status">
                    <span>"With the output of"</span><code>{if line.is_empty() { "a command".into() } else { line }}</code>
                    <IconButton icon=LuX label="Remove the command" on:mousedown=keep_focus on:click=move |_| asked_about.set(None) />
                </p>
            })}
            <MessageBox label="Message Alshival" placeholder="Ask, or ! for a command" id wants_focus is_command send />
            <p class="composer-note" class:is-problem=move || refusal.read().is_some() role="status">
                <Show when=move || hint().is_none() fallback=move || hint><GoingAlong channel_id=None /></Show>
            </p>
        </div>
    }
}
