//! Keeps a browser's tabs in step with the server's list.

use leptos::prelude::*;
use leptos::task::spawn_local;
use protocol::{Scope, TerminalList};

use super::Sessions;
use super::actions::Source;
use super::pane::Pane;
use crate::desktop::App;

impl Sessions {
    /// While the app is open. Returns whether the tabs have first been brought up to date.
    pub(super) fn keep_in_step(self) -> Signal<bool> {
        let is_ready = RwSignal::new(false);
        let before_restart = StoredValue::new(None::<TerminalList>);
        Effect::new(move || {
            self.closing.track();
            self.active_id.track();
            let (Some(list), 0) = (self.desktop.feed.terminals.get(), self.creating.get()) else {
                return;
            };
            untrack(|| {
                if self.arrangement.read().boot_id != list.boot_id
                    && !self.arrangement.read().tabs().is_empty()
                {
                    return self.replace_stale(list, before_restart.get_value());
                }
                self.apply(&list);
                before_restart.set_value(Some(list));
                if !is_ready.get() {
                    is_ready.set(true);
                    self.open_first_view();
                }
            });
        });
        is_ready.into()
    }

    fn apply(self, list: &TerminalList) {
        let is_listed = |id: &String| list.terminals.iter().any(|info| info.id == *id);
        self.unlisted.write().retain(|info| !is_listed(&info.id));
        self.closing.write_untracked().retain(is_listed);

        let before = self.arrangement.get();
        let mut arrangement = before.clone();
        arrangement.boot_id.clone_from(&list.boot_id);
        for id in before.panes().iter().filter(|id| self.info(id).is_none()) {
            arrangement.remove(id);
            if before.team_ids.contains(id) {
                self.desktop
                    .toasts
                    .warn("A Team Terminal was removed, or you no longer have access to it.");
            }
        }
        // Team Terminals get a tab only when the person joins them.
        let own = list
            .terminals
            .iter()
            .filter(|info| info.scope == Scope::Personal && info.exit_code.is_none());
        own.filter(|info| !self.closing.read().contains(&info.id))
            .for_each(|info| arrangement.adopt(&info.id));
        arrangement.team_ids =
            arrangement.panes().into_iter().filter(|id| self.is_team(id)).collect();
        // A new browser starts where the person left off on another.
        if let Some(id) = list
            .last_used_id
            .as_ref()
            .filter(|id| before.tabs().is_empty() && arrangement.panes().contains(id))
        {
            arrangement.select(id);
        }
        if arrangement != before {
            // Keys meant for a Team Terminal that was taken away must not run in another shell.
            let is_own = |pane: &Pane| !before.team_ids.contains(&pane.id());
            let had_focus = self.active().filter(is_own).is_some_and(|pane| pane.has_focus());
            self.arrangement.set(arrangement);
            if had_focus {
                self.focus_active();
            }
        }
    }

    fn open_first_view(self) {
        if let Some(id) = linked_terminal() {
            match self.info(&id) {
                Some(_) => self.activate(&id),
                None => {
                    self.desktop.toasts.warn("That terminal has ended, or is not yours to see.")
                }
            }
            // From here on the remembered tab decides what a reload shows.
            let _ = window().history().and_then(|history| {
                history.replace_state_with_url(&Default::default(), "", Some("/"))
            });
        }
        match self.active_id.get() {
            Some(_) => self.focus_active(),
            None => self.new_tab(),
        }
    }

    /// A link to a terminal opens the app, wherever it was left.
    pub(super) fn follow_link(self) {
        if linked_terminal().is_some() {
            self.desktop.windows.show(App::Terminal);
        }
    }

    /// Gives each pane whose shell was lost in a restart a fresh one, under its old name.
    fn replace_stale(self, list: TerminalList, old: Option<TerminalList>) {
        let old = old.map(|old| old.terminals).unwrap_or_default();
        let had_focus = self.active().is_some_and(|pane| pane.has_focus());
        self.unlisted.write().clear();
        *self.creating.write() += 1;
        spawn_local(async move {
            let mut stale = self.arrangement.read_untracked().panes();
            stale.retain(|id| !list.terminals.iter().any(|info| info.id == *id));
            let team_ids = self.arrangement.read_untracked().team_ids.clone();
            let (team, stale): (Vec<_>, Vec<_>) =
                stale.into_iter().partition(|id| team_ids.contains(id));
            for id in team {
                self.arrangement.write().remove(&id);
                self.desktop.toasts.tell("The server restarted, which ended its Team Terminals.");
            }
            for id in stale {
                let title = old.iter().find(|info| info.id == id).map(|info| info.title.clone());
                let source = Source { title, replaces: Some(id.clone()), ..Source::default() };
                let place = |new: &str| {
                    self.replacements.write().insert(new.into());
                    self.arrangement.write().replace(&id, new);
                };
                self.desktop.toasts.report(self.create(source, place).await);
            }
            self.arrangement.write().boot_id = list.boot_id;
            *self.creating.write() -= 1;
            if had_focus {
                self.focus_active();
            }
        });
    }
}

fn linked_terminal() -> Option<String> {
    window().location().pathname().ok()?.strip_prefix("/t/").map(Into::into)
}
