//! Editing and deleting one's own messages, and keeping up with other people's.

use std::time::Duration;

use icondata_lu::{LuEllipsis, LuPencil, LuTrash2};
use leptos::html;
use leptos::prelude::*;
use leptos::task::spawn_local;
use model::text::abridged;
use protocol::{ChannelId, ChannelMessage};
use web_sys::KeyboardEvent;

use crate::context::{Feed, PageContext};
use crate::net::{State, promptly};
use crate::ui::task::{sleep, spawn_owned};
use crate::ui::{Menu, MenuItem, Question, is_for_ime};
use api::messages;

const AFTER_FAILURE: Duration = Duration::from_secs(3);

/// One message at a time. It outlasts the message's row, which is made anew when it changes.
#[derive(Clone, Copy, Default)]
pub struct Editing {
    pub number: RwSignal<Option<u32>>,
    text: RwSignal<String>,
    is_saving: RwSignal<bool>,
}

/// For as long as the channel is on screen.
pub fn follow_edits(id: ChannelId) {
    let feed = expect_context::<PageContext>().feed;
    let id = StoredValue::new(id);
    let behind = Memo::new(move |_| {
        let latest = feed.channel(&id.read_value())?.standing.revision;
        let after = feed
            .timelines
            .read()
            .get(&id.read_value())?
            .lacks_edits_after(latest)?;
        (feed.connection.state.get() == State::Connected).then_some(after)
    });
    Effect::new(move || {
        let Some(after) = behind.get() else { return };
        spawn_owned(async move {
            loop {
                if let Ok(page) = messages::revised(id.get_value(), after).await {
                    return feed
                        .timelines
                        .write()
                        .entry(id.get_value())
                        .or_default()
                        .take_edits(after, page.messages);
                }
                sleep(AFTER_FAILURE).await;
            }
        });
    });
}

fn show_at_once(feed: Feed, message: ChannelMessage) {
    if let Some(timeline) = feed.timelines.write().get_mut(&message.channel_id) {
        timeline.revise(message);
    }
}

#[component]
pub fn MessageTools(message: ChannelMessage, editing: Editing) -> impl IntoView {
    let PageContext {
        feed,
        toasts,
        questions,
        ..
    } = expect_context();
    let message = StoredValue::new(message);
    let edit = move |_| {
        editing.text.set(message.get_value().text);
        editing.number.set(Some(message.read_value().number));
    };
    let delete = move |_| {
        let ChannelMessage {
            channel_id,
            number,
            text,
            ..
        } = message.get_value();
        let question = Question {
            title: "Delete this message?".into(),
            detail: "It goes for everyone.".into(),
            quote: Some(abridged(&text)),
            action: "Delete",
            is_destructive: true,
            ..Question::default()
        };
        spawn_local(async move {
            if questions.confirm(question).await
                && let Some(deleted) =
                    toasts.report(promptly(messages::delete(channel_id, number)).await)
            {
                show_at_once(feed, deleted);
            }
        });
    };
    let is_open = move || {
        feed.channel(&message.read_value().channel_id)
            .is_some_and(|channel| !channel.standing.archived)
    };
    view! {
        <div class="message-tools">
            <Menu icon=LuEllipsis label="Edit or delete">
                <Show when=is_open><MenuItem icon=LuPencil label="Edit" on:click=edit /></Show>
                <MenuItem icon=LuTrash2 label="Delete" on:click=delete />
            </Menu>
        </div>
    }
}

#[component]
pub fn Editor(channel_id: ChannelId, number: u32, editing: Editing) -> impl IntoView {
    let PageContext {
        feed,
        toasts,
        device,
        windows,
        ..
    } = expect_context();
    let channel_id = StoredValue::new(channel_id);
    let input = NodeRef::<html::Textarea>::new();
    Effect::new(move || _ = input.get().map(|input| input.focus()));
    let close = move || {
        if editing.number.try_get_untracked() == Some(Some(number)) {
            editing.number.set(None);
            // The keyboard goes back to the message box.
            windows.summoned.notify();
        }
    };
    let save = move || {
        if editing.is_saving.get() {
            return;
        }
        editing.is_saving.set(true);
        let call = messages::edit(channel_id.get_value(), number, editing.text.get());
        spawn_local(async move {
            if let Some(edited) = toasts.report(promptly(call).await) {
                show_at_once(feed, edited);
                close();
            }
            editing.is_saving.try_set(false);
        });
    };
    let on_key = move |event: KeyboardEvent| match event.key().as_str() {
        _ if is_for_ime(&event) => {}
        "Escape" => close(),
        "Enter" if !event.shift_key() && !device.is_touch.get() => {
            event.prevent_default();
            save();
        }
        _ => {}
    };
    view! {
        <div class="message-editor">
            <textarea aria-label="Edit the message" node_ref=input readonly=editing.is_saving bind:value=editing.text on:keydown=on_key></textarea>
            <div class="actions">
                <button type="button" class="button" disabled=editing.is_saving on:click=move |_| close()>"Cancel"</button>
                <button type="button" class="button primary" aria-busy=move || editing.is_saving.get().to_string() on:click=move |_| save()>"Save"</button>
            </div>
        </div>
    }
}
