//! What the message box offers: the agent's commands after a `/`, and files after an `@`.

use std::time::Duration;

use leptos::prelude::*;
use model::completion::{Completion, command_query, file_query};
use model::shell_mode::{self, Typed};

use super::Alshival;
use crate::context::Completions;
use crate::ui::task::{sleep, spawn_owned};
use api::alshival::setup;

/// Lets a burst of keys pass.
const SETTLE: Duration = Duration::from_millis(60);

pub fn completions(app: Alshival) -> Completions {
    let found = RwSignal::new((String::new(), Vec::<String>::new()));
    let completions = Completions::new(move |before| {
        let offers = app.offers.read();
        let commands = offers.as_ref().map_or(&[][..], |offers| &offers.commands);
        let (query, paths) = &*found.read();
        Completion::of_commands(before, commands)
            .or_else(|| Completion::of_files(before, query, paths).filter(|_| is_message(before)))
    });
    let typed = completions.typed;

    let query = Memo::new(move |_| {
        let typed = typed.read();
        file_query(typed.as_ref().filter(|typed| is_message(typed))?).map(str::to_owned)
    });
    Effect::new(move || {
        let Some(query) = query.get() else {
            return found.set(Default::default());
        };
        let chat_id = app.have_chat();
        spawn_owned(async move {
            sleep(SETTLE).await;
            let search = async { setup::search_files(chat_id.await?, query.clone()).await };
            let paths = search.await.map(|found| found.paths).unwrap_or_default();
            found.set((query, paths));
        });
    });

    // Only a running agent can say what its commands are.
    let wants_commands =
        Memo::new(move |_| typed.read().as_deref().and_then(command_query).is_some());
    Effect::new(move || {
        if wants_commands.get() && app.offers.read_untracked().is_none() {
            let chat_id = app.have_chat();
            spawn_owned(async move {
                if let Ok(chat_id) = chat_id.await {
                    let _ = setup::start_agent(chat_id).await;
                }
            });
        }
    });
    completions
}

fn is_message(text: &str) -> bool {
    shell_mode::read(text) == Typed::Message
}
