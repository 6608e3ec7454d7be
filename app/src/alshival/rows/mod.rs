//! One row of a chat. A row never changes its kind.

mod permission;
mod shell;
mod terminal;
mod tool;

use icondata_lu::{LuCircleAlert, LuRotateCw};
use leptos::prelude::*;
use protocol::RowId;
use protocol::chat::{AnswerStatus, Body, Row};
use wasm_bindgen::JsCast;

use super::Live;
use crate::ui::{GrowingMarkdown, Icon, js, keep_focus};
use api::alshival::chats;

/// The part of a row's body that a pattern picks out, kept current.
macro_rules! part {
    ($row:expr, $variant:path, $first:expr) => {
        Memo::new(move |_| match &$row.read().body {
            $variant(part) => part.clone(),
            _ => $first.clone(),
        })
    };
}

#[component]
pub fn RowView(live: Live, id: RowId) -> impl IntoView {
    let row = live.chat.row(id.clone())?;
    let (kind, content) = match row.get_untracked().body {
        Body::User {
            text, terminals, ..
        } => ("user", message(row, text, &terminals).into_any()),
        Body::Reply(first) => {
            let reply = part!(row, Body::Reply, first);
            (
                "agent",
                view! { <GrowingMarkdown html=Signal::derive(move || reply.read().html.clone()) /> }
                    .into_any(),
            )
        }
        Body::Tool(first) => ("tool", tool::view(part!(row, Body::Tool, first)).into_any()),
        Body::Permission(first) => (
            "permission",
            permission::view(live, id, part!(row, Body::Permission, first)).into_any(),
        ),
        Body::Shell(first) => (
            "shell",
            shell::view(live, id, part!(row, Body::Shell, first)).into_any(),
        ),
        Body::Terminal { terminal_id, title } => {
            ("terminal", terminal::view(terminal_id, title).into_any())
        }
        Body::Error {
            text, can_retry, ..
        } => ("error", error(live, id, &text, can_retry).into_any()),
        Body::Notice { text } => ("notice", text.into_any()),
        Body::Unknown => return None,
    };
    Some(view! { <div class="chat-row" data-kind=kind>{content}</div> })
}

fn message(row: Memo<Row>, text: String, terminals: &[String]) -> impl IntoView + use<> {
    let along = (!terminals.is_empty()).then(|| format!("With {}", terminals.join(", ")));
    let note = move || match row.read().answer_status {
        Some(AnswerStatus::Failed) => Some("Not answered".into()),
        _ => along.clone(),
    };
    view! { <p class="bubble">{text}</p><small>{note}</small> }
}

fn error(live: Live, id: RowId, text: &str, can_retry: bool) -> impl IntoView + use<> {
    let can_retry = can_retry && live.is_mine(live.sender_of(&id).as_ref());
    let retry = move |_| live.act(|chat_id| chats::retry(chat_id, Some(id.clone())));
    view! {
        <Icon icon=LuCircleAlert />
        <p>{with_code(text)}</p>
        {can_retry.then(|| view! { <button type="button" class="button" on:mousedown=keep_focus on:click=retry><Icon icon=LuRotateCw />"Retry"</button> })}
    }
}

/// The scroller keeps its end in place, so a row that grows would push its own top out of view.
fn keep_in_view(event: &web_sys::Event) {
    let row = event_target::<web_sys::Element>(event)
        .closest(".chat-row")
        .ok()
        .flatten();
    let options = js::object(serde_json::json!({ "block": "nearest" })).unchecked_into();
    request_animation_frame(move || {
        row.iter()
            .for_each(|row| row.scroll_into_view_with_scroll_into_view_options(&options))
    });
}

/// The server's advice puts commands between backticks.
pub fn with_code(text: &str) -> impl IntoView + use<> {
    let piece = |(index, piece): (usize, &str)| match index % 2 {
        0 => piece.to_owned().into_any(),
        _ => view! { <code>{piece.to_owned()}</code> }.into_any(),
    };
    text.split('`').enumerate().map(piece).collect_view()
}
