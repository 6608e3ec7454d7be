//! The search box, which searches the active pane as one types.

use icondata_lu::{LuChevronDown, LuChevronUp, LuX};
use leptos::html;
use leptos::prelude::*;
use web_sys::KeyboardEvent;

use super::Sessions;
use super::xterm::{MOST_MATCHES, Matches, Seek};
use crate::ui::IconButton;

/// `open` is notified each time that search is asked for, which focuses the box again.
#[component]
pub fn SearchBox(open: RwSignal<bool>, is_narrow: Signal<bool>) -> impl IntoView {
    let sessions = expect_context::<Sessions>();
    let (text, input) = (RwSignal::new(String::new()), NodeRef::<html::Input>::new());
    Effect::new(move || {
        if let Some(input) = input.get().filter(|_| open.get()) {
            let _ = input.focus();
            input.select();
        }
    });
    let seek = move |seek| {
        if let Some(pane) = sessions.active() {
            pane.emulator().search(&text.get(), seek, sessions.desktop.theme.get());
        }
    };
    Effect::new(move || {
        // Highlights keep the colours that they were made with.
        sessions.desktop.theme.track();
        let pane = sessions.active();
        on_cleanup(move || {
            pane.filter(|pane| pane.is_mounted())
                .iter()
                .for_each(|pane| pane.emulator().end_search())
        });
    });
    Effect::new(move || seek(Seek::AsTyped));

    let close = move || {
        open.set(false);
        sessions.focus_active();
    };
    let on_key = move |event: KeyboardEvent| match event.key().as_str() {
        _ if event.is_composing() => {}
        "Enter" if event.target() == input.get().map(Into::into) => {
            seek(if event.shift_key() { Seek::Previous } else { Seek::Next })
        }
        "Escape" => close(),
        _ => {}
    };
    let count = move || match sessions.active().map(|pane| pane.matches.get()).unwrap_or_default() {
        _ if text.read().is_empty() => String::new(),
        Matches { count: 0, .. } => "No matches".into(),
        Matches { count: MOST_MATCHES.., .. } => format!("{MOST_MATCHES}+ matches"),
        Matches { current: Some(current), count } => format!("{current} of {count}"),
        Matches { current: None, count } => format!("{count} matches"),
    };
    let over_active_pane = move || {
        let arrangement = sessions.arrangement.read();
        let tab = arrangement.active_tab().filter(|_| !is_narrow.get());
        let rect = tab.and_then(|tab| {
            tab.root.place().panes.into_iter().find(|(id, _)| *id == tab.active_pane)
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
                <IconButton icon=LuChevronUp label="Previous match" hint="Shift+Enter" on:click=move |_| seek(Seek::Previous) />
                <IconButton icon=LuChevronDown label="Next match" hint="Enter" on:click=move |_| seek(Seek::Next) />
                <IconButton icon=LuX label="Close search" hint="Escape" on:click=move |_| close() />
            </div>
        </div>
    }
}
