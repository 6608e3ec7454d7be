//! Finding, joining and starting Team Terminals.

use icondata_lu::LuUsers;
use leptos::prelude::*;
use protocol::limits::TITLE_CHARS;
use protocol::{Scope, TerminalId, TerminalInfo};

use super::Terminals;
use crate::context::Feed;
use crate::ui::MarkView;
use crate::ui::{Avatar, Icon};

const MOST_AVATARS: usize = 4;

/// Who may join a terminal.
pub fn audience(feed: Feed, info: &TerminalInfo) -> String {
    match (
        info.scope,
        info.channel_id.as_ref().and_then(|id| feed.channel(id)),
    ) {
        (Scope::Personal, _) if !info.guests.is_empty() => "Guest link".into(),
        (Scope::Personal, _) => "Private".into(),
        (Scope::Team, Some(channel)) => format!("#{}", channel.name),
        (Scope::Team, None) => "Whole workspace".into(),
    }
}

#[component]
pub fn TeamList(open: RwSignal<bool>) -> impl IntoView {
    let terminals = expect_context::<Terminals>();
    let running = Memo::new(move |_| {
        terminals
            .page
            .feed
            .terminal_ids(|info| info.scope == Scope::Team && info.exit_code.is_none())
    });
    let title = RwSignal::new(String::new());
    let create = move |event: web_sys::SubmitEvent| {
        event.prevent_default();
        terminals.new_team_terminal(Some(title.get()), None);
        open.set(false);
    };
    view! {
        <p class="hint">"One shell that everyone in the workspace can join and type in at once."</p>
        <form class="inline-form" on:submit=create>
            <input aria-label="Name of the new Team Terminal" placeholder="Name (optional)" maxlength=TITLE_CHARS bind:value=title />
            <button class="button primary">"Create"</button>
        </form>
        <div class="drawer-list">
            <h3>{move || if running.read().is_empty() { "None is running" } else { "Join" }}</h3>
            <For each=move || running.get() key=Clone::clone let:id>
                <TeamTerminalItem id on:click=move |_| open.set(false) />
            </For>
        </div>
    }
}

/// A button that joins a Team Terminal, and shows who is in it.
#[component]
pub fn TeamTerminalItem(id: TerminalId) -> impl IntoView {
    let terminals = expect_context::<Terminals>();
    let feed = terminals.page.feed;
    let id = StoredValue::new(id);
    let info = Memo::new(move |_| terminals.info(&id.read_value()));
    let detail = move || {
        info.get()
            .map(|info| match (info.exit_code, info.participant_ids.len()) {
                (Some(_), _) => "Ended".into(),
                (None, count) if info.sharing.is_some() => format!(
                    "{} · {}'s · {count} connected",
                    audience(feed, &info),
                    feed.name(&info.creator_id)
                ),
                (None, count) => format!("{} · {count} connected", audience(feed, &info)),
            })
    };
    let people = move || {
        info.get()
            .into_iter()
            .flat_map(|info| info.participant_ids)
            .take(MOST_AVATARS)
    };
    view! {
        <button
            type="button"
            class="list-item"
            aria-current=move || (terminals.active_id.get() == Some(id.get_value())).then_some("true")
            on:click=move |_| terminals.open(&id.get_value())
        >
            <Icon icon=LuUsers />
            <span class="list-text"><span>{move || terminals.title(&id.read_value())}</span><small>{detail}</small></span>
            <MarkView mark=Signal::derive(move || terminals.mark(&[id.get_value()])) />
            <span class="avatars">{move || people().map(|id| view! { <Avatar name=feed.name(&id) /> }).collect_view()}</span>
        </button>
    }
}
