//! Creating and renaming terminals.

use leptos::prelude::*;
use leptos::task::spawn_local;
use model::layout::Edit;
use model::split::Direction;
use protocol::chat::Setting;
use protocol::limits::TITLE_CHARS;
use protocol::{AgentMode, ChannelId, MachineId, Scope, TerminalId, TerminalInfo};

use super::Terminals;
use crate::context::App;
use crate::net::{insist, new_request_id};
use crate::ui::Question;
use crate::ui::task::sleep;
use api::{CallError, terminals};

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
    pub machine_id: Option<MachineId>,
    pub cwd: Option<String>,
    /// Its machine is taken too.
    pub cwd_of: Option<TerminalId>,
    pub replaces: Option<TerminalId>,
    pub is_team: bool,
    pub channel_id: Option<ChannelId>,
    pub command: Option<String>,
    pub agent_mode: Option<AgentMode>,
    /// For a terminal that there must be only one of, however often it is asked for.
    pub request_id: Option<String>,
}

impl Terminals {
    /// Starts a shell and hands its id to `place`.
    pub(super) async fn create(
        self,
        source: Source,
        place: impl FnOnce(&TerminalId),
    ) -> Result<(), CallError> {
        let Source {
            title,
            machine_id,
            cwd,
            cwd_of,
            replaces,
            is_team,
            channel_id,
            command,
            agent_mode,
            request_id,
        } = source;
        let scope = if is_team {
            Scope::Team
        } else {
            Scope::Personal
        };
        let is_narrow = cwd_of.is_some() || self.page.device.is_phone.get_untracked();
        let cols = if is_narrow {
            FIRST_COLS_WHEN_NARROW
        } else {
            FIRST_COLS
        };
        *self.creating.write() += 1;
        let call = |request_id| {
            terminals::create(
                scope,
                title.clone(),
                channel_id.clone(),
                Some(cols),
                None,
                machine_id.clone(),
                cwd.clone(),
                cwd_of.clone(),
                replaces.clone(),
                command.clone(),
                agent_mode,
                request_id,
            )
        };
        let created = insist(&request_id.unwrap_or_else(new_request_id), call).await;
        let placed = created.map(|info| {
            let id = info.id.clone();
            self.unlisted.write().push(info);
            place(&id);
        });
        *self.creating.write() -= 1;
        placed
    }

    /// Shows the new terminal, unless the person has turned to another by the time that it comes.
    pub(super) fn create_and_focus(
        self,
        source: Source,
        place: impl FnOnce(TerminalId) -> Edit + 'static,
    ) {
        let opening = self.keyboard.await_new();
        let front = move || untrack(|| self.page.windows.front());
        let asked_from = front();
        spawn_local(async move {
            let place = |id: &TerminalId| {
                self.layout.edit(place(id.clone()));
                if front() != asked_from {
                    self.keyboard.give_up_on(opening);
                }
                if self.keyboard.note_created(opening, id) {
                    self.layout.edit(Edit::Select(id.clone()));
                    self.page.windows.show(App::Terminal);
                    self.focus_active();
                }
            };
            if self
                .page
                .toasts
                .report(self.create(source, place).await)
                .is_some()
            {
                sleep(FOCUS_PATIENCE).await;
            }
            self.keyboard.give_up_on(opening);
        });
    }

    pub fn new_tab(self) {
        self.create_and_focus(Source::default(), Edit::Adopt);
    }

    pub fn new_tab_on(self, machine_id: MachineId) {
        let source = Source {
            machine_id: Some(machine_id),
            ..Source::default()
        };
        self.create_and_focus(source, Edit::Adopt);
    }

    /// In a new terminal, which ends with the command.
    pub fn run(self, command: String, place: Setting) {
        let program = command.split_whitespace().next().unwrap_or_default();
        let title = Some(
            program
                .chars()
                .filter(char::is_ascii_graphic)
                .take(TITLE_CHARS)
                .collect(),
        );
        let source = Source {
            title,
            command: Some(command),
            machine_id: place.machine_id,
            cwd: place.cwd,
            ..Source::default()
        };
        self.create_only_one(source);
    }

    /// For the whole workspace, or for one channel.
    pub fn new_team_terminal(self, title: Option<String>, channel_id: Option<ChannelId>) {
        let source = Source {
            title,
            is_team: true,
            channel_id,
            ..Source::default()
        };
        self.create_only_one(source);
    }

    /// On a slow link, a button that seems to have done nothing gets pressed again.
    fn create_only_one(self, source: Source) {
        match self.keyboard.is_awaiting.get_untracked() && self.creating.get_untracked() > 0 {
            true => self.page.toasts.tell("A terminal is still opening."),
            false => self.create_and_focus(source, Edit::Adopt),
        }
    }

    /// Shows a terminal from anywhere on the desktop.
    pub fn open(self, id: &TerminalId) {
        self.page.windows.show(App::Terminal);
        self.select(id);
    }

    /// Shows one that the server has just made for this person.
    pub fn adopt(self, info: TerminalInfo) {
        let id = info.id.clone();
        if untrack(|| self.info(&id)).is_none() {
            self.unlisted.write().push(info);
        }
        self.layout.edit(Edit::Adopt(id.clone()));
        self.open(&id);
    }

    pub fn split(self, direction: Direction) {
        let Some(old) = self.active_id.get_untracked() else {
            return self.new_tab();
        };
        let source = Source {
            cwd_of: Some(old.clone()),
            ..Source::default()
        };
        self.create_and_focus(source, move |new| Edit::Split {
            old,
            direction,
            new,
        });
    }

    /// Puts a fresh shell in the pane of one that has ended.
    pub fn restart(self, old: TerminalId) {
        let (title, agent_mode) = untrack(|| self.info(&old))
            .map(|info| (info.title, info.agent_mode))
            .unzip();
        let request_id = Some(format!("after {old}"));
        let source = Source {
            title,
            agent_mode,
            request_id,
            cwd_of: Some(old.clone()),
            ..Source::default()
        };
        self.create_and_focus(source, move |new| {
            if self.closing.write().insert(old.clone()) {
                spawn_local(self.end(old.clone()));
            }
            self.touch.pass_on(&old, &new);
            Edit::Replace { old, new }
        });
    }

    fn numbered_title(self, id: &TerminalId) -> String {
        let scope = self.info(id).map_or(Scope::Personal, |info| info.scope);
        let others = self.page.feed.terminal_ids(|info| info.id != *id);
        protocol::titles::unused(scope, others.iter().map(|other| self.title(other)))
    }

    pub fn rename(self, id: TerminalId) {
        spawn_local(async move {
            let field = Some(("Name", self.title(&id)));
            let question = Question {
                title: "Rename terminal".into(),
                detail: "With no name, its tab shows what it is doing.".into(),
                field,
                action: "Rename",
                ..Question::default()
            };
            let answer = self.page.questions.ask(question).await;
            self.focus_active();
            if let Some(name) = answer {
                let title = if name.trim().is_empty() {
                    self.numbered_title(&id)
                } else {
                    name
                };
                self.page.toasts.report(terminals::rename(id, title).await);
            }
        });
    }
}
