//! Keeps a browser's tabs in step with the server's list.

use leptos::prelude::*;
use leptos::task::spawn_local;
use model::layout::Edit;
use protocol::{BootId, ErrorCode, TerminalId, TerminalList};

use super::Terminals;
use super::actions::Source;
use crate::context::App;
use crate::net::head_start;
use api::{CallError, terminals};

impl Terminals {
    /// Takes the list that came with the page, unless another tab has since done more than it shows.
    pub fn start_from(self, list: TerminalList) {
        let panes = self.arrangement.read_untracked().panes();
        if panes
            .iter()
            .all(|id| list.terminals.iter().any(|info| info.id == *id))
        {
            self.page.feed.terminals.set(Some(list));
        }
    }

    /// While the app is open. Returns whether the tabs have first been brought up to date.
    pub(super) fn keep_in_step(self) -> Signal<bool> {
        let is_ready = RwSignal::new(false);
        let last_boot = StoredValue::new(BootId::default());
        Effect::new(move || {
            self.closing.track();
            self.active_id.track();
            let (Some(list), 0) = (self.page.feed.terminals.get(), self.creating.get()) else {
                return;
            };
            untrack(|| {
                if self.arrangement.read().boot_id != list.shells_since
                    && !self.arrangement.read().tabs().is_empty()
                {
                    return self.replace_stale(list);
                }
                self.apply(&list);
                if last_boot.get_value() != list.boot_id {
                    last_boot.set_value(list.boot_id.clone());
                    self.renew_last_used(&list);
                }
                if !is_ready.get() {
                    is_ready.set(true);
                    self.open_first_view();
                }
            });
        });
        is_ready.into()
    }

    fn apply(self, list: &TerminalList) {
        let is_listed = |id: &TerminalId| list.terminals.iter().any(|info| info.id == *id);
        self.unlisted.write().retain(|info| !is_listed(&info.id));
        self.closing.write_untracked().retain(is_listed);

        let mut known = [list.terminals.clone(), self.unlisted.get()].concat();
        known.retain(|info| !self.closing.read().contains(&info.id));
        let before = self.arrangement.get();
        let passes_focus = self.may_pass_focus();
        for edit in before.edits_to_match(list, &known) {
            match edit {
                Edit::Remove(id) if before.team_ids.contains(&id) => {
                    self.lose_team_terminal(
                        id,
                        "A Team Terminal was removed, or you no longer have access to it.",
                    );
                }
                edit => self.layout.edit(edit),
            }
        }
        if passes_focus && self.arrangement.read().active_pane() != before.active_pane() {
            self.focus_active();
        }
    }

    /// A new server does not know which terminal was last used, and Alshival goes by that.
    fn renew_last_used(self, list: &TerminalList) {
        if let Some(id) = self.active_id.get().filter(|_| list.last_used_id.is_none()) {
            spawn_local(async move { _ = terminals::focus(id, Some(true)).await });
        }
    }

    /// Whether the focus may pass on if its terminal is taken away. Neither keys for a Team Terminal
    /// nor the rest of a line may run in another shell.
    fn may_pass_focus(self) -> bool {
        let is_own = |id: TerminalId| !self.arrangement.read().team_ids.contains(&id);
        self.active()
            .is_some_and(|pane| pane.has_focus() && is_own(pane.id()))
            && !self.keyboard.is_mid_line()
    }

    fn lose_team_terminal(self, id: TerminalId, news: &str) {
        if self.active_id.get().as_ref() == Some(&id) {
            self.touch.is_composing.set(false);
        }
        self.layout.edit(Edit::Remove(id));
        self.page.toasts.warn(news);
    }

    fn open_first_view(self) {
        if let Some(id) = linked_terminal() {
            match self.info(&id) {
                Some(_) => self.activate(&id),
                None => self
                    .page
                    .toasts
                    .warn("That terminal has ended, or is not yours to see."),
            }
            // From here on the remembered tab decides what a reload shows.
            let _ = window().history().and_then(|history| {
                history.replace_state_with_url(&Default::default(), "", Some("/"))
            });
        }
        match self.active_id.get() {
            Some(_) => self.focus_active(),
            None => {
                let request_id = head_start::request_id();
                self.create_and_focus(
                    Source {
                        request_id,
                        ..Source::default()
                    },
                    Edit::Adopt,
                );
            }
        }
    }

    /// A link to a terminal opens the app, wherever it was left.
    pub(super) fn follow_link(self) {
        if linked_terminal().is_some() {
            self.page.windows.show(App::Terminal);
        }
    }

    /// Gives each pane whose shell was ended by a stop a fresh one. The server remembers its name,
    /// its folder and its pause.
    fn replace_stale(self, list: TerminalList) {
        let before = self.arrangement.get();
        let passes_focus = self.may_pass_focus();
        let is_lost = |id: &TerminalId| !list.terminals.iter().any(|info| info.id == *id);
        let (team, own): (Vec<_>, Vec<_>) = before
            .panes()
            .into_iter()
            .filter(is_lost)
            .partition(|id| before.team_ids.contains(id));
        for id in team {
            self.lose_team_terminal(id, "The server restarted, which ended its Team Terminals.");
        }
        self.unlisted.write().clear();
        *self.creating.write() += 1;
        spawn_local(async move {
            let mut is_answered = true;
            for old in own {
                let source = Source {
                    replaces: Some(old.clone()),
                    ..Source::default()
                };
                let place = |new: &TerminalId| {
                    self.replacements.write().insert(new.clone());
                    self.touch.pass_on(&old, new);
                    self.layout.edit(Edit::Replace {
                        old,
                        new: new.clone(),
                    });
                };
                match self.create(source, place).await {
                    Err(CallError(error)) if error.code == ErrorCode::Unreachable => {
                        is_answered = false
                    }
                    created => _ = self.page.toasts.report(created),
                }
            }
            // Otherwise the tabs stay stale, and this is tried again.
            if is_answered {
                self.layout.edit(Edit::SetBoot(list.shells_since));
            }
            *self.creating.write() -= 1;
            if passes_focus {
                self.focus_active();
            }
        });
    }
}

fn linked_terminal() -> Option<TerminalId> {
    window()
        .location()
        .pathname()
        .ok()?
        .strip_prefix("/t/")
        .map(Into::into)
}
