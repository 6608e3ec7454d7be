//! The list of channels.

use icondata_lu::{LuHash, LuLock, LuPlus, LuUserPlus};
use leptos::prelude::*;
use protocol::{Audience, Channel, Role};

use super::Channels;
use crate::context::PageContext;
use crate::ui::{Icon, MarkView};

#[component]
pub fn ChannelList() -> impl IntoView {
    let page = expect_context::<PageContext>();
    let app = expect_context::<Channels>();
    let item = move |initial: Channel| {
        let audience = initial.audience;
        let channel = Memo::new(move |_| {
            page.feed
                .channel(&initial.id)
                .unwrap_or_else(|| initial.clone())
        });
        let is_shown = move || {
            app.channel
                .read()
                .as_ref()
                .is_some_and(|shown| shown.id == channel.read().id)
        };
        let mark = Signal::derive(move || {
            page.feed.mark(|subject| {
                page.feed
                    .channel_of(subject)
                    .is_some_and(|own| own.id == channel.read().id)
            })
        });
        let choose = move |_| {
            app.chosen_id.set(channel.get().id);
            app.shows_drawer.set(false);
        };
        view! {
            <button type="button" class="list-item" aria-current=move || is_shown().then_some("true") on:click=choose>
                <ChannelIcon audience />
                <span class="list-text"><span>{move || channel.get().name}</span></span>
                <MarkView mark work="Answer" />
                <Unread count=Signal::derive(move || channel.read().unread()) />
            </button>
        }
    };
    let open = move |sheet: RwSignal<bool>| {
        app.shows_drawer.set(false);
        sheet.set(true);
    };
    let listed = move |is_current: bool| {
        let mut channels = page.feed.team.read().channels.clone();
        channels.retain(|channel| channel.is_current() == is_current);
        channels
    };
    let shows_one_put_aside = Memo::new(move |_| {
        app.channel
            .read()
            .as_ref()
            .is_some_and(|channel| !channel.is_current())
    });
    let may_invite =
        move || page.me().role == Role::Admin && page.signed_in.read_value().has_account;
    view! {
        <nav class="drawer-list" aria-label="Channels">
            <h3>"Channels"</h3>
            <For each=move || listed(true) key=|channel| channel.id.clone() children=item />
            <Show when=move || !listed(false).is_empty()>
                <details class="put-aside" open=move || shows_one_put_aside.get()>
                    <summary>"Archived or left"</summary>
                    <For each=move || listed(false) key=|channel| channel.id.clone() children=item />
                </details>
            </Show>
            <button type="button" class="list-item hint" on:click=move |_| open(app.shows_new_channel)><Icon icon=LuPlus />"New channel"</button>
            <Show when=may_invite>
                <button type="button" class="list-item hint" on:click=move |_| open(page.shows_people)><Icon icon=LuUserPlus />"Invite people"</button>
            </Show>
        </nav>
    }
}

#[component]
pub fn ChannelIcon(audience: Audience) -> impl IntoView {
    view! { <Icon icon=if audience == Audience::Restricted { LuLock } else { LuHash } /> }
}

#[component]
pub fn Unread(count: Signal<u32>) -> impl IntoView {
    move || {
        let count = Some(count.get()).filter(|count| *count > 0)?;
        let shown = if count > 99 {
            "99+".into()
        } else {
            count.to_string()
        };
        Some(
            view! { <span class="unread" role="img" aria-label=format!("{count} unread")>{shown}</span> },
        )
    }
}
