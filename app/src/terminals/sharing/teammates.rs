//! Choosing which teammates see a private terminal, and on what terms.

use leptos::prelude::*;
use leptos::task::spawn_local;
use protocol::{Channel, ChannelId, Sharing, TerminalInfo};

use crate::context::PageContext;
use crate::net::promptly;
use crate::terminals::team_list::audience;
use crate::ui::clipboard;
use api::sharing;

#[component]
pub fn Teammates(info: Signal<TerminalInfo>) -> impl IntoView {
    let PageContext {
        feed,
        toasts,
        signed_in,
        ..
    } = expect_context();
    let id = StoredValue::new(info.get_untracked().id);
    let in_force = Memo::new(move |_| {
        let info = info.get();
        info.sharing.map(|terms| (info.channel_id, terms))
    });
    let channel_id = RwSignal::new(None::<ChannelId>);
    let may_type = RwSignal::new(false);
    let includes_scrollback = RwSignal::new(false);
    // Another device can change them too.
    Effect::new(move || {
        if let Some((id, terms)) = in_force.get() {
            channel_id.set(id);
            may_type.set(terms.may_type);
            includes_scrollback.set(terms.includes_scrollback);
        }
    });
    let chosen = move || {
        (
            channel_id.get(),
            Sharing {
                may_type: may_type.get(),
                includes_scrollback: includes_scrollback.get(),
            },
        )
    };

    let is_underway = RwSignal::new(false);
    let is_stopping = RwSignal::new(false);
    let change = move |to: Option<(Option<ChannelId>, Sharing)>| {
        // Stopping never waits for its turn.
        if to.is_some() && (is_underway.get() || is_stopping.get()) {
            return;
        }
        let is_underway = if to.is_some() {
            is_underway
        } else {
            is_stopping
        };
        is_underway.set(true);
        // A change of terms that a stalled link delivers late must not share it again.
        let is_change = in_force.read().is_some();
        let id = id.get_value();
        spawn_local(async move {
            toasts.report(match to {
                Some((channel_id, terms)) => {
                    promptly(sharing::share(
                        id,
                        channel_id,
                        Some(terms.may_type),
                        Some(terms.includes_scrollback),
                        Some(is_change),
                    ))
                    .await
                }
                None => promptly(sharing::unshare(id)).await,
            });
            is_underway.try_set(false);
        });
    };
    let copy_link = move |_| {
        let origin = window().location().origin().unwrap_or_default();
        clipboard::copy(
            format!("{origin}/t/{}", id.get_value()),
            "Link copied",
            toasts,
        );
    };

    let status = move || {
        let info = info.get();
        match info.sharing {
            None if info.guests.is_empty() => format!("Only you can see {}.", info.title),
            None => format!("Only you and your guests can see {}.", info.title),
            Some(terms) => format!(
                "{} can {} {}.",
                info.channel_id
                    .as_ref()
                    .map_or("The whole workspace".into(), |_| audience(feed, &info)),
                if terms.may_type { "type in" } else { "watch" },
                info.title
            ),
        }
    };
    let channels = move || {
        feed.team.get().channels.into_iter().filter(move |channel| {
            channel.is_current() || Some(&channel.id) == channel_id.read().as_ref()
        })
    };
    let option = move |Channel { id, name, .. }| view! { <option value=id.to_string() prop:selected=move || channel_id.read().as_ref() == Some(&id)>"#"{name}</option> };
    let choose = move |event| {
        channel_id.set(
            Some(event_target_value(&event))
                .filter(|id| !id.is_empty())
                .map(Into::into),
        )
    };
    let account =
        match signed_in.read_value().runs_as_person || info.get_untracked().machine.is_some() {
            true => "Typing acts as your account, with your files and keys.",
            false => "Typing acts as your account, with your history and Git identity.",
        };
    view! {
        <h3>"Teammates"</h3>
        <p class="hint" role="status">{status}</p>
        <label class="setting">
            <span>"With"</span>
            <select on:change=choose>
                <option value="" prop:selected=move || channel_id.read().is_none()>"Whole workspace"</option>
                <For each=channels key=|channel| (channel.id.clone(), channel.name.clone()) children=option />
            </select>
        </label>
        <label class="setting">
            <span>"Let them type" <small>{account}</small></span>
            <input type="checkbox" role="switch" bind:checked=may_type />
        </label>
        <label class="setting">
            <span>"Include earlier scrollback" <small>"Otherwise they get the screen as it is now, and what follows."</small></span>
            <input type="checkbox" role="switch" bind:checked=includes_scrollback />
        </label>
        <div class="actions">
            <Show when=move || in_force.read().is_some()>
                <button type="button" class="button" aria-busy=move || is_stopping.get().to_string() on:click=move |_| change(None)>"Stop sharing"</button>
            </Show>
            <button type="button" class="button primary" aria-busy=move || is_underway.get().to_string()
                on:click=move |event| if in_force.get() == Some(chosen()) { copy_link(event) } else { change(Some(chosen())) }>
                {move || match in_force.get() {
                    None => "Share",
                    Some(terms) if terms == chosen() => "Copy link",
                    Some(_) => "Apply",
                }}
            </button>
        </div>
    }
}
