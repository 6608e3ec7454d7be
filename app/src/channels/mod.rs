//! The Team Chat app.

mod channel_forms;
mod composer;
mod editing;
mod list;
mod messages;
mod rail;
mod reader;
mod scroller;
mod search;
mod standing;

use icondata_lu::{LuMenu, LuSearch, LuUsers};
use leptos::html;
use leptos::prelude::*;
use protocol::{Channel, ChannelId, Subject};

use crate::alshival::{Activity, Live};
use crate::context::{App, PageContext, TitleBar, stored};
use crate::ui::{IconButton, Sheet};
use channel_forms::{ChannelSettings, NewChannel};
pub use list::Unread;
use list::{ChannelIcon, ChannelList};
use reader::Reader;

/// Below this many pixels of width, the channels move to a drawer.
const NARROW: f64 = 680.0;

/// The app's state, provided as context.
#[derive(Clone, Copy)]
struct Channels {
    chosen_id: RwSignal<ChannelId>,
    /// The chosen channel, or the first when that is not to be seen.
    channel: Memo<Option<Channel>>,
    /// A message that a search found, until its channel has gone to it.
    sought: RwSignal<Option<(ChannelId, u32)>>,
    shows_drawer: RwSignal<bool>,
    shows_new_channel: RwSignal<bool>,
}

#[component]
pub fn ChannelsApp() -> impl IntoView {
    let PageContext {
        feed,
        device,
        toasts,
        sight,
        ..
    } = expect_context();
    let chosen_id = stored::<ChannelId>("channel");
    let channel = Memo::new(move |_| {
        feed.channel(&chosen_id.read()).or_else(|| {
            feed.team
                .read()
                .channels
                .iter()
                .min_by_key(|channel| !channel.is_current())
                .cloned()
        })
    });
    let shows_drawer = RwSignal::new(false);
    let shows_new_channel = RwSignal::new(false);
    let shows_settings = RwSignal::new(false);
    let shows_search = RwSignal::new(false);
    let query = RwSignal::new(String::new());
    let is_current = Memo::new(move |_| channel.read().as_ref().is_some_and(Channel::is_current));
    provide_context(Channels {
        chosen_id,
        channel,
        sought: RwSignal::new(None),
        shows_drawer,
        shows_new_channel,
    });

    let root = NodeRef::<html::Div>::new();
    let is_narrow = device.is_narrow(root, NARROW);
    let shown_id = Memo::new(move |_| channel.get().map(|channel| channel.id));
    sight.follow(App::TeamChat, move || {
        shown_id
            .get()
            .into_iter()
            .flat_map(|id| [Subject::Chat(id.chat()), Subject::Channel(id)])
            .collect()
    });
    sight.serve(move |subject| match subject {
        Subject::Channel(id) if id == ChannelId::default() => {
            shows_new_channel.set(true);
            true
        }
        Subject::Channel(id) => {
            chosen_id.set(id);
            shows_drawer.set(false);
            true
        }
        _ => false,
    });
    Effect::new(move |before: Option<Option<Channel>>| {
        if let Some(lost) = before
            .flatten()
            .filter(|before| feed.channel(&before.id).is_none())
        {
            toasts.warn(format!("You are no longer in {}.", lost.name));
        }
        channel.get()
    });
    let conversation = move |id: ChannelId| {
        let live = Live::follow(id.chat());
        let reader = Reader::open(id.clone());
        editing::follow_edits(id.clone());
        let own_id = StoredValue::new(id.clone());
        view! {
            <div class="conversation">
                <messages::Messages reader live />
                <Activity live />
                <Show when=move || is_current.get() fallback=standing::PutAside><composer::Composer id=own_id.get_value() reader /></Show>
            </div>
            <rail::TerminalRail id />
        }
    };
    let unread_elsewhere = Signal::derive(move || {
        let team = feed.team.read();
        let others = team
            .channels
            .iter()
            .filter(|other| shown_id.read().as_ref() != Some(&other.id));
        others.map(Channel::unread).sum()
    });
    let heading = move |channel: Channel| view! { <ChannelIcon audience=channel.audience /><span>{channel.name}</span> };
    view! {
        <div class="chat-app" class:is-narrow=is_narrow node_ref=root>
            <TitleBar app=App::TeamChat>
                <Show when=move || is_narrow.get()>
                    <div class="channels-menu">
                        <IconButton icon=LuMenu label="Channels menu" on:click=move |_| shows_drawer.set(true) />
                        <Unread count=unread_elsewhere />
                    </div>
                </Show>
                <h2 class="channel-heading">{move || channel.get().map(heading)}</h2>
                <span class="spacer"></span>
                <IconButton icon=LuSearch label="Search messages" attr:aria-haspopup="dialog" on:click=move |_| shows_search.set(true) />
                <IconButton icon=LuUsers label="Members" labelled=true on:click=move |_| shows_settings.set(true) />
            </TitleBar>
            <div class="chat-body">
                <Show when=move || !is_narrow.get()><div class="chat-sidebar"><ChannelList /></div></Show>
                <For each=move || shown_id.get() key=Clone::clone children=conversation />
            </div>
            <Sheet title="Team Chat" open=shows_drawer class="sheet drawer"><ChannelList /></Sheet>
            <Sheet title="New channel" open=shows_new_channel><NewChannel /></Sheet>
            <Sheet title="Members" open=shows_settings><ChannelSettings /><standing::StandingButtons open=shows_settings /></Sheet>
            <Sheet title="Search" open=shows_search class="sheet is-wide message-search"><search::Search open=shows_search query /></Sheet>
        </div>
    }
}
