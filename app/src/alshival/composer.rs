//! Writing to Alshival, or running a `!` command.

use leptos::prelude::*;
use model::shell_mode::{self, Typed};

use super::{Alshival, GoingAlong};
use crate::api::{CallError, chats};
use crate::desktop::{App, Desktop};
use crate::ui::{Drafts, MessageBox};

const BARE: &str = "Type a command after the !, such as !git status";
const SHELL_MODE: &str = "Runs in the workspace, with no input. Alshival gets the result.";

#[component]
pub fn Composer() -> impl IntoView {
    let (Desktop { feed, windows, .. }, app) = (expect_context(), expect_context::<Alshival>());
    let (drafts, refusal) = (Drafts::default(), RwSignal::new(None::<String>));
    let id = Memo::new(move |_| app.chat.get().map(|chat| chat.id).unwrap_or_default());
    let is_command = Memo::new(move |_| {
        drafts
            .read()
            .get(&*id.read())
            .is_some_and(|draft| !matches!(shell_mode::read(draft), Typed::Message))
    });
    Effect::new(move || {
        id.track();
        refusal.set(None);
    });

    // Messages sent in quick succession share the one new chat.
    let new_chat = async move || {
        let is_listed = |id: &String| feed.chats.read_untracked().iter().any(|chat| chat.id == *id);
        if let Some(id) = app.new_id.try_get_value().flatten().filter(is_listed) {
            return Ok(id);
        }
        app.chosen_id.try_set(Some(String::new()));
        let chat = chats::create().await?;
        app.new_id.try_set_value(Some(chat.id.clone()));
        if !is_listed(&chat.id) {
            feed.chats.write().insert(0, chat.clone());
        }
        Ok::<_, CallError>(chat.id)
    };
    let deliver = async move |id: String, text: String| {
        let command = match shell_mode::read(&text) {
            Typed::Bare => return Err(BARE.to_owned()),
            Typed::Command(command) => Some(command.to_owned()),
            Typed::Message => None,
        };
        let is_new = id.is_empty();
        let id = if is_new { new_chat().await.map_err(|error| error.0.message)? } else { id };
        let sent = match command {
            Some(command) => chats::run_shell(id.clone(), command).await,
            None => chats::send(id.clone(), text).await,
        };
        sent.map_err(|error| error.0.message)?;
        app.sent.notify();
        if is_new && app.new_id.try_get_value().flatten().as_ref() == Some(&id) {
            drafts.update(|drafts| {
                _ = drafts.remove("").map(|typed| drafts.insert(id.clone(), typed))
            });
            app.chosen_id.set(Some(id));
        }
        Ok(())
    };
    let send = async move |id, text| {
        let sent = deliver(id, text).await;
        refusal.try_set(sent.clone().err());
        sent.is_ok()
    };
    let wants_focus = Memo::new(move |_| windows.front() == Some(App::Alshival));
    let hint = move || refusal.get().or_else(|| is_command.get().then(|| SHELL_MODE.into()));
    view! {
        <div class="composer" class:is-command=is_command on:input=move |_| refusal.set(None)>
            <MessageBox label="Message Alshival" placeholder="Ask, or ! for a command" id drafts wants_focus send />
            <p class="composer-note" class:is-problem=move || refusal.read().is_some() role="status">
                <Show when=move || hint().is_none() fallback=move || hint><GoingAlong channel_id=None /></Show>
            </p>
        </div>
    }
}
