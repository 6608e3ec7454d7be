//! Writing to a channel.

use leptos::prelude::*;
use model::completion::Completion;
use model::drafts::Outgoing;
use protocol::ChannelId;
use protocol::mentions_alshival;

use super::Channels;
use super::reader::Reader;
use crate::alshival::GoingAlong;
use crate::context::{App, PageContext};
use crate::context::{Completions, MessageBox};
use crate::net::insist;
use api::alshival::chats;

#[component]
pub fn Composer(id: ChannelId, reader: Reader) -> impl IntoView {
    let PageContext {
        toasts,
        windows,
        drafts,
        feed,
        signed_in,
        ..
    } = expect_context();
    let app = expect_context::<Channels>();
    // Not in a channel shown in place of one that was lost: what was being typed was not for it.
    let is_chosen = [ChannelId::default(), id.clone()].contains(&app.chosen_id.read_untracked());
    let wants_focus = Memo::new(move |_| is_chosen && windows.front() == Some(App::TeamChat));
    let id = Signal::stored(id.to_string());
    let placeholder = Signal::derive(move || {
        app.channel
            .get()
            .map(|channel| format!("Message {}", channel.name))
            .unwrap_or_default()
    });
    let send = async move |id: String, Outgoing { request_id, text }, _| {
        let sent = insist(&request_id, |request_id| {
            chats::send_to_channel(id.as_str().into(), text.clone(), None, request_id)
        })
        .await;
        sent.map(|_| reader.jump_to_latest())
            .inspect_err(|error| toasts.warn(error.0.message.clone()))
    };
    let calls_alshival = move || mentions_alshival(drafts.read().text(&id.read()));
    let names = Signal::derive(move || {
        let members = app
            .channel
            .get()
            .into_iter()
            .flat_map(|channel| channel.member_ids);
        let others = members.filter(|id| *id != signed_in.read_value().user.id);
        std::iter::once("Alshival".into())
            .chain(others.map(|id| feed.name(&id)))
            .collect::<Vec<_>>()
    });
    let completions = Completions::new(move |before| Completion::of_people(before, &names.read()));
    view! {
        <MessageBox label="Message" placeholder id wants_focus completions send />
        <Show when=calls_alshival>
            <p class="composer-note"><GoingAlong channel_id=Some(id.get().into()) /></p>
        </Show>
    }
}
