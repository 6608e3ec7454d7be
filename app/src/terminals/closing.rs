//! Leaving and ending terminals.

use futures::future::try_join_all;
use leptos::prelude::*;
use leptos::task::spawn_local;
use model::layout::Edit;
use protocol::{ErrorCode, Inspection, Program, TerminalId};

use super::Terminals;
use crate::net::promptly;
use crate::ui::Question;
use crate::ui::task::now;
use api::{CallError, terminals};

impl Terminals {
    pub fn end_for_everyone(self, id: TerminalId) {
        spawn_local(async move {
            let question = Question {
                title: format!("End {} for everyone?", self.title(&id)),
                detail: "Its shell and everything running in it will stop.".into(),
                action: "End for everyone",
                is_destructive: true,
                ..Question::default()
            };
            if self.page.questions.confirm(question).await {
                self.page.toasts.report(terminals::end(id).await);
            }
        });
    }

    /// Leaves Team Terminals, and ends personal ones, asking first if that would end a program.
    pub fn close(self, ids: Vec<TerminalId>) {
        let (team, ids): (Vec<_>, Vec<_>) =
            ids.into_iter().partition(|id| !untrack(|| self.is_own(id)));
        let leave = move || {
            team.into_iter()
                .for_each(|id| self.layout.edit(Edit::Remove(id)))
        };
        if ids.is_empty() {
            leave();
            return self.focus_active();
        }
        let is_offline = |id: &TerminalId| {
            untrack(|| self.info(id)?.machine).is_some_and(|machine| !machine.online)
        };
        let (offline, reachable): (Vec<_>, Vec<_>) = ids.iter().cloned().partition(is_offline);
        let pressed_at = now();
        spawn_local(async move {
            let inspections = promptly(try_join_all(reachable.iter().cloned().map(inspect))).await;
            let inspections = match inspections {
                Ok(inspections) => inspections,
                Err(CallError(error)) => {
                    return self
                        .page
                        .toasts
                        .warn(format!("The terminal was not closed. {}", error.message));
                }
            };
            let has_work = !offline.is_empty()
                || inspections
                    .iter()
                    .any(|seen| seen.busy || !seen.programs.is_empty());
            if has_work && self.keyboard.has_typed_since(pressed_at) {
                return self
                    .page
                    .toasts
                    .warn("The terminal was not closed, because something is running in it.");
            }
            let mut question =
                self.about_closing(&[reachable, offline.clone()].concat(), &inspections);
            if let Some(name) = offline.first().and_then(|id| self.machine_name(id)) {
                question.detail =
                    format!("{name} is offline. Whatever is running there ends when it is back.");
            }
            let is_shown_to_others = |id: &TerminalId| {
                untrack(|| self.info(id)).is_some_and(|info| {
                    info.exit_code.is_none() && (info.sharing.is_some() || !info.guests.is_empty())
                })
            };
            let is_shared = ids.iter().any(is_shown_to_others);
            if is_shared {
                let rest = if has_work {
                    question.detail.as_str()
                } else {
                    ""
                };
                question.detail = format!("It is shared, and closing ends it for everyone. {rest}");
            }
            if !has_work && !is_shared || self.page.questions.confirm(question).await {
                leave();
                ids.into_iter().for_each(|id| {
                    self.forget(&id);
                    spawn_local(self.end(id));
                });
            }
            self.focus_active();
        });
    }

    fn forget(self, id: &TerminalId) {
        self.closing.write().insert(id.clone());
        self.unlisted.write().retain(|info| info.id != *id);
        self.layout.edit(Edit::Remove(id.clone()));
    }

    /// For a terminal that is among those `closing`.
    pub(super) async fn end(self, id: TerminalId) {
        if let Err(CallError(error)) = terminals::end(id.clone()).await
            && error.code != ErrorCode::NotFound
        {
            // It is still running, so it gets its tab back.
            self.closing.write().remove(&id);
            self.page.toasts.warn(error.message);
        }
    }

    fn about_closing(self, ids: &[TerminalId], inspections: &[Inspection]) -> Question {
        let mut work = Vec::new();
        for (id, seen) in ids.iter().zip(inspections) {
            // The shell's marks give the whole line of the command in the foreground.
            let command = self.info(id).and_then(|info| info.activity.command);
            let is_named = |program: &&Program| program.foreground && command.is_some();
            work.extend(
                seen.programs
                    .iter()
                    .filter(|program| !is_named(program))
                    .map(describe),
            );
            work.extend(command);
        }
        Question {
            title: match ids {
                [only] => format!("Close {}?", self.title(only)),
                _ => format!("Close {} terminals?", ids.len()),
            },
            detail: match inspections.iter().any(|seen| seen.busy) {
                true => "A command is still running. Closing ends it.".into(),
                false => "Closing ends what is suspended or running in the background.".into(),
            },
            quote: Some(work.join("\n")).filter(|work| !work.is_empty()),
            action: "Close",
            is_destructive: true,
            ..Question::default()
        }
    }
}

/// A terminal that has gone has nothing in it.
async fn inspect(id: TerminalId) -> Result<Inspection, CallError> {
    match terminals::inspect(id).await {
        Err(CallError(error)) if error.code == ErrorCode::NotFound => Ok(Inspection::default()),
        result => result,
    }
}

fn describe(program: &Program) -> String {
    match program {
        Program {
            name,
            suspended: true,
            ..
        } => format!("{name} (suspended)"),
        Program {
            name,
            foreground: false,
            ..
        } => format!("{name} (in the background)"),
        Program { name, .. } => name.clone(),
    }
}
