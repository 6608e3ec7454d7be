//! One channel's messages.

use icondata_lu::{LuArrowDown, LuBot};
use leptos::prelude::*;
use protocol::{ChannelMessage, UserId};

use super::editing::{Editing, Editor, MessageTools};
use super::reader::Reader;
use crate::alshival::{Answer, Live, RowView};
use crate::context::PageContext;
use crate::ui::time::moment;
use crate::ui::{Avatar, Icon, keep_focus};

/// One person's messages within this many seconds share a heading.
const RUN: i64 = 5 * 60;
#[component]
pub fn Messages(reader: Reader, live: Live) -> impl IntoView {
    let PageContext {
        feed, signed_in, ..
    } = expect_context();
    let editing = Editing::default();
    let Reader {
        timeline,
        numbers,
        first_unread,
        ..
    } = reader;
    let rows = move || {
        let timeline = timeline.read();
        let before = [None]
            .into_iter()
            .chain(timeline.messages().iter().map(Some));
        let continues = |before: &ChannelMessage, message: &ChannelMessage| {
            before.author_id == message.author_id
                && before.from_agent == message.from_agent
                && message.sent_at - before.sent_at < RUN
                && Some(message.number) != first_unread.get()
        };
        before
            .zip(timeline.messages())
            .map(|(before, message)| {
                (
                    message.clone(),
                    before.is_some_and(|before| continues(before, message)),
                )
            })
            .collect::<Vec<_>>()
    };
    let row = move |(message, continues): (ChannelMessage, bool)| {
        let is_mine = !message.from_agent
            && !message.text.is_empty()
            && message.author_id == signed_in.read_value().user.id;
        let author_id = StoredValue::new(message.author_id.clone());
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
        let agent_heading = move |asker: UserId| {
            view! { <div class="agent-heading">{heading(Signal::derive(move || feed.name(&asker)), true, None)}</div> }
        };
        view! {
            {move || (Some(message.number) == first_unread.get()).then(|| view! { <p class="new-line">"New"</p> })}
            <article class="message" class:continues=continues class:is-mine=is_mine class:is-found=move || reader.found.get() == Some(message.number) data-number=message.number>
                {(!continues).then(|| heading(name, message.from_agent, Some(message.sent_at)))}
                <Body message=message.clone() is_mine editing />
            </article>
            {move || asker.get().map(agent_heading)}
            <For each=move || rows_after.get() key=Clone::clone let:id><RowView live id /></For>
        }
    };
    let older = move |before| {
        view! { <button type="button" class="button" on:click=move |_| reader.load_older(before)>"Load earlier messages"</button> }
    };
    let older_than = Memo::new(move |_| timeline.read().older_than());
    view! {
        <div class="messages" role="log" aria-label="Messages" tabindex="0" node_ref=reader.scroller.0 on:scroll=move |_| reader.measure()>
            <div class="message-list">
                {move || older_than.get().map(older)}
                <Show when=move || numbers.get().last == 0>
                    <div class="empty-state">
                        <h2>"No messages yet"</h2>
                        <p>"Say hello, ask @Alshival, or start a terminal for this channel with the plus on the right."</p>
                    </div>
                </Show>
                <For each=rows key=|(message, continues)| (message.number, message.revision, *continues) children=row />
            </div>
        </div>
        <Show when=move || reader.is_away_from_end()>
            <div class="jump-to-latest">
                <button type="button" class="button" on:mousedown=keep_focus on:click=move |_| reader.jump_to_latest()>
                    <Icon icon=LuArrowDown />
                    "Jump to latest"
                </button>
            </div>
        </Show>
    }
}

#[component]
fn Body(message: ChannelMessage, is_mine: bool, editing: Editing) -> impl IntoView {
    let number = message.number;
    let is_edited_here = Memo::new(move |_| editing.number.get() == Some(number));
    move || {
        if message.text.is_empty() {
            return view! { <p class="message-note"><em>"This message was deleted."</em></p> }
                .into_any();
        }
        if is_edited_here.get() {
            return view! { <Editor channel_id=message.channel_id.clone() number editing /> }
                .into_any();
        }
        if message.from_agent {
            return view! { <Answer html=message.html.clone() /> }.into_any();
        }
        view! {
            <div class="markdown is-typed" inner_html=message.html.clone()></div>
            {(message.revision > 0).then(|| view! { <p class="message-note">"edited"</p> })}
            {is_mine.then(|| view! { <MessageTools message=message.clone() editing /> })}
        }
        .into_any()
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
