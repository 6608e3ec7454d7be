//! Which terminals a message would carry snapshots of.

use std::time::Duration;

use leptos::prelude::*;
use protocol::{AgentMode, ChannelId};

use crate::context::PageContext;
use crate::ui::task::{sleep, spawn_owned};
use api::alshival::tools;

/// Lets a burst of changes pass, and a `terminals/focus` that is on its way arrive.
const SETTLE: Duration = Duration::from_millis(150);

#[component]
pub fn GoingAlong(channel_id: Option<ChannelId>) -> impl IntoView {
    let PageContext {
        feed,
        windows,
        device,
        ..
    } = expect_context();
    let text = RwSignal::new(String::new());
    // What the answer depends on. Typing in a terminal changes no list, but needs its window.
    let facts = Memo::new(move |_| {
        let list = feed.terminals.read();
        let terminals = list.iter().flat_map(|list| &list.terminals);
        let names: Vec<_> = terminals
            .map(|info| (info.title.clone(), info.agent_mode))
            .collect();
        (
            names,
            list.as_ref().map(|list| list.last_used_id.clone()),
            windows.front(),
            device.is_hidden.get(),
        )
    });
    Effect::new(move || {
        // Only tracking a memo would never compute it.
        facts.read();
        let channel_id = channel_id.clone();
        spawn_owned(async move {
            sleep(SETTLE).await;
            let Ok(context) = tools::chat_context(channel_id).await else {
                return;
            };
            let names =
                context
                    .snapshots
                    .into_iter()
                    .map(|snapshot| match snapshot.terminal.agent_mode {
                        AgentMode::Shared => snapshot.terminal.title,
                        AgentMode::StatusOnly => {
                            format!("{} (status only)", snapshot.terminal.title)
                        }
                    });
            text.set(match names.reduce(|all, name| format!("{all}, {name}")) {
                Some(names) => format!("Alshival will see {names}"),
                None => "No terminal goes along with this message".into(),
            });
        });
    });
    text
}
