//! The app's part of its title bar. The tools act on the active pane.

use icondata_lu::{LuClipboardPaste, LuCopy, LuEllipsis, LuEraser, LuMenu, LuPlus, LuUsers};
use leptos::prelude::*;
use model::shortcuts::Shortcut;

use super::Terminals;
use super::alshival::{HelperLine, PauseButton};
use super::label::MachineName;
use super::machine_choice::MachineMenu;
use super::sharing::may_be_shared;
use super::status::{ConnectionState, ReconnectButton, TextSizeControls};
use super::tabs::{PaneTabs, Tabs};
use crate::ui::{Action, ActionItems, IconButton, Menu, keep_focus};

#[component]
pub fn Toolbar(is_narrow: Signal<bool>) -> impl IntoView {
    let terminals = expect_context::<Terminals>();
    let is_phone = terminals.page.device.is_phone;
    let wide = move || {
        view! {
            <Tabs />
            <IconButton icon=LuPlus label="New" hint=Shortcut::NewTab.keys() on:mousedown=keep_focus on:click=move |_| terminals.new_tab() />
            <MachineMenu />
            <IconButton icon=LuUsers label="Team" labelled=true attr:aria-haspopup="dialog" on:mousedown=keep_focus on:click=move |_| terminals.shows.team.set(true) />
        }
    };
    view! {
        <Show when=move || is_narrow.get() fallback=wide>
            <IconButton icon=LuMenu label="Sessions menu" attr:aria-haspopup="dialog" on:click=move |_| terminals.shows.drawer.set(true) />
            <div class="heading">
                <PaneTabs />
                <Show when=move || is_phone.get()>
                    <div class="subheading"><ConnectionState /><MachineName id=terminals.active_id /><HelperLine /></div>
                </Show>
            </div>
        </Show>
        <Show when=move || !is_phone.get()><span class="spacer"></span><ConnectionState /></Show>
        <ReconnectButton />
        <Show when=move || is_phone.get()><PauseButton /></Show>
        <Show when=move || terminals.active_id.read().is_some()><Tools /></Show>
        <Tool action=terminals.palette_action() class:folds=move || terminals.active_id.read().is_some() />
        <Show when=move || terminals.active_id.read().is_some()><MoreActions /></Show>
    }
}

#[component]
fn Tool(action: Action) -> impl IntoView {
    let Action {
        icon, label, keys, ..
    } = action.clone();
    view! { <IconButton icon label hint=keys.unwrap_or_default() on:mousedown=keep_focus on:click=move |_| action.run() /> }
}

/// Those that fold away for lack of room are in the menu too.
#[component]
fn Tools() -> impl IntoView {
    let terminals = expect_context::<Terminals>();
    let info = terminals.active_info();
    let may_share = Memo::new(move |_| info.read().as_ref().is_some_and(may_be_shared));
    let share = terminals.share_action(move || terminals.active_id.get_untracked());
    let clear = Action::new(LuEraser, "Clear", move || {
        terminals.active().into_iter().for_each(|pane| pane.clear())
    });
    view! {
        <Tool action=terminals.action(LuCopy, "Copy", Shortcut::Copy) />
        <Tool action=terminals.action(LuClipboardPaste, "Paste", Shortcut::Paste) />
        <Tool action=clear class:folds=true />
        <span class="tool-gap folds"></span>
        {terminals.split_actions().map(|action| view! { <Tool action class:folds=true /> })}
        <Tool action=terminals.search_action() class:folds-last=true />
        <Show when=move || may_share.get()><Tool action=share.clone() class:folds=true /></Show>
    }
}

#[component]
fn MoreActions() -> impl IntoView {
    let terminals = expect_context::<Terminals>();
    let groups = move || {
        terminals
            .active()
            .map(|pane| pane.more_actions())
            .unwrap_or_default()
    };
    // A phone has no status bar.
    let footer = move || {
        let is_phone = terminals.page.device.is_phone.get_untracked();
        is_phone.then(|| view! { <div class="setting menu-footer"><span>"Text size"</span><TextSizeControls /></div> })
    };
    view! { <Menu icon=LuEllipsis label="More actions" footer><ActionItems groups=untrack(groups) /></Menu> }
}
