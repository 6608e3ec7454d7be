//! One channel's messages.

use icondata_lu::LuBot;
use leptos::html;
use leptos::prelude::*;
use protocol::ChannelMessage;

use crate::alshival::{Live, RowView};
use crate::api::channels;
use crate::desktop::{App, Desktop};
use crate::net::State;
use crate::ui::task::{Tasks, spawn_owned};
use crate::ui::time::moment;
use crate::ui::{Avatar, Icon};

/// One person's messages within this many seconds share a heading.
const RUN: i64 = 5 * 60;
/// Pixels from the end within which the newest message counts as seen.
const NEAR_END: i32 = 48;

#[component]
pub fn Messages(id: String, live: Live) -> impl IntoView {
    let (Desktop { feed, toasts, device, windows, .. }, tasks) = (expect_context(), Tasks::new());
    feed.timelines.write().entry(id.clone()).or_default();
    let id = StoredValue::new(id);
    let timeline = Memo::new(move |_| {
        feed.timelines.read().get(&*id.read_value()).cloned().unwrap_or_default()
    });
    let numbers = Memo::new(move |_| {
        feed.channel(&id.read_value())
            .map_or((0, 0), |channel| (channel.last_number, channel.read_number))
    });
    let load = move |before| async move {
        if let Some(page) = toasts.report(channels::messages(id.get_value(), before).await) {
            feed.timelines.write().entry(id.get_value()).or_default().merge(page.messages);
        }
    };
    // On opening, and after messages were missed.
    let is_behind = Memo::new(move |_| numbers.get().0 > timeline.read().last_number());
    Effect::new(move || {
        numbers.track();
        if is_behind.get() && feed.connection.state.get() == State::Connected {
            spawn_owned(load(None));
        }
    });

    let (scroller, is_at_end) = (NodeRef::<html::Div>::new(), RwSignal::new(true));
    Effect::new(move || {
        let is_looking =
            is_at_end.get() && !device.is_hidden.get() && windows.front() == Some(App::TeamChat);
        let newest = timeline.read().last_number();
        if is_looking && newest > numbers.get().1 {
            spawn_owned(async move { _ = channels::mark_read(id.get_value(), newest).await });
        }
    });
    // The scroller is reversed, so it starts at the end and stays there: its offset is negative.
    let on_scroll = move |_| {
        scroller.get().iter().for_each(|scroller| is_at_end.set(scroller.scroll_top() > -NEAR_END))
    };

    let first_unread =
        Some(numbers.get_untracked()).filter(|(last, read)| last > read).map(|(_, read)| read + 1);
    let rows = move || {
        let timeline = timeline.read();
        let before = [None].into_iter().chain(timeline.messages().iter().map(Some));
        let continues = |before: &ChannelMessage, message: &ChannelMessage| {
            before.author_id == message.author_id
                && before.from_agent == message.from_agent
                && message.sent_at - before.sent_at < RUN
                && Some(message.number) != first_unread
        };
        before
            .zip(timeline.messages())
            .map(|(before, message)| {
                (message.clone(), before.is_some_and(|before| continues(before, message)))
            })
            .collect::<Vec<_>>()
    };
    let row = move |(message, continues): (ChannelMessage, bool)| {
        let author_id = StoredValue::new(message.author_id);
        let name = Signal::derive(move || feed.name(&author_id.read_value()));
        let rows_after = Memo::new(move |_| {
            let rows = live.shown.read();
            rows.iter()
                .filter(|(_, after)| *after == Some(message.number))
                .map(|(id, _)| id.clone())
                .collect::<Vec<_>>()
        });
        // What the agent is still saying or doing is not among the messages, and needs its own name.
        let asker = Memo::new(move |_| {
            let asker = live.asker_before(rows_after.read().first()?)?;
            (!message.from_agent || asker != *author_id.read_value()).then_some(asker)
        });
        let agent_heading = move |asker: String| {
            view! { <div class="agent-heading">{heading(Signal::derive(move || feed.name(&asker)), true, None)}</div> }
        };
        view! {
            {(Some(message.number) == first_unread).then(|| view! { <p class="new-line">"New"</p> })}
            <article class="message" class:continues=continues>
                {(!continues).then(|| heading(name, message.from_agent, Some(message.sent_at)))}
                <div class="markdown" class:is-typed=!message.from_agent inner_html=message.html></div>
            </article>
            {move || asker.get().map(agent_heading)}
            <For each=move || rows_after.get() key=Clone::clone let:id><RowView live id /></For>
        }
    };
    let older = move |before| {
        view! { <button type="button" class="button" on:click=move |_| tasks.spawn(load(Some(before)))>"Load earlier messages"</button> }
    };
    let older_than = Memo::new(move |_| timeline.read().older_than());
    view! {
        <div class="messages" role="log" aria-label="Messages" tabindex="0" node_ref=scroller on:scroll=on_scroll>
            <div class="message-list">
                {move || older_than.get().map(older)}
                <Show when=move || numbers.get().0 == 0>
                    <div class="empty-state">
                        <h2>"No messages yet"</h2>
                        <p>"Say hello, ask @Alshival, or start a terminal for this channel with the plus on the right."</p>
                    </div>
                </Show>
                <For each=rows key=|(message, continues)| (message.number, *continues) children=row />
            </div>
        </div>
    }
}

fn heading(name: Signal<String>, from_agent: bool, sent_at: Option<i64>) -> impl IntoView {
    let (avatar, author) = match from_agent {
        true => (
            view! { <span class="avatar is-agent" aria-hidden="true"><Icon icon=LuBot /></span> }
                .into_any(),
            view! { <strong>"Alshival"</strong><small>"for "{name}</small> }.into_any(),
        ),
        false => (
            view! { <Avatar name attr:aria-hidden="true" /> }.into_any(),
            view! { <strong>{name}</strong> }.into_any(),
        ),
    };
    view! { {avatar}<p class="message-heading">{author}{sent_at.map(|at| view! { <time>{moment(at)}</time> })}</p> }
}
