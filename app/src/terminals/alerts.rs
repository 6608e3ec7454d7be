//! Getting a person's attention: badges on tabs, notifications, and a warning before leaving.

use std::collections::HashMap;

use leptos::ev;
use leptos::prelude::*;
use model::layout::Edit;
use model::text::duration;
use protocol::{FinishedCommand, TerminalId, TerminalInfo};
use web_sys::{Notification, NotificationOptions};

use super::layout::Layout;
use crate::context::{App, PageContext};
use crate::ui::js::listener;

/// A command that takes this long is one that a person may have stopped waiting for.
const LONG_COMMAND_MS: u64 = 5_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Badge {
    Finished,
    Failed,
    Bell,
}

#[derive(Clone, Copy)]
pub struct Alerts {
    /// By terminal, for what happened while it was out of sight.
    badges: RwSignal<HashMap<TerminalId, Badge>>,
    layout: Layout,
}

impl Alerts {
    pub fn watch(page: PageContext, layout: Layout) -> Self {
        let alerts = Self {
            badges: RwSignal::default(),
            layout,
        };
        let arrangement = layout.view();
        let terminals = move || {
            let open = arrangement.read_untracked().panes();
            let list = page
                .feed
                .terminals
                .get()
                .map(|list| list.terminals)
                .unwrap_or_default();
            list.into_iter().filter(move |info| open.contains(&info.id))
        };
        let in_sight = Memo::new(move |_| {
            let arrangement = arrangement.read();
            let is_looking =
                !page.device.is_hidden.get() && page.windows.front() == Some(App::Terminal);
            match arrangement.active_tab().filter(|_| is_looking) {
                Some(tab) if page.device.is_phone.get() => vec![tab.active_pane.clone()],
                Some(tab) => tab.root.panes(),
                None => Vec::new(),
            }
        });
        Effect::new(move |before: Option<Vec<TerminalInfo>>| {
            for now in terminals().filter(|info| !in_sight.read_untracked().contains(&info.id)) {
                if let Some(before) = before.iter().flatten().find(|before| before.id == now.id) {
                    alerts.compare(page, before, &now);
                }
            }
            page.feed
                .terminals
                .get()
                .map(|list| list.terminals)
                .unwrap_or_default()
        });
        Effect::new(move || {
            let in_sight = in_sight.get();
            let open = arrangement.read().panes();
            alerts
                .badges
                .write()
                .retain(|id, _| open.contains(id) && !in_sight.contains(id));
        });
        // Ctrl+W, which deletes a word in a shell, closes a browser's tab.
        window_event_listener(ev::beforeunload, move |event| {
            let is_wanted =
                page.feed.refusal.read().is_some() || page.feed.upgrade.is_reloading.get();
            if terminals().any(|info| info.activity.busy) && !is_wanted {
                event.prevent_default();
            }
        });
        alerts
    }

    /// The most pressing badge among these terminals.
    pub fn badge(self, ids: &[TerminalId]) -> Option<Badge> {
        ids.iter()
            .filter_map(|id| self.badges.read().get(id).copied())
            .max()
    }

    fn compare(self, page: PageContext, before: &TerminalInfo, now: &TerminalInfo) {
        let finished = now
            .activity
            .last_command
            .as_ref()
            .filter(|_| now.activity.last_command != before.activity.last_command);
        let badge = match finished {
            _ if now.activity.bells != before.activity.bells => Badge::Bell,
            Some(FinishedCommand {
                exit_code: Some(0) | None,
                ..
            }) => Badge::Finished,
            Some(_) => Badge::Failed,
            None => return,
        };
        self.badges.write().insert(now.id.clone(), badge);
        let is_wanted = page.preferences.read_untracked().notifications
            && page.device.is_hidden.get_untracked();
        if let Some(finished) =
            finished.filter(|finished| is_wanted && finished.duration_ms >= LONG_COMMAND_MS)
        {
            notify(now, finished, move |id| {
                self.layout.edit(Edit::Select(id.clone()));
                page.windows.show(App::Terminal);
            });
        }
    }
}

fn notify(
    terminal: &TerminalInfo,
    finished: &FinishedCommand,
    on_click: impl Fn(&TerminalId) + 'static,
) {
    let outcome = match finished.exit_code {
        Some(0) | None => "finished".into(),
        Some(code) => format!("failed with code {code}"),
    };
    // A notification outlives the page, and a command's arguments may hold secrets.
    let words = finished.command.iter().flat_map(|line| line.split(' '));
    let program = words
        .take_while(|word| !word.contains(['\'', '"', '\\', '`', '(']))
        .find(|word| !word.contains('='));
    let options = NotificationOptions::new();
    options.set_body(&format!(
        "In {}, after {}.",
        terminal.title,
        duration(finished.duration_ms)
    ));
    // Several open pages then show one notification between them.
    options.set_tag(terminal.id.as_str());
    let title = format!("{} {outcome}", program.unwrap_or("A command"));
    if let Ok(notification) = Notification::new_with_options(&title, &options) {
        let id = terminal.id.clone();
        notification.set_onclick(Some(&listener(move |_| {
            let _ = window().focus();
            on_click(&id);
        })));
    }
}

#[component]
pub fn BadgeView(#[prop(into)] badge: Signal<Option<Badge>>) -> impl IntoView {
    move || {
        let (class, label) = match badge.get()? {
            Badge::Finished => ("badge is-good", "Command finished"),
            Badge::Failed => ("badge is-bad", "Command failed"),
            Badge::Bell => ("badge", "Bell"),
        };
        Some(view! { <span class=class role="img" aria-label=label title=label></span> })
    }
}
