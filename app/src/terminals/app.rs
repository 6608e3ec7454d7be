//! The Terminal app's window: toolbar, panes and status bar.

use icondata_lu::{
    LuColumns2, LuKeyboard, LuMenu, LuPlus, LuRows2, LuSearch, LuSquareTerminal, LuUsers,
};
use leptos::prelude::*;
use leptos::{ev, html};
use model::shortcuts::Shortcut;
use model::split::Direction;
use model::window::Presence;
use protocol::TerminalId;
use wasm_bindgen::JsCast;
use web_sys::HtmlElement;

use super::Terminals;
use super::alshival::PauseButton;
use super::machine_choice::MachineMenu;
use super::phone::{Drawer, TouchInput};
use super::search::SearchBox;
use super::shortcuts::{ShortcutList, shortcut_of};
use super::splits::Splits;
use super::status::{ConnectionState, StatusBar};
use super::tabs::{PaneTabs, Tabs};
use super::team_list::TeamList;
use crate::context::{App, PageContext, TitleBar};
use crate::ui::{Icon, IconButton, Sheet, keep_focus};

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
    let is_window_shown = Signal::derive(move || match device.is_phone.get() {
        true => is_front.get(),
        false => windows.get(App::Terminal).presence == Presence::Open,
    });
    Effect::new(move || {
        if is_front.get() {
            terminals.focus_active();
        }
    });

    let shows_search = RwSignal::new(false);
    let shows_help = RwSignal::new(false);
    let shows_drawer = RwSignal::new(false);
    let shows_team = RwSignal::new(false);
    let select = move |id: Option<TerminalId>| id.iter().for_each(|id| terminals.select(id));
    let run = move |shortcut| match shortcut {
        Shortcut::NewTab => terminals.new_tab(),
        Shortcut::ClosePane => terminals.close(terminals.active_id.get().into_iter().collect()),
        Shortcut::PreviousTab => select(
            terminals
                .arrangement
                .with(|tabs| tabs.tab_after(-1).cloned()),
        ),
        Shortcut::NextTab => select(
            terminals
                .arrangement
                .with(|tabs| tabs.tab_after(1).cloned()),
        ),
        Shortcut::NextPane => select(terminals.arrangement.with(|tabs| tabs.pane_after(1))),
        Shortcut::SplitBeside => terminals.split(Direction::Beside),
        Shortcut::SplitBelow => terminals.split(Direction::Below),
        Shortcut::Search => shows_search.set(true),
        Shortcut::Help => shows_help.set(true),
        Shortcut::LeaveTerminal => {
            if let Some(pane) = terminals.active().filter(|pane| !pane.has_focus()) {
                return pane.emulator().terminal.focus();
            }
            let first = root
                .get()
                .and_then(|root| root.query_selector(".title-bar button").ok()?);
            let _ = first.map(|button| button.unchecked_into::<HtmlElement>().focus());
        }
        Shortcut::Copy | Shortcut::Paste => {}
    };
    let keys = window_event_listener(ev::keydown, move |event| {
        // A pane copies and pastes for itself.
        let shortcut = shortcut_of(&event)
            .filter(|shortcut| !matches!(shortcut, Shortcut::Copy | Shortcut::Paste));
        let has_dialog = || matches!(document().query_selector("dialog[open]"), Ok(Some(_)));
        if let Some(shortcut) = shortcut.filter(|_| is_front.get() && !has_dialog()) {
            event.prevent_default();
            if !event.repeat() || shortcut.repeats() {
                run(shortcut);
            }
        } else if is_front.get() && is_typed_at_nothing(&event) {
            toasts.warn(NO_FOCUS);
        }
    });
    on_cleanup(move || keys.remove());

    let tool = move |icon, label: &'static str, shortcut: Shortcut| {
        view! { <IconButton icon label hint=shortcut.keys() labelled=shortcut == Shortcut::NewTab on:mousedown=keep_focus on:click=move |_| run(shortcut) /> }
    };
    let wide_toolbar = move || {
        view! {
            <Tabs />
            {tool(LuPlus, "New", Shortcut::NewTab)}
            <MachineMenu />
            <IconButton icon=LuUsers label="Team" labelled=true attr:aria-haspopup="dialog" on:click=move |_| shows_team.set(true) />
            <span class="spacer"></span>
            <ConnectionState />
            <PauseButton />
            {tool(LuColumns2, "Split beside", Shortcut::SplitBeside)}
            {tool(LuRows2, "Split below", Shortcut::SplitBelow)}
            {tool(LuSearch, "Search", Shortcut::Search)}
            {tool(LuKeyboard, "Keyboard shortcuts", Shortcut::Help)}
        }
    };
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
            <TitleBar app=App::Terminal>
                <Show when=move || is_narrow.get() fallback=wide_toolbar>
                    <IconButton icon=LuMenu label="Sessions menu" attr:aria-haspopup="dialog" on:click=move |_| shows_drawer.set(true) />
                    <PaneTabs />
                    <span class="spacer"></span>
                    <ConnectionState />
                    <PauseButton />
                    {tool(LuSearch, "Search", Shortcut::Search)}
                </Show>
            </TitleBar>
            <div class="terminal-body">
                <Show when=move || is_ready.get() && !is_empty() fallback=move || view! { <NoPanes is_ready /> }>
                    <Splits is_narrow is_window_shown />
                </Show>
                <Show when=move || shows_search.get() && !is_empty()><SearchBox open=shows_search is_narrow /></Show>
            </div>
            <Show when=move || device.is_touch.get() && !is_empty()><TouchInput /></Show>
            <StatusBar />
            <Sheet title="Keyboard shortcuts" open=shows_help><ShortcutList /></Sheet>
            <Sheet title="Team Terminals" open=shows_team><TeamList open=shows_team /></Sheet>
            <Sheet title="Sessions" open=shows_drawer class="sheet drawer"><Drawer open=shows_drawer /></Sheet>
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
