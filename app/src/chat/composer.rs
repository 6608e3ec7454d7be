//! Writing to a channel.

use leptos::prelude::*;
use protocol::mentions_alshival;

use super::Chat;
use crate::alshival::GoingAlong;
use crate::api::channels;
use crate::desktop::{App, Desktop};
use crate::ui::MessageBox;

#[component]
pub fn Composer(id: String) -> impl IntoView {
    let (Desktop { toasts, windows, .. }, chat) = (expect_context(), expect_context::<Chat>());
    // Not in a channel shown in place of one that was lost: what was being typed was not for it.
    let is_chosen = [String::new(), id.clone()].contains(&chat.chosen_id.read_untracked());
    let wants_focus = Memo::new(move |_| is_chosen && windows.front() == Some(App::TeamChat));
    let id = Signal::stored(id);
    let placeholder = Signal::derive(move || {
        chat.channel.get().map(|channel| format!("Message {}", channel.name)).unwrap_or_default()
    });
    let send = async move |id, text| toasts.report(channels::send(id, text).await).is_some();
    let calls_alshival =
        move || chat.drafts.read().get(&*id.read()).is_some_and(|draft| mentions_alshival(draft));
    view! {
        <MessageBox label="Message" placeholder id drafts=chat.drafts wants_focus send />
        <Show when=calls_alshival>
            <p class="composer-note"><GoingAlong channel_id=Some(id.get()) /></p>
        </Show>
    }
}
