//! Opening the terminals that an agent asks for, without taking a keyboard that is in use.

use std::collections::HashSet;
use std::time::Duration;

use leptos::prelude::*;
use leptos::task::spawn_local;
use model::layout::Edit;
use protocol::{LaunchId, TerminalId, TerminalInfo};

use super::Terminals;
use crate::context::App;
use crate::net::promptly;
use crate::ui::task::sleep;
use api::alshival::tools;
use api::terminals;

/// A hidden page lets one that is in view claim a launch first.
const HIDDEN_DELAY: Duration = Duration::from_millis(700);
/// Where someone is in the middle of something. The Terminal app's own panes are asked about.
const IN_USE: &str = "dialog[open], .embedded-terminal :focus, \
    :is(input, .compose textarea):focus:not(:placeholder-shown), \
    :is(.terminal-app, .chat-app:not(.alshival-app)) .compose :focus";

impl Terminals {
    pub(super) fn claim_launches(self) {
        let tried = StoredValue::new(HashSet::new());
        Effect::new(move || {
            let pending = self.page.feed.launch_ids.get();
            tried.write_value().retain(|id| pending.contains(id));
            pending
                .into_iter()
                .filter(|id| tried.write_value().insert(id.clone()))
                .for_each(|id| spawn_local(self.claim(id)));
        });
    }

    async fn claim(self, launch_id: LaunchId) {
        if self.page.device.is_hidden.get_untracked() {
            sleep(HIDDEN_DELAY).await;
        }
        // A refusal means that another desktop has it, or that the agent has been told why not.
        if let Ok(info) = tools::claim_launch(launch_id).await {
            self.unlisted.write().push(info.clone());
            let is_in_use = self.is_keyboard_in_use(&info.id).await;
            untrack(|| self.show_launch(info, is_in_use));
        }
    }

    async fn is_keyboard_in_use(self, launched_id: &TerminalId) -> bool {
        let focused = || {
            untrack(|| self.active()).filter(|pane| pane.has_focus() && pane.id() != *launched_id)
        };
        let mut inspection = None;
        if let Some(pane) = focused() {
            inspection = promptly(terminals::inspect(pane.id())).await.ok();
        }
        focused().is_some() && self.keyboard.is_in_use(inspection.as_ref())
            || self.keyboard.is_awaiting.get_untracked()
            || matches!(document().query_selector(IN_USE), Ok(Some(_)))
    }

    fn show_launch(self, TerminalInfo { id, title, .. }: TerminalInfo, is_in_use: bool) {
        let windows = self.page.windows;
        let kept = windows.front().filter(|_| is_in_use);
        if kept == Some(App::Terminal) {
            self.layout.edit(Edit::Adopt(id.clone()));
            let arrangement = self.arrangement.get();
            self.in_background.update(|ids| {
                ids.retain(|id| arrangement.has(id));
                ids.insert(id);
            });
            return self
                .page
                .toasts
                .tell(format!("Alshival opened {title} in another tab."));
        }
        // Not `select`: an agent's terminal does not become the one that the person last used.
        self.layout.edit(Edit::Select(id));
        windows.show(App::Terminal);
        match kept {
            Some(app) => windows.show(app),
            None => self.focus_active(),
        }
    }
}
