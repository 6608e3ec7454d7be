//! Writing to a channel.

use leptos::prelude::*;
use model::drafts::Outgoing;
use protocol::mentions_alshival;

use super::Chat;
use crate::alshival::GoingAlong;
use crate::api::channels;
use crate::desktop::{App, Desktop};
use crate::net::insist;
use crate::ui::MessageBox;

#[component]
pub fn Composer(id: String) -> impl IntoView {
    let (Desktop { toasts, windows, drafts, .. }, chat) =
        (expect_context(), expect_context::<Chat>());
    // Not in a channel shown in place of one that was lost: what was being typed was not for it.
    let is_chosen = [String::new(), id.clone()].contains(&chat.chosen_id.read_untracked());
    let wants_focus = Memo::new(move |_| is_chosen && windows.front() == Some(App::TeamChat));
    let id = Signal::stored(id);
    let placeholder = Signal::derive(move || {
        chat.channel.get().map(|channel| format!("Message {}", channel.name)).unwrap_or_default()
    });
    let send = async move |id: String, Outgoing { request_id, text }| {
        let sent =
            insist(&request_id, |request_id| channels::send(id.clone(), text.clone(), request_id))
                .await;
        sent.map(drop).inspect_err(|error| toasts.warn(error.0.message.clone()))
    };
    let calls_alshival = move || mentions_alshival(drafts.read().text(&id.read()));
    view! {
        <MessageBox label="Message" placeholder id wants_focus send />
        <Show when=calls_alshival>
            <p class="composer-note"><GoingAlong channel_id=Some(id.get()) /></p>
        </Show>
    }
}
