//! Creating, renaming and closing terminals.

use leptos::prelude::*;
use leptos::task::spawn_local;
use model::split::Direction;
use protocol::limits::TITLE_CHARS;
use protocol::{ErrorCode, Scope, TerminalInfo};

use super::Sessions;
use crate::api::{CallError, terminals};
use crate::desktop::App;
use crate::ui::Question;
use crate::ui::task::sleep;

/// A shell starts before its pane is measured. Growing is harmless, but shrinking under a prompt
/// that is being drawn leaves marks.
const FIRST_COLS: i64 = 80;
const FIRST_COLS_WHEN_NARROW: i64 = 24;

/// A new pane that has not taken the focus by now has been left for another.
const FOCUS_PATIENCE: std::time::Duration = std::time::Duration::from_secs(1);

/// Where a new terminal comes from.
#[derive(Default)]
pub(super) struct Source {
    pub title: Option<String>,
    pub cwd_of: Option<String>,
    pub replaces: Option<String>,
    pub is_team: bool,
    pub channel_id: Option<String>,
    pub command: Option<String>,
}

impl Sessions {
    /// Starts a shell and hands its id to `place`.
    pub(super) async fn create(
        self,
        source: Source,
        place: impl FnOnce(&str),
    ) -> Result<(), CallError> {
        let Source { title, cwd_of, replaces, is_team, channel_id, command } = source;
        let scope = if is_team { Scope::Team } else { Scope::Personal };
        let is_narrow = cwd_of.is_some() || self.desktop.device.is_phone.get_untracked();
        let cols = if is_narrow { FIRST_COLS_WHEN_NARROW } else { FIRST_COLS };
        *self.creating.write() += 1;
        let created = terminals::create(
            scope,
            title,
            channel_id,
            Some(cols),
            None,
            cwd_of,
            replaces,
            command,
        )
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
        if !self.desktop.device.is_touch.get_untracked() {
            self.keys_for_new_pane.write_value().get_or_insert_default();
        }
        spawn_local(async move {
            let place = |id: &str| {
                self.new_pane_id.set_value(Some(id.into()));
                place(id);
            };
            if self.desktop.toasts.report(self.create(source, place).await).is_some() {
                self.focus_active();
                sleep(FOCUS_PATIENCE).await;
            }
            let is_last = self.creating.get_untracked() == 0;
            if self
                .keys_for_new_pane
                .write_value()
                .take_if(|_| is_last)
                .is_some_and(|keys| !keys.is_empty())
            {
                self.desktop.toasts.warn("What you typed for the new terminal was not sent.");
            }
        });
    }

    pub fn new_tab(self) {
        self.create_and_focus(Source::default(), move |id| self.arrangement.write().select(id));
    }

    /// In a new terminal, which ends with the command.
    pub fn run(self, command: String) {
        let program = command.split_whitespace().next().unwrap_or_default();
        let title =
            Some(program.chars().filter(char::is_ascii_graphic).take(TITLE_CHARS).collect());
        let source = Source { title, command: Some(command), ..Source::default() };
        self.create_and_focus(source, move |id| self.open(id));
    }

    /// For the whole workspace, or for one channel.
    pub fn new_team_terminal(self, title: Option<String>, channel_id: Option<String>) {
        let source = Source { title, is_team: true, channel_id, ..Source::default() };
        self.create_and_focus(source, move |id| self.open(id));
    }

    /// Shows a terminal from anywhere on the desktop.
    pub fn open(self, id: &str) {
        self.desktop.windows.show(App::Terminal);
        self.select(id);
    }

    pub fn end_for_everyone(self, id: String) {
        spawn_local(async move {
            let question = Question {
                title: format!("End {} for everyone?", self.title(&id)),
                detail: "Its shell and everything running in it will stop.".into(),
                action: "End for everyone",
                is_destructive: true,
                ..Question::default()
            };
            if self.desktop.questions.confirm(question).await {
                self.desktop.toasts.report(terminals::end(id).await);
            }
        });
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

    /// Leaves Team Terminals, and ends personal ones, asking first if one of those is busy.
    pub fn close(self, ids: Vec<String>) {
        let (team, ids): (Vec<_>, Vec<_>) =
            ids.into_iter().partition(|id| untrack(|| self.is_team(id)));
        let leave = move || team.iter().for_each(|id| self.arrangement.write().remove(id));
        if ids.is_empty() {
            leave();
            return self.focus_active();
        }
        spawn_local(async move {
            // A shell without marks is only known to be busy when the server is asked.
            let Some(list) = self.desktop.toasts.report(terminals::list().await) else { return };
            let busy: Vec<_> = list
                .terminals
                .iter()
                .filter(|info| info.activity.busy && ids.contains(&info.id))
                .collect();
            if busy.is_empty()
                || self.desktop.questions.confirm(about_closing(ids.len(), &busy)).await
            {
                leave();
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

fn about_closing(count: usize, busy: &[&TerminalInfo]) -> Question {
    let commands: Vec<_> =
        busy.iter().filter_map(|info| info.activity.command.as_deref()).collect();
    Question {
        title: match busy {
            [only] if count == 1 => format!("Close {}?", only.title),
            _ => format!("Close {count} terminals?"),
        },
        detail: "A command is still running. Closing ends it.".into(),
        quote: Some(commands.join("\n")).filter(|commands| !commands.is_empty()),
        action: "Close",
        is_destructive: true,
        ..Question::default()
    }
}
