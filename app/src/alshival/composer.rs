//! Writing to Alshival, or running a `!` command.

use icondata_lu::LuX;
use leptos::prelude::*;
use model::completion::command_query;
use model::drafts::Outgoing;
use model::shell_mode::{self, Typed};
use protocol::{ChatId, ErrorCode};

use super::bar::{Bar, ContextUse};
use super::{Alshival, GoingAlong, Images, suggesting};
use crate::context::{App, MessageBox, PageContext};
use crate::net::insist;
use crate::ui::{IconButton, keep_focus};
use api::CallError;
use api::alshival::chats;

const BARE: &str = "Type a command after the !, such as !git status";
const SHELL_MODE: &str = "Runs in this chat's folder, with no input. Alshival gets the result.";
const NO_COMMANDS_YET: &str = "To list the agent's commands, start it with Model and mode.";
const IMAGE_ALONE: &str = "Look at this.";

#[component]
pub fn Composer(images: Images) -> impl IntoView {
    let PageContext {
        windows,
        drafts,
        asked_about,
        ..
    } = expect_context();
    let app = expect_context::<Alshival>();
    let refusal = RwSignal::new(None::<String>);
    // Drafts are kept by a conversation's id as text, which is empty for a new chat.
    let id = Memo::new(move |_| app.id().unwrap_or_default().to_string());
    let is_command =
        Memo::new(move |_| shell_mode::read(drafts.read().text(&id.read())) != Typed::Message);
    Effect::new(move |was_new: Option<bool>| {
        let is_new = id.read().is_empty();
        // A new chat's first message can be refused just as the chat gets its id.
        if was_new != Some(true) {
            refusal.set(None);
        }
        is_new
    });

    let ask = async move |id: ChatId, request_id: &str, text: &str, submitted: f64| {
        app.errands.finished().await?;
        let image_ids = images.added_before(&id, submitted);
        let asked = asked_about.get_untracked();
        let about = asked.clone().map(|(about, _)| about);
        let send = |request_id| {
            chats::send(
                id.clone(),
                text.into(),
                about.clone(),
                Some(image_ids.clone()),
                request_id,
            )
        };
        insist(request_id, send).await?;
        asked_about
            .write()
            .take_if(|now| Some(&*now) == asked.as_ref());
        images.forget(&image_ids);
        Ok::<_, CallError>(())
    };
    let deliver = async move |id: String, Outgoing { request_id, text }, submitted| {
        let command = match shell_mode::read(&text) {
            Typed::Bare => return Err(ErrorCode::BadInput.with(BARE).into()),
            Typed::Command(command) => Some(command.to_owned()),
            Typed::Message => None,
        };
        let id = match id.is_empty() {
            true => app.create(None).await?,
            false => id.into(),
        };
        match command {
            Some(command) => {
                let run = |request_id| chats::run_shell(id.clone(), command.clone(), request_id);
                insist(&request_id, run).await?;
            }
            None => ask(id, &request_id, &text, submitted).await?,
        }
        app.sent.notify();
        Ok(())
    };
    let send = async move |id, message, submitted| {
        let sent: Result<(), CallError> = deliver(id, message, submitted).await;
        refusal.try_set(sent.clone().err().map(|error| error.0.message));
        sent
    };
    let wants_focus = Memo::new(move |_| windows.front() == Some(App::Alshival));
    // Not on a key: an agent may run what its folder's settings name as it starts.
    let lacks_commands = Memo::new(move |_| {
        app.offers.read().is_none() && command_query(drafts.read().text(&id.read())).is_some()
    });
    let hint = move || {
        refusal
            .get()
            .or_else(|| is_command.get().then(|| SHELL_MODE.into()))
            .or_else(|| lacks_commands.get().then(|| NO_COMMANDS_YET.into()))
    };
    let when_blank = Signal::derive(move || images.are_there().then_some(IMAGE_ALONE));
    // Office programs copy a picture of their text along with it.
    let paste = move |event: web_sys::ClipboardEvent| {
        let data = event
            .clipboard_data()
            .filter(|data| !data.types().includes(&"text/plain".into(), 0));
        if let Some(files) = data
            .and_then(|data| data.files())
            .filter(|files| files.length() > 0)
        {
            event.prevent_default();
            images.add(&files);
        }
    };
    let completions = suggesting::completions(app);
    view! {
        <div class="composer" class:is-command=is_command on:input=move |_| refusal.set(None) on:paste=paste>
            {move || asked_about.get().map(|(_, line)| view! {
                <p class="chip asked-command" role="status">
                    <span>"With the output of"</span><code>{if line.is_empty() { "a command".into() } else { line }}</code>
                    <IconButton icon=LuX label="Remove the command" on:mousedown=keep_focus on:click=move |_| asked_about.set(None) />
                </p>
            })}
            {images.view()}
            <MessageBox label="Message Alshival" placeholder="Ask, @file or !command" id wants_focus is_command completions when_blank send />
            <Bar images />
            <div class="composer-foot">
                <p class="composer-note" class:is-problem=move || refusal.read().is_some() role="status">
                    <Show when=move || hint().is_none() fallback=move || hint><GoingAlong channel_id=None /></Show>
                </p>
                <ContextUse />
            </div>
        </div>
    }
}
