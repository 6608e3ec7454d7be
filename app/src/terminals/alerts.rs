//! Marks for commands that ended out of sight, and a warning before leaving.

use std::collections::HashMap;

use leptos::ev;
use leptos::prelude::*;
use model::marks::Mark;
use protocol::{Subject, TerminalId, TerminalInfo, command_outcome};

use super::Terminals;
use super::layout::Layout;
use crate::context::{App, PageContext};

#[derive(Clone, Copy)]
pub struct Alerts {
    /// For commands too short for the server to call anyone.
    ended: RwSignal<HashMap<TerminalId, Mark>>,
}

impl Alerts {
    pub fn watch(page: PageContext, layout: Layout) -> Self {
        let alerts = Self {
            ended: RwSignal::default(),
        };
        let arrangement = layout.view();
        page.sight.follow(App::Terminal, move || {
            let arrangement = arrangement.read();
            let shown = arrangement
                .active_tab()
                .into_iter()
                .flat_map(|tab| tab.place(page.device.is_phone.get()).panes);
            shown.map(|(id, _)| Subject::Terminal(id)).collect()
        });
        let is_in_sight = move |id: &TerminalId| {
            page.sight
                .subjects
                .read()
                .contains(&Subject::Terminal(id.clone()))
        };
        let listed = move || {
            page.feed
                .terminals
                .get()
                .map(|list| list.terminals)
                .unwrap_or_default()
        };
        let is_open = move |id: &TerminalId| arrangement.read().panes().contains(id);
        Effect::new(move |before: Option<Vec<TerminalInfo>>| {
            let now = listed();
            for info in now
                .iter()
                .filter(|info| untrack(|| is_open(&info.id) && !is_in_sight(&info.id)))
            {
                if let Some(before) = before.iter().flatten().find(|before| before.id == info.id) {
                    alerts.compare(before, info);
                }
            }
            now
        });
        Effect::new(move || {
            page.sight.subjects.track();
            arrangement.track();
            alerts
                .ended
                .write()
                .retain(|id, _| is_open(id) && !is_in_sight(id));
        });
        // Ctrl+W, which deletes a word in a shell, closes a browser's tab.
        window_event_listener(ev::beforeunload, move |event| {
            let is_wanted =
                page.feed.refusal.read().is_some() || page.feed.upgrade.is_reloading.get();
            if listed()
                .iter()
                .any(|info| info.activity.busy && is_open(&info.id))
                && !is_wanted
            {
                event.prevent_default();
            }
        });
        alerts
    }

    fn compare(self, before: &TerminalInfo, now: &TerminalInfo) {
        let last = &now.activity.last_command;
        if before.attention.is_some() && now.attention.is_none() {
            // It has been seen on another device.
            self.ended.write().remove(&now.id);
        } else if let Some(last) = last
            .as_ref()
            .filter(|_| *last != before.activity.last_command)
        {
            self.ended.write().insert(
                now.id.clone(),
                Mark::from(&command_outcome(None, last.exit_code)),
            );
        }
    }
}

impl Terminals {
    /// The most pressing mark among these terminals.
    pub fn mark(self, ids: &[TerminalId]) -> Option<Mark> {
        let mark =
            |id| Mark::of_terminal(&self.info(id)?, self.alerts.ended.read().get(id).copied());
        ids.iter().filter_map(mark).max()
    }
}
