//! The Terminal app's window, and the keys that it takes.

use icondata_lu::LuSquareTerminal;
use leptos::prelude::*;
use leptos::{ev, html};
use model::shortcuts::Shortcut;
use wasm_bindgen::JsCast;
use web_sys::HtmlElement;

use super::Terminals;
use super::files::FilesPanel;
use super::later::Part;
use super::phone::TouchInput;
use super::search::SearchBox;
use super::sharing::ShareSheet;
use super::shortcuts::shortcut_of;
use super::splits::Splits;
use super::toolbar::Toolbar;
use crate::context::{App, PageContext, TitleBar};
use crate::ui::{Icon, Sheet, has_open_dialog};

/// Below this many pixels of width, splits become tabs and the tabs move to a drawer.
const NARROW: f64 = 600.0;
const NO_FOCUS: &str = "What you typed went nowhere. Click a terminal to type in it.";

/// As after the terminal that had the focus was taken away.
fn is_typed_at_nothing(event: &web_sys::KeyboardEvent) -> bool {
    let is_character = event.key().chars().count() == 1
        && !(event.ctrl_key() || event.meta_key() || event.alt_key());
    is_character && event.target() == document().body().map(Into::into)
}

#[component]
pub fn TerminalApp() -> impl IntoView {
    let PageContext {
        device,
        windows,
        toasts,
        ..
    } = expect_context();
    let terminals = expect_context::<Terminals>();
    let is_ready = terminals.keep_in_step();
    let root = NodeRef::<html::Div>::new();
    let is_narrow = device.is_narrow(root, NARROW);
    let is_front = Memo::new(move |_| windows.front() == Some(App::Terminal));
    let is_window_shown = Signal::derive(move || windows.is_shown(App::Terminal));
    let shows = terminals.shows;
    Effect::new(move || {
        // Someone who has tabbed into the toolbar stays there.
        let has_focus = root
            .get_untracked()
            .is_some_and(|root| root.contains(document().active_element().as_deref()));
        if is_front.get() && !has_focus {
            terminals.focus_active();
        }
    });
    Effect::new(move || {
        windows.summoned.track();
        terminals.focus_active();
    });

    let toggle_focus = move || {
        if let Some(pane) = terminals.active().filter(|pane| !pane.has_focus()) {
            return pane.emulator().terminal.focus();
        }
        let first = root
            .get()
            .and_then(|root| root.query_selector(".title-bar button").ok()?);
        let _ = first.map(|button| button.unchecked_into::<HtmlElement>().focus());
    };
    let keys = window_event_listener(ev::keydown, move |event| {
        let shortcut = shortcut_of(&event).filter(|_| !has_open_dialog());
        match shortcut {
            // A pane copies and pastes for itself, and the palette is the desktop's.
            Some(Shortcut::Copy | Shortcut::Paste | Shortcut::Palette) => {}
            Some(Shortcut::LeaveTerminal) if is_front.get() => {
                event.prevent_default();
                if !event.repeat() {
                    toggle_focus();
                }
            }
            Some(shortcut) if is_front.get() || shortcut == Shortcut::LeaveTerminal => {
                event.prevent_default();
                if !event.repeat() || shortcut.repeats() {
                    terminals.perform(shortcut);
                }
            }
            _ if is_front.get() && is_typed_at_nothing(&event) => toasts.warn(NO_FOCUS),
            _ => {}
        }
    });
    on_cleanup(move || keys.remove());

    let return_to_shell = move |event: web_sys::KeyboardEvent| {
        let owner = event_target::<web_sys::Element>(&event).closest("dialog, .search, .compose");
        if let Some(pane) = terminals
            .active()
            .filter(|_| event.key() == "Escape" && matches!(owner, Ok(None)))
        {
            pane.emulator().terminal.focus();
        }
    };
    let is_empty = move || terminals.active_id.read().is_none();
    view! {
        <div class="terminal-app" class:is-narrow=is_narrow node_ref=root on:keydown=return_to_shell on:focusin=move |_| toasts.withdraw(NO_FOCUS)>
            <TitleBar app=App::Terminal><Toolbar is_narrow /></TitleBar>
            <div class="terminal-body">
                <Show when=move || is_ready.get() && !is_empty() fallback=move || view! { <NoPanes is_ready /> }>
                    <Splits is_narrow is_window_shown />
                </Show>
                <Show when=move || shows.files.read().is_some()><FilesPanel is_narrow /></Show>
                <Show when=move || shows.search.get() && !is_empty()><SearchBox open=shows.search is_narrow /></Show>
            </div>
            <Show when=move || device.is_touch.get() && !is_empty()><TouchInput /></Show>
            <Sheet title="Keyboard shortcuts" open=shows.shortcuts>{Part::Shortcuts.view()}</Sheet>
            <ShareSheet>{Part::Sharing(shows.sharing).view()}</ShareSheet>
            <Sheet title="Team Terminals" open=shows.team>{Part::Team(shows.team).view()}</Sheet>
            <Sheet title="Sessions" open=shows.drawer class="sheet drawer">{Part::Drawer(shows.drawer).view()}</Sheet>
            <Sheet title="Arrange keys" open=shows.key_order>{Part::KeyOrder.view()}</Sheet>
        </div>
    }
}

#[component]
fn NoPanes(is_ready: Signal<bool>) -> impl IntoView {
    let terminals = expect_context::<Terminals>();
    let waiting = || view! { <p class="while-loading" role="status">"Opening your terminals…"</p> };
    view! {
        <div class="empty-state">
            <Show when=move || is_ready.get() && terminals.creating.get() == 0 fallback=waiting>
                <Icon icon=LuSquareTerminal />
                <h2>"No terminals are open"</h2>
                <p>"A shell keeps running when you close this page, until you close its tab."</p>
                <button type="button" class="button primary" on:click=move |_| terminals.new_tab()>"Open a terminal"</button>
            </Show>
        </div>
    }
}
