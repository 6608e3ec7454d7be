//! Leaving and archiving a channel, and coming back from either.

use leptos::prelude::*;
use leptos::task::spawn_local;
use protocol::{Audience, Channel};

use super::Channels;
use crate::context::PageContext;
use crate::net::promptly;
use crate::ui::Question;
use api::channels;

/// For the foot of a channel's settings.
#[component]
pub fn StandingButtons(open: RwSignal<bool>) -> impl IntoView {
    let PageContext {
        toasts, questions, ..
    } = expect_context();
    let channel = expect_context::<Channels>().channel;
    let leave = move |_| {
        let Some(Channel {
            id, name, audience, ..
        }) = channel.get()
        else {
            return;
        };
        let question = Question {
            title: format!("Leave {name}?"),
            detail:
                "You lose its messages and terminals, until someone who manages it adds you again."
                    .into(),
            action: "Leave",
            is_destructive: true,
            ..Question::default()
        };
        spawn_local(async move {
            if (audience == Audience::Everyone || questions.confirm(question).await)
                && toasts.report(promptly(channels::leave(id)).await).is_some()
            {
                open.try_set(false);
            }
        });
    };
    let archive = move |_| {
        let Some(Channel { id, name, .. }) = channel.get() else {
            return;
        };
        let question = Question {
            title: format!("Archive {name}?"),
            detail: "It can still be read and searched, but takes no new message or terminal. Running terminals go on. You can undo this.".into(),
            action: "Archive",
            ..Question::default()
        };
        spawn_local(async move {
            if questions.confirm(question).await
                && toasts
                    .report(promptly(channels::archive(id, Some(true))).await)
                    .is_some()
            {
                open.try_set(false);
            }
        });
    };
    let holds = move |test: fn(&Channel) -> bool| move || channel.read().as_ref().is_some_and(test);
    view! {
        <div class="actions">
            <Show when=holds(|channel| channel.can_manage && !channel.standing.archived)>
                <button type="button" class="button" on:click=archive>"Archive channel"</button>
            </Show>
            <Show when=holds(|channel| !channel.standing.has_left)>
                <button type="button" class="button" on:click=leave>"Leave channel"</button>
            </Show>
        </div>
    }
}

/// In place of the message box.
#[component]
pub fn PutAside() -> impl IntoView {
    let toasts = expect_context::<PageContext>().toasts;
    let channel = expect_context::<Channels>().channel;
    move || {
        let Channel {
            id,
            can_manage,
            standing,
            ..
        } = channel.get()?;
        let is_archived = standing.archived;
        let come_back = move |_| {
            let id = id.clone();
            spawn_local(async move {
                toasts.report(match is_archived {
                    true => promptly(channels::archive(id, Some(false))).await,
                    false => promptly(channels::join(id)).await,
                });
            });
        };
        let (note, label) = if is_archived {
            ("This channel is archived.", "Unarchive")
        } else {
            ("You have left this channel.", "Join")
        };
        Some(view! {
            <div class="channel-note">
                <p>{note}</p>
                {(can_manage || !is_archived).then(|| view! { <button type="button" class="button" on:click=come_back>{label}</button> })}
            </div>
        })
    }
}
