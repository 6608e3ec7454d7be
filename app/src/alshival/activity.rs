//! The turn in progress, and what waits behind it.

use icondata_lu::{LuSquare, LuX};
use leptos::prelude::*;
use model::chat::current_step;
use protocol::RowId;
use protocol::chat::{Body, Phase, Row};

use super::Live;
use crate::ui::{Icon, IconButton, keep_focus};
use api::alshival::chats;

#[component]
pub fn Activity(live: Live) -> impl IntoView {
    let doing = Memo::new(move |_| {
        let turn = live.chat.turn.get();
        let is_question =
            |row: &Row| row.is_open_request() && matches!(row.body, Body::Question(_));
        let words = match turn.phase {
            Phase::Idle => return None,
            Phase::Waiting => "Waiting for another chat to finish…",
            Phase::Starting => "Alshival is starting…",
            Phase::Working => {
                let detail = turn.delay.or_else(|| current_step(&live.chat.rows.read()));
                return detail.or(Some("Alshival is working…".to_owned()));
            }
            Phase::Asking if live.chat.rows.read().iter().any(is_question) => {
                "Alshival is waiting for an answer"
            }
            Phase::Asking => "Alshival is waiting for permission",
        };
        Some(words.into())
    });
    let stop = move |_| live.act(chats::stop);
    let is_stalled = Memo::new(move |_| live.is_stalled());
    let queued = move |id: RowId| {
        let text = match live.chat.row(id.clone())?.get_untracked().body {
            Body::User { text, .. } => view! { <span>{text}</span> }.into_any(),
            Body::Shell(run) => {
                view! { <span>"The result of "<code>{run.command}</code></span> }.into_any()
            }
            _ => return None,
        };
        let may_remove = untrack(|| live.may_withdraw(live.sender_of(&id).as_ref()));
        let remove = move |_| live.act(|chat_id| chats::unqueue(chat_id, id.clone()));
        let remove = may_remove.then(
            || view! { <IconButton icon=LuX label="Remove from the queue" on:mousedown=keep_focus on:click=remove /> },
        );
        Some(view! { <li><small>"Queued"</small>{text}{remove}</li> })
    };
    view! {
        <Show when=move || doing.read().is_some()>
            <div class="turn-status">
                <span class="spinner"></span>
                <span role="status">{doing}</span>
                <Show when=move || live.may_withdraw(live.chat.turn.read().sender_id.as_ref())>
                    <button type="button" class="button" on:mousedown=keep_focus on:click=stop><Icon icon=LuSquare />"Stop"</button>
                </Show>
            </div>
        </Show>
        <Show when=move || is_stalled.get()>
            <div class="turn-status">
                <span>"Not sent to Alshival yet."</span>
                <button type="button" class="button" on:mousedown=keep_focus on:click=move |_| live.act(|chat_id| chats::retry(chat_id, None))>"Send now"</button>
            </div>
        </Show>
        <Show when=move || !live.queued.read().is_empty()>
            // Reversed, so that the newest stay in sight.
            <div class="queue"><ul aria-label="Queued messages"><For each=move || live.queued.get() key=Clone::clone children=queued /></ul></div>
        </Show>
    }
}
