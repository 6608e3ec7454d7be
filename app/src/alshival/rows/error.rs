//! What went wrong, and what can be done about it.

use icondata_lu::{LuCircleAlert, LuRotateCw};
use leptos::prelude::*;
use leptos::task::spawn_local;
use protocol::RowId;
use protocol::chat::SignInMethod;

use crate::alshival::Live;
use crate::context::PageContext;
use crate::net::promptly;
use crate::terminals::Terminals;
use crate::ui::{Icon, keep_focus};
use api::alshival::{chats, setup};

pub fn view(
    live: Live,
    id: RowId,
    text: &str,
    can_retry: bool,
    methods: Vec<SignInMethod>,
) -> AnyView {
    let toasts = expect_context::<PageContext>().toasts;
    let terminals = expect_context::<Terminals>();
    let can_act = can_retry && live.is_mine(live.sender_of(&id).as_ref());
    let id = StoredValue::new(id);
    let retry = move |_| live.act(|chat_id| chats::retry(chat_id, Some(id.get_value())));
    let button = move |method: SignInMethod| {
        let sign_in = move |_| {
            let call = setup::sign_in(live.chat.id(), id.get_value(), method.id.clone());
            spawn_local(async move {
                let begun = toasts.report(promptly(call).await);
                if let Some(terminal) = begun.and_then(|begun| begun.terminal) {
                    terminals.adopt(terminal);
                }
            });
        };
        view! { <button type="button" class="button primary" title=method.command on:click=sign_in>{method.name}</button> }
    };
    view! {
        <Icon icon=LuCircleAlert />
        <p>{with_code(text)}</p>
        {can_act.then(|| view! {
            <div class="actions">
                {methods.into_iter().map(button).collect_view()}
                <button type="button" class="button" on:mousedown=keep_focus on:click=retry><Icon icon=LuRotateCw />"Retry"</button>
            </div>
        })}
    }
    .into_any()
}

/// The server's advice puts commands between backticks.
pub fn with_code(text: &str) -> impl IntoView + use<> {
    let piece = |(index, piece): (usize, &str)| match index % 2 {
        0 => piece.to_owned().into_any(),
        _ => view! { <code>{piece.to_owned()}</code> }.into_any(),
    };
    text.split('`').enumerate().map(piece).collect_view()
}
