//! Rows of tabs: the app's on a wide window, and one tab's panes on a narrow one.

mod dragging;
mod tab;

use leptos::html;
use leptos::prelude::*;
use leptos_use_resize_observer::use_resize_observer;
use model::arrangement::Tab;
use protocol::TerminalId;
use wasm_bindgen::JsCast;
use web_sys::{HtmlElement, WheelEvent};

use super::Terminals;
use crate::ui::task::{next_frame, spawn_owned};
use tab::TabView;

/// One tab in a row: the terminals that it holds, and the one that it shows.
#[derive(Clone, Default, PartialEq)]
struct Item {
    element_id: String,
    terminal_ids: Vec<TerminalId>,
    shown: TerminalId,
}

#[component]
pub fn Tabs() -> impl IntoView {
    let arrangement = expect_context::<Terminals>().arrangement;
    let item = |tab: &Tab| Item {
        element_id: format!("tab-{}", tab.key),
        terminal_ids: tab.root.panes(),
        shown: tab.active_pane.clone(),
    };
    view! { <Row label="Terminals" items=Memo::new(move |_| arrangement.read().tabs().iter().map(item).collect()) holds_tabs=true /> }
}

#[component]
pub fn PaneTabs() -> impl IntoView {
    let arrangement = expect_context::<Terminals>().arrangement;
    let item = |id: TerminalId| Item {
        element_id: format!("pane-{id}"),
        terminal_ids: vec![id.clone()],
        shown: id,
    };
    let items = Memo::new(move |_| {
        arrangement
            .read()
            .active_tab()
            .iter()
            .flat_map(|tab| tab.root.panes())
            .map(item)
            .collect()
    });
    view! { <Row label="Panes" items holds_tabs=false /> }
}

/// Only whole tabs can be moved, and have buttons that close them.
#[component]
fn Row(label: &'static str, items: Memo<Vec<Item>>, holds_tabs: bool) -> impl IntoView {
    let active_id = expect_context::<Terminals>().active_id;
    let ids = move || {
        items
            .read()
            .iter()
            .map(|item| item.element_id.clone())
            .collect::<Vec<_>>()
    };
    let row = NodeRef::<html::Div>::new();
    let resized = Trigger::new();
    use_resize_observer(row, move |_, _| resized.notify());
    Effect::new(move || {
        resized.track();
        let _ = (items.read(), active_id.read());
        spawn_owned(async move {
            next_frame().await;
            row.get_untracked().as_deref().and_then(reveal_selected);
        });
    });
    // A mouse's wheel has no sideways turn.
    let scroll = move |event: WheelEvent| {
        _ = row
            .get()
            .map(|row| row.scroll_by_with_x_and_y(event.delta_y(), 0.0))
    };
    // A tab list may hold nothing but tabs, so it owns them from beside their close buttons.
    view! {
        <div class="tabs" node_ref=row on:wheel=scroll>
            <Show when=move || !items.read().is_empty()>
                <div role="tablist" aria-label=label aria-owns=move || ids().join(" ")></div>
            </Show>
            <For each=ids key=Clone::clone let:element_id>
                <TabView element_id items row holds_tabs />
            </For>
        </div>
    }
}

fn reveal_selected(row: &HtmlElement) -> Option<()> {
    let tab: HtmlElement = row
        .query_selector(".tab.is-selected")
        .ok()??
        .unchecked_into();
    let fits_at = tab.offset_left() + tab.offset_width() + 1 - row.client_width();
    row.set_scroll_left(row.scroll_left().max(fits_at).min(tab.offset_left()));
    Some(())
}
