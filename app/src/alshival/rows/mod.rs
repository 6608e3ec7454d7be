//! One row of a chat. A row never changes its kind.

mod diff;
mod error;
mod permission;
mod question;
mod shell;
mod terminal;
mod thinking;
mod tool;

use leptos::html;
use leptos::prelude::*;
use protocol::chat::{AnswerStatus, Body, Phase, Row};
use protocol::{ImageId, RowId};

use super::{Answer, Live, images};
use crate::ui::{keep_focus, reveal};
use api::alshival::chats;
pub use error::with_code;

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
            text, image_ids, ..
        } => ("user", message(live, row, text, image_ids).into_any()),
        Body::Reply(first) => {
            let reply = part!(row, Body::Reply, first);
            let html = Signal::derive(move || reply.read().html.clone());
            ("agent", view! { <Answer html /> }.into_any())
        }
        Body::Thought(first) => (
            "thought",
            thinking::thought(part!(row, Body::Thought, first)).into_any(),
        ),
        Body::Plan { .. } => {
            let plan = move || match row.get().body {
                Body::Plan { steps } => Some(thinking::plan(steps)),
                _ => None,
            };
            ("plan", plan.into_any())
        }
        Body::Tool(first) => ("tool", tool::view(part!(row, Body::Tool, first)).into_any()),
        Body::Permission(first) => (
            "permission",
            permission::view(live, id, part!(row, Body::Permission, first)).into_any(),
        ),
        Body::Question(first) => (
            "question",
            question::view(live, id, part!(row, Body::Question, first)).into_any(),
        ),
        Body::Changes { diffs } => ("changes", diff::changes(diffs)),
        Body::Shell(first) => (
            "shell",
            shell::view(live, id, part!(row, Body::Shell, first)).into_any(),
        ),
        Body::Terminal { terminal_id, title } => {
            ("terminal", terminal::view(terminal_id, title).into_any())
        }
        Body::Error {
            text,
            can_retry,
            sign_in,
            ..
        } => ("error", error::view(live, id, &text, can_retry, sign_in)),
        Body::Notice { text } => ("notice", with_code(&text).into_any()),
        Body::Unknown => return None,
    };
    Some(view! { <div class="chat-row" data-kind=kind>{content}</div> })
}

fn message(live: Live, row: Memo<Row>, text: String, image_ids: Vec<ImageId>) -> impl IntoView {
    let note = move || match &*row.read() {
        row if row.answer_status == Some(AnswerStatus::Failed) => Some("Not answered".into()),
        Row {
            body: Body::User { terminals, .. },
            ..
        } if !terminals.is_empty() => Some(format!("With {}", terminals.join(", "))),
        _ => None,
    };
    let is_held = move || row.read().is_pending() && live.chat.turn.read().phase == Phase::Idle;
    let withdraw = move |_| live.act(|chat_id| chats::unqueue(chat_id, row.get().id));
    let picture = |id| images::picture(&live.chat.id(), id);
    view! {
        {(!image_ids.is_empty()).then(|| view! { <div class="pictures">{image_ids.iter().map(picture).collect_view()}</div> })}
        <p class="bubble">{text}</p>
        <small>{note}</small>
        <Show when=is_held><button type="button" class="button" on:mousedown=keep_focus on:click=withdraw>"Withdraw"</button></Show>
    }
}

/// Output that grows, and stays at its end.
fn tail(text: Memo<String>, name: &'static str) -> impl IntoView {
    let pre = NodeRef::<html::Pre>::new();
    // Rewriting the text would drop what the person has selected.
    Effect::new(move |shown: Option<String>| {
        let (Some(pre), text) = (pre.get(), text.get()) else {
            return String::new();
        };
        match text.strip_prefix(&shown.unwrap_or_default()) {
            Some(more) => _ = pre.append_with_str_1(more),
            None => pre.set_text_content(Some(&text)),
        }
        text
    });
    // Reversed, so that it stays at its end.
    view! { <div class="output is-tail" data-stream=name role="group" aria-label=name tabindex="0" hidden=move || text.read().is_empty()><pre node_ref=pre></pre></div> }
}

/// For a fold's summary. `toggle` would not do, as it also comes when the page folds it.
fn on_fold_click(was_opened: RwSignal<bool>) -> impl Fn(web_sys::MouseEvent) {
    move |event| {
        if !was_opened.get() {
            was_opened.set(true);
        }
        keep_in_view(&event);
    }
}

/// The scroller keeps its end in place, so what grows would push its own top out of view.
fn keep_in_view(event: &web_sys::MouseEvent) {
    let grown = event_target::<web_sys::Element>(event).closest("details, .chat-row");
    request_animation_frame(move || grown.iter().flatten().for_each(reveal));
}
