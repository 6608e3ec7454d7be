//! What the message box offers: the agent's commands after a `/`, and files after an `@`.

use std::time::Duration;

use leptos::prelude::*;
use model::completion::{Completion, file_query};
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

    completions
}

fn is_message(text: &str) -> bool {
    shell_mode::read(text) == Typed::Message
}
