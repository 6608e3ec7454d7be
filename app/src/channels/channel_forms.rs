//! Making a channel, and changing its name and members.

use leptos::prelude::*;
use leptos::task::spawn_local;
use protocol::limits::TITLE_CHARS;
use protocol::{Audience, Channel, ChannelId, User, UserId};

use super::Channels;
use crate::context::PageContext;
use crate::net::{Creation, promptly};
use crate::ui::Avatar;
use api::channels;

#[component]
pub fn NewChannel() -> impl IntoView {
    let page = expect_context::<PageContext>();
    let app = expect_context::<Channels>();
    let name = RwSignal::new(String::new());
    let is_restricted = RwSignal::new(false);
    let member_ids = RwSignal::new(vec![page.signed_in.get_value().user.id]);
    let creation = Creation::new();
    let create = move |event: web_sys::SubmitEvent| {
        event.prevent_default();
        let audience = if is_restricted.get() {
            Audience::Restricted
        } else {
            Audience::Everyone
        };
        let name = name.get();
        let member_ids = member_ids.get();
        spawn_local(async move {
            let call = |request_id| {
                channels::create(name.clone(), audience, Some(member_ids.clone()), request_id)
            };
            let created = creation
                .run(format!("{name:?} {audience:?} {member_ids:?}"), call)
                .await;
            if let Some(channel) = created.and_then(|created| page.toasts.report(created)) {
                app.chosen_id.try_set(channel.id);
                app.shows_new_channel.try_set(false);
            }
        });
    };
    let set_member = move |id: UserId, is_member: bool| {
        member_ids.write().retain(|other| *other != id);
        member_ids.write().extend(is_member.then_some(id));
    };
    view! {
        <form class="stack" on:submit=create>
            <label class="field">"Name"<input required autofocus maxlength=TITLE_CHARS autocomplete="off" bind:value=name /></label>
            <NameTaken name own_id=None />
            <label class="setting">
                <span>"Restricted" <small>"Only its members see it and its terminals."</small></span>
                <input type="checkbox" role="switch" bind:checked=is_restricted />
            </label>
            <Show when=move || is_restricted.get()><Members member_ids on_change=set_member /></Show>
            <div class="actions"><button class="button primary" aria-busy=move || creation.is_underway.get().to_string()>"Create channel"</button></div>
        </form>
    }
}

#[component]
pub fn ChannelSettings() -> impl IntoView {
    let PageContext { feed, toasts, .. } = expect_context();
    let app = expect_context::<Channels>();
    let Channel {
        id,
        name,
        audience,
        can_manage,
        ..
    } = app.channel.get_untracked()?;
    let id = StoredValue::new(id);
    let name = RwSignal::new(name);
    // A switch moves when it is pressed, and must move back if the change fails.
    let change_failed = Trigger::new();
    let member_ids = Signal::derive(move || {
        change_failed.track();
        feed.channel(&id.read_value())
            .map(|channel| [channel.member_ids, channel.standing.disabled_member_ids].concat())
            .unwrap_or_default()
    });
    let rename = move |event: web_sys::SubmitEvent| {
        event.prevent_default();
        let renaming = channels::rename(id.get_value(), name.get());
        spawn_local(async move { _ = toasts.report(renaming.await) });
    };
    let set_member = move |user_id: UserId, is_member: bool| {
        let id = id.get_value();
        spawn_local(async move {
            let changed = match is_member {
                true => promptly(channels::add_member(id, user_id)).await,
                false => promptly(channels::remove_member(id, user_id)).await,
            };
            if toasts.report(changed).is_none() {
                change_failed.notify();
            }
        });
    };
    Some(view! {
        <Show when=move || can_manage>
            <form class="inline-form" on:submit=rename>
                <input aria-label="Channel name" required maxlength=TITLE_CHARS bind:value=name />
                <button class="button">"Rename"</button>
            </form>
            <NameTaken name own_id=Some(id.get_value()) />
        </Show>
        <p class="hint">{match audience {
            Audience::Everyone => "Everyone who is active is in this channel.",
            Audience::Restricted => "Only members see this channel and its terminals.",
        }}</p>
        {match can_manage && audience == Audience::Restricted {
            true => view! { <Members member_ids on_change=set_member /> }.into_any(),
            false => view! { <MemberList member_ids /> }.into_any(),
        }}
    })
}

/// Two channels may share a name, but that is seldom meant.
#[component]
fn NameTaken(name: RwSignal<String>, own_id: Option<ChannelId>) -> impl IntoView {
    let feed = expect_context::<PageContext>().feed;
    let plain = |name: &str| name.trim().trim_start_matches('#').to_lowercase();
    move || {
        let team = feed.team.read();
        let mut others = team
            .channels
            .iter()
            .filter(|channel| Some(&channel.id) != own_id.as_ref());
        let namesake = others.find(|channel| plain(&channel.name) == plain(&name.read()))?;
        let kind = if namesake.standing.archived {
            "An archived"
        } else {
            "A"
        };
        Some(
            view! { <p class="is-taken" role="status">{format!("{kind} channel is called {} already.", namesake.name)}</p> },
        )
    }
}

/// Everyone who is active or a member, each with a switch. One's own is fixed, so nobody locks themselves out.
#[component]
fn Members(
    #[prop(into)] member_ids: Signal<Vec<UserId>>,
    #[prop(into)] on_change: Callback<(UserId, bool)>,
) -> impl IntoView {
    let PageContext {
        feed, signed_in, ..
    } = expect_context();
    let row = move |User {
                        id, name, disabled, ..
                    }| {
        let id = StoredValue::new(id);
        view! {
            <label class="row">
                <Avatar name=name.clone() attr:aria-hidden="true" />
                <span class="list-text"><span>{name}</span>{disabled.then(|| view! { <small>"Disabled"</small> })}</span>
                <input
                    type="checkbox"
                    role="switch"
                    disabled=id.get_value() == signed_in.read_value().user.id
                    prop:checked=move || member_ids.read().contains(&id.read_value())
                    on:change=move |event| on_change.run((id.get_value(), event_target_checked(&event)))
                />
            </label>
        }
    };
    let active = move || {
        feed.team
            .get()
            .users
            .into_iter()
            .filter(move |user| !user.disabled || member_ids.read().contains(&user.id))
    };
    view! { <div class="rows"><For each=active key=|user| (user.id.clone(), user.name.clone(), user.disabled) children=row /></div> }
}

#[component]
pub fn MemberList(member_ids: Signal<Vec<UserId>>) -> impl IntoView {
    let feed = expect_context::<PageContext>().feed;
    let row = |name: String| {
        view! { <li class="row"><Avatar name=name.clone() attr:aria-hidden="true" /><span class="list-text"><span>{name}</span></span></li> }
    };
    view! { <ul class="rows">{move || member_ids.read().iter().map(|id| row(feed.name(id))).collect_view()}</ul> }
}
