//! The search box, which searches the active pane as one types.

use std::time::Duration;

use icondata_lu::{LuChevronDown, LuChevronUp, LuX};
use leptos::html;
use leptos::prelude::*;
use web_sys::KeyboardEvent;

use super::Terminals;
use super::xterm::{MOST_MATCHES, Matches, Seek};
use crate::ui::task::{sleep, spawn_owned};
use crate::ui::{IconButton, is_for_ime};
use api::terminals;

/// A search of the whole scrollback takes a while, so output brings one this often at most.
const REFRESH: Duration = Duration::from_millis(400);
const ASK_SERVER_EVERY: Duration = Duration::from_secs(1);

/// `on_server` is `Some` while the pane lacks lines, with their count of matches once it is known.
fn describe(matches: Matches, on_server: Option<Option<u32>>) -> String {
    let here = match matches {
        Matches { count: 0, .. } => "No matches".into(),
        Matches {
            count: MOST_MATCHES..,
            ..
        } => return format!("{MOST_MATCHES}+ matches"),
        Matches {
            current: Some(current),
            count,
        } => format!("{current} of {count}"),
        Matches {
            current: None,
            count: 1,
        } => "1 match".into(),
        Matches {
            current: None,
            count,
        } => format!("{count} matches"),
    };
    match (
        matches.count,
        on_server.map(|all| all.map(|all| all.saturating_sub(matches.count))),
    ) {
        (0, Some(None)) => "Searching…".into(),
        (0, Some(Some(more @ 1..))) => format!("{more} still loading"),
        (_, Some(Some(more @ 1..))) => format!("{here}, {more} loading"),
        _ => here,
    }
}

/// `open` is notified each time that search is asked for, which focuses the box again.
#[component]
pub fn SearchBox(open: RwSignal<bool>, is_narrow: Signal<bool>) -> impl IntoView {
    let terminals = expect_context::<Terminals>();
    let text = RwSignal::new(String::new());
    let input = NodeRef::<html::Input>::new();
    Effect::new(move || {
        if let Some(input) = input.get().filter(|_| open.get()) {
            let _ = input.focus();
            input.select();
        }
    });
    let seek = move |seek| {
        if let Some(pane) = terminals.active() {
            pane.emulator()
                .search(&text.get(), seek, terminals.page.palette.get());
        }
    };
    Effect::new(move || {
        // Highlights keep the colours that they were made with.
        terminals.page.theme.track();
        let pane = terminals.active();
        on_cleanup(move || {
            pane.filter(|pane| pane.is_mounted())
                .iter()
                .for_each(|pane| pane.emulator().end_search())
        });
    });
    Effect::new(move || seek(Seek::AsTyped));
    spawn_owned(async move {
        loop {
            sleep(REFRESH).await;
            untrack(|| terminals.active())
                .iter()
                .for_each(|pane| pane.emulator().refresh_search());
        }
    });
    let on_server = RwSignal::new(None::<Option<u32>>);
    Effect::new(move || {
        let pane = terminals
            .active()
            .filter(|pane| pane.lacks_lines.get() && !text.read().is_empty());
        on_server.set(pane.map(|_| None));
        let Some((id, query)) = pane.map(|pane| (pane.id(), text.get())) else {
            return;
        };
        spawn_owned(async move {
            sleep(REFRESH).await;
            loop {
                let counted = terminals::count_matches(id.clone(), query.clone()).await;
                on_server.set(Some(counted.ok().map(|matches| matches.count)));
                sleep(ASK_SERVER_EVERY).await;
            }
        });
    });

    let close = move || {
        open.set(false);
        terminals.focus_active();
    };
    let on_key = move |event: KeyboardEvent| match event.key().as_str() {
        _ if is_for_ime(&event) => {}
        "Enter" if event.target() == input.get().map(Into::into) => seek(if event.shift_key() {
            Seek::Previous
        } else {
            Seek::Next
        }),
        "Escape" => close(),
        _ => {}
    };
    let count = move || match terminals
        .active()
        .map(|pane| pane.matches.get())
        .unwrap_or_default()
    {
        _ if text.read().is_empty() => String::new(),
        matches => describe(matches, on_server.get()),
    };
    let over_active_pane = move || {
        let arrangement = terminals.arrangement.read();
        let rect = arrangement.active_tab().and_then(|tab| {
            tab.place(is_narrow.get())
                .panes
                .into_iter()
                .find(|(id, _)| *id == tab.active_pane)
        });
        rect.map_or(model::Rect::WHOLE, |(_, rect)| rect).css()
    };
    view! {
        <div class="search-area" style=over_active_pane>
            <div class="search" role="search" on:keydown=on_key>
                <input
                    type="search"
                    aria-label="Search the terminal"
                    placeholder="Search"
                    autocapitalize="off"
                    autocomplete="off"
                    spellcheck="false"
                    node_ref=input
                    bind:value=text
                />
                <output class="search-count">{count}</output>
                <IconButton icon=LuChevronUp label="Previous match" hint="Shift+Enter" attr:data-repeats="" on:click=move |_| seek(Seek::Previous) />
                <IconButton icon=LuChevronDown label="Next match" hint="Enter" attr:data-repeats="" on:click=move |_| seek(Seek::Next) />
                <IconButton icon=LuX label="Close search" hint="Escape" on:click=move |_| close() />
            </div>
        </div>
    }
}
