//! What the app can be asked to do, by a shortcut, a button, a menu or the palette.

use icondata_core::Icon;
use icondata_lu::{
    LuArrowLeftToLine, LuArrowRightToLine, LuChevronLeft, LuChevronRight, LuColumns2, LuCommand,
    LuExpand, LuKeyboard, LuPlus, LuRefreshCw, LuRows2, LuSearch, LuShrink, LuSquareArrowRight,
    LuSquareTerminal, LuUsers,
};
use leptos::prelude::*;
use model::layout::Edit;
use model::naming;
use model::shortcuts::Shortcut;
use model::split::Direction;
use protocol::{Scope, TerminalId, TerminalInfo};

use super::Terminals;
use crate::context::App;
use crate::ui::Action;

impl Terminals {
    pub(super) fn perform(self, shortcut: Shortcut) {
        let tabs = self.arrangement.get_untracked();
        let select = |id: Option<&TerminalId>| id.into_iter().for_each(|id| self.select(id));
        match shortcut {
            Shortcut::NewTab => self.new_tab(),
            Shortcut::ClosePane => self.close(Vec::from_iter(tabs.active_pane().cloned())),
            Shortcut::PreviousTab => select(tabs.tab_after(-1)),
            Shortcut::NextTab => select(tabs.tab_after(1)),
            Shortcut::NextPane => select(tabs.pane_after(1).as_ref()),
            Shortcut::SplitBeside => self.split(Direction::Beside),
            Shortcut::SplitBelow => self.split(Direction::Below),
            Shortcut::Zoom => tabs
                .active_pane()
                .into_iter()
                .for_each(|id| self.toggle_zoom(id)),
            Shortcut::Search => self.shows.search.set(true),
            Shortcut::Help => self.shows.shortcuts.set(true),
            Shortcut::Palette => self.page.shows_palette.set(true),
            Shortcut::Copy => self
                .active()
                .into_iter()
                .for_each(|pane| pane.copy_selection()),
            Shortcut::Paste => self
                .active()
                .into_iter()
                .for_each(|pane| pane.paste_from_clipboard()),
            Shortcut::LeaveTerminal => self.page.windows.summon(App::Terminal),
        }
    }

    pub(super) fn is_zoomed(self) -> bool {
        self.arrangement
            .read()
            .active_tab()
            .is_some_and(|tab| tab.is_zoomed)
    }

    pub(super) fn is_split(self) -> bool {
        self.arrangement
            .read()
            .active_tab()
            .is_some_and(|tab| tab.is_split())
    }

    pub(super) fn toggle_zoom(self, id: &TerminalId) {
        let is_zoomed = !untrack(|| self.is_zoomed());
        self.select(id);
        self.layout.edit(Edit::Zoom {
            id: id.clone(),
            is_zoomed,
        });
    }

    /// Moves a terminal's tab some places to the right, or to the left if negative.
    pub(super) fn shift_tab(self, id: TerminalId, places: isize) {
        let from = self.arrangement.read_untracked().tab_of(&id);
        if let Some(position) = from.map(|from| from.saturating_add_signed(places)) {
            self.layout.edit(Edit::MoveTab { id, position });
        }
    }

    pub(super) fn action(self, icon: Icon, label: &str, shortcut: Shortcut) -> Action {
        Action::new(icon, label, move || self.perform(shortcut)).with_keys(shortcut.keys())
    }

    pub(super) fn search_action(self) -> Action {
        self.action(LuSearch, "Search", Shortcut::Search)
    }

    pub(super) fn palette_action(self) -> Action {
        self.action(LuCommand, "Command palette", Shortcut::Palette)
    }

    pub(super) fn split_actions(self) -> [Action; 2] {
        [
            self.action(LuColumns2, "Split beside", Shortcut::SplitBeside),
            self.action(LuRows2, "Split below", Shortcut::SplitBelow),
        ]
    }

    /// `None` in a tab of one pane.
    pub(super) fn zoom_action(self) -> Option<Action> {
        let (icon, label) = match self.is_zoomed() {
            true => (LuShrink, "Unzoom pane"),
            false => (LuExpand, "Zoom pane"),
        };
        self.is_split()
            .then(|| self.action(icon, label, Shortcut::Zoom))
    }

    /// The ways that a terminal's tab can move.
    pub(super) fn move_actions(self, id: &TerminalId) -> Vec<Action> {
        let tabs = self.arrangement.read();
        let position = tabs.tab_of(id).unwrap_or(0);
        let shift = |icon, label, places| {
            let id = id.clone();
            Action::new(icon, label, move || self.shift_tab(id.clone(), places))
        };
        let left = (position > 0).then(|| shift(LuArrowLeftToLine, "Move tab left", -1));
        let right = (position + 1 < tabs.tabs().len())
            .then(|| shift(LuArrowRightToLine, "Move tab right", 1));
        left.into_iter().chain(right).collect()
    }

    /// For the palette: all that can be done now. Each brings the app to the front.
    pub fn actions(self) -> Vec<Action> {
        let show =
            |icon, label, sheet: RwSignal<bool>| Action::new(icon, label, move || sheet.set(true));
        let mut actions = vec![
            self.action(LuPlus, "New terminal", Shortcut::NewTab)
                .with_detail("Add a tab"),
        ];
        actions.extend(self.machine_actions());
        actions.push(Action::new(LuUsers, "New Team Terminal", move || {
            self.new_team_terminal(None, None)
        }));
        if let Some(pane) = self.active() {
            actions.extend(pane.actions().concat());
            actions.extend(self.pause_action(pane.info));
            actions.extend(pane.fit_actions());
            actions.extend(self.move_actions(&pane.id()));
        }
        if self.is_split() {
            actions.push(self.action(LuSquareArrowRight, "Other pane", Shortcut::NextPane));
        }
        if self.arrangement.read().tabs().len() > 1 {
            actions.push(self.action(LuChevronRight, "Next tab", Shortcut::NextTab));
            actions.push(self.action(LuChevronLeft, "Previous tab", Shortcut::PreviousTab));
        }
        actions.push(show(LuUsers, "Team Terminals", self.shows.team));
        actions.push(Action::new(LuRefreshCw, "Reconnect", move || {
            self.page.device.wake.notify()
        }));
        actions.push(self.action(LuKeyboard, "Keyboard shortcuts", Shortcut::Help));
        if self.page.device.is_touch.get() {
            actions.push(show(LuKeyboard, "Arrange keys", self.shows.key_order));
        }
        let in_front = |action: Action| action.after(move || self.page.windows.show(App::Terminal));
        actions.into_iter().map(in_front).collect()
    }

    /// For the palette: the terminals with a tab here, and then those that can be joined.
    pub fn destinations(self) -> Vec<Action> {
        let mut ids = self.arrangement.read().panes();
        let others = self
            .page
            .feed
            .terminal_ids(|info| info.exit_code.is_none() && !ids.contains(&info.id));
        ids.extend(others);
        let action = |info: TerminalInfo| {
            let icon = if info.scope == Scope::Team {
                LuUsers
            } else {
                LuSquareTerminal
            };
            let (name, detail) = (naming::name(&info), naming::detail(&info));
            Action::new(icon, name, move || self.open(&info.id)).with_detail(detail)
        };
        ids.iter()
            .filter_map(|id| self.info(id))
            .map(action)
            .collect()
    }
}
