//! The agent's request to do something.

use icondata_lu::LuShieldQuestion;
use leptos::prelude::*;
use protocol::RowId;
use protocol::chat::{Choice, Permission, PermissionStatus};

use crate::alshival::Live;
use crate::context::PageContext;
use crate::ui::{Icon, keep_focus};
use api::alshival::chats;

pub fn view(live: Live, id: RowId, ask: Memo<Permission>) -> impl IntoView {
    let page = expect_context::<PageContext>();
    let id = StoredValue::new(id);
    let Permission { title, input, .. } = ask.get_untracked();
    let is_open = move || ask.read().status == PermissionStatus::Open;
    let someone_else = move || {
        live.chat
            .turn
            .get()
            .sender_id
            .filter(|sender| *sender != page.me().id)
    };
    let outcome = move || {
        let ask = ask.read();
        match (
            ask.options
                .iter()
                .find(|option| Some(&option.id) == ask.answer.as_ref()),
            someone_else(),
        ) {
            (Some(chosen), _) => format!("Answered: {}", chosen.name),
            (None, Some(sender)) if is_open() => {
                format!("Waiting for {}", page.feed.name(&sender))
            }
            (None, _) => "Not answered".into(),
        }
    };
    let button = move |(index, option): (usize, Choice)| {
        let answer =
            move |_| live.act(|chat_id| chats::answer(chat_id, id.get_value(), option.id.clone()));
        let is_first_yes = ask
            .read_untracked()
            .options
            .iter()
            .position(|option| option.allows)
            == Some(index);
        view! { <button type="button" class="button" class:primary=is_first_yes on:mousedown=keep_focus on:click=answer>{option.name}</button> }
    };
    view! {
        <div class="card" class:is-open=is_open>
            <p class="card-heading"><Icon icon=LuShieldQuestion /><span>"Permission: "<strong>{title}</strong></span></p>
            {(!input.is_empty()).then(|| view! { <pre class="output" tabindex="0">{input}</pre> })}
            <div class="card-footer">
                <Show when=move || is_open() && someone_else().is_none() fallback=move || view! { <span>{outcome}</span> }>
                    {ask.get_untracked().options.into_iter().enumerate().map(button).collect_view()}
                </Show>
            </div>
        </div>
    }
}
