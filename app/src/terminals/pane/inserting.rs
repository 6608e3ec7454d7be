//! Putting someone else's text on the line, for the person to run.

use leptos::prelude::*;

use super::Pane;
use crate::net::promptly;
use crate::ui::Question;

const WOULD_RUN: &str = "Nothing was inserted: this program would run each line at once. Use Copy.";

impl Pane {
    pub fn insert_and_focus(self, text: String) {
        self.tasks.spawn(async move {
            self.insert(&text).await;
            self.refocus();
        });
    }

    /// Returns whether it is on its way. It never presses Enter.
    pub(super) async fn insert(self, text: &str) -> bool {
        // This also finds a stalled link, which would lose the text and then the card.
        let Some(seen) = self
            .page
            .toasts
            .report(promptly(api::terminals::inspect(self.id())).await)
        else {
            return false;
        };
        let would_run = text.contains('\n') && !self.emulator().modes().bracketed_paste();
        if seen.busy && !would_run {
            let question = Question {
                title: "Insert it into a running program?".into(),
                detail: "The shell is not at its prompt, so the program gets the text, and may act on it at once.".into(),
                quote: self.info.get_untracked().and_then(|info| info.activity.command),
                action: "Insert",
                ..Question::default()
            };
            if !self.page.questions.confirm(question).await {
                return false;
            }
        } else if seen.has_unfinished_line && !seen.busy {
            self.page
                .toasts
                .warn("There is text at the prompt. Finish or erase it first.");
            return false;
        }
        let obstacle = match self.connection.link() {
            None => "The terminal is disconnected, so nothing was inserted.",
            Some(_) if untrack(|| self.is_watching()) => "Turn off Watch only to insert it.",
            Some(_) if would_run => WOULD_RUN,
            Some(_) => return self.paste(text).await,
        };
        self.page.toasts.warn(obstacle);
        false
    }
}
