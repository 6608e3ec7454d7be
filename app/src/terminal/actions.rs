//! Creating, renaming and closing terminals.

use leptos::prelude::*;
use leptos::task::spawn_local;
use model::split::Direction;
use protocol::{ErrorCode, Scope, TerminalInfo};

use super::Sessions;
use crate::api::{CallError, terminals};
use crate::ui::Question;

/// A shell starts before its pane is measured. Growing is harmless, but shrinking under a prompt
/// that is being drawn leaves marks.
const FIRST_COLS: i64 = 80;
const FIRST_COLS_WHEN_NARROW: i64 = 24;

/// Where a new terminal comes from.
#[derive(Default)]
pub(super) struct Source {
    pub title: Option<String>,
    pub cwd_of: Option<String>,
    pub replaces: Option<String>,
}

impl Sessions {
    /// Starts a shell and hands its id to `place`.
    pub(super) async fn create(
        self,
        source: Source,
        place: impl FnOnce(&str),
    ) -> Result<(), CallError> {
        let Source { title, cwd_of, replaces } = source;
        let is_narrow = cwd_of.is_some() || self.desktop.device.is_phone.get_untracked();
        let cols = if is_narrow { FIRST_COLS_WHEN_NARROW } else { FIRST_COLS };
        *self.creating.write() += 1;
        let created =
            terminals::create(Scope::Personal, title, None, Some(cols), None, cwd_of, replaces)
                .await;
        let placed = created.map(|info| {
            let id = info.id.clone();
            self.unlisted.write().push(info);
            place(&id);
        });
        *self.creating.write() -= 1;
        placed
    }

    fn create_and_focus(self, source: Source, place: impl FnOnce(&str) + 'static) {
        spawn_local(async move {
            self.desktop.toasts.report(self.create(source, place).await);
            self.focus_active();
        });
    }

    pub fn new_tab(self) {
        self.create_and_focus(Source::default(), move |id| self.arrangement.write().select(id));
    }

    pub fn split(self, direction: Direction) {
        let Some(old) = self.active_id.get_untracked() else { return self.new_tab() };
        let source = Source { cwd_of: Some(old.clone()), ..Source::default() };
        self.create_and_focus(source, move |id| {
            self.arrangement.write().split(&old, direction, id)
        });
    }

    /// Puts a fresh shell in the pane of one that has ended.
    pub fn restart(self, old: String) {
        let title = untrack(|| self.info(&old)).map(|info| info.title);
        let source = Source { title, cwd_of: Some(old.clone()), ..Source::default() };
        self.create_and_focus(source, move |id| {
            self.arrangement.write().replace(&old, id);
            spawn_local(self.end(old));
        });
    }

    pub fn rename(self, id: String) {
        spawn_local(async move {
            let field = Some(("Name", self.title(&id)));
            let question = Question {
                title: "Rename terminal".into(),
                field,
                action: "Rename",
                ..Question::default()
            };
            if let Some(title) = self.desktop.questions.ask(question).await {
                self.desktop.toasts.report(terminals::rename(id, title).await);
            }
            self.focus_active();
        });
    }

    /// Ends terminals, asking first if one is busy.
    pub fn close(self, ids: Vec<String>) {
        spawn_local(async move {
            // A shell without marks is only known to be busy when the server is asked.
            let Some(list) = self.desktop.toasts.report(terminals::list().await) else { return };
            let busy: Vec<_> = list
                .terminals
                .iter()
                .filter(|info| info.activity.busy && ids.contains(&info.id))
                .collect();
            if busy.is_empty() || self.desktop.questions.confirm(about_closing(&busy)).await {
                ids.into_iter().for_each(|id| {
                    self.forget(&id);
                    spawn_local(self.end(id));
                });
            }
            self.focus_active();
        });
    }

    fn forget(self, id: &str) {
        self.closing.write().insert(id.into());
        self.unlisted.write().retain(|info| info.id != id);
        self.arrangement.write().remove(id);
    }

    async fn end(self, id: String) {
        self.closing.write().insert(id.clone());
        if let Err(CallError(error)) = terminals::end(id.clone()).await
            && error.code != ErrorCode::NotFound
        {
            // It is still running, so it gets its tab back.
            self.closing.write().remove(&id);
            self.desktop.toasts.warn(error.message);
        }
    }
}

fn about_closing(busy: &[&TerminalInfo]) -> Question {
    let commands: Vec<_> =
        busy.iter().filter_map(|info| info.activity.command.as_deref()).collect();
    Question {
        title: match busy {
            [only] => format!("Close {}?", only.title),
            _ => format!("Close {} busy terminals?", busy.len()),
        },
        detail: "A command is still running. Closing ends it.".into(),
        quote: Some(commands.join("\n")).filter(|commands| !commands.is_empty()),
        action: "Close",
        is_destructive: true,
        ..Question::default()
    }
}
