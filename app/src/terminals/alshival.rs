//! Alshival in the Terminal app: whether it may take part, and pausing it.

use icondata_lu::{LuBot, LuBotOff};
use leptos::prelude::*;
use leptos::task::spawn_local;
use protocol::{AgentMode, Inspection, TerminalId, TerminalInfo};

use super::Terminals;
use crate::net::promptly;
use crate::ui::task::now;
use crate::ui::{Action, Icon, Question, keep_focus};
use api::alshival::chats;
use api::{CallError, terminals};

/// A resume that a stalled link delivers after the page has given up on it would share a secret.
const RESUME_SECONDS: i64 = 8;

/// A resume shares only what is drawn after it, but these draw again what they held before.
fn about_resuming(seen: &Inspection) -> Option<Question> {
    let (title, detail) = if seen.full_screen {
        (
            "Resume over a full-screen program?",
            "When it redraws, as on a resize, Alshival will see all that it shows, even from during the pause. Clear any secret from it first, or quit it.",
        )
    } else if seen.has_unfinished_line {
        (
            "Resume in the middle of a line?",
            "Alshival may see what you have typed so far, and the line will enter the shell's history. Finish or erase it first.",
        )
    } else if seen.has_unread_input {
        (
            "Resume with typing still waiting?",
            "The shell has not read what you typed ahead. When it does, Alshival will see it, and it will enter the history.",
        )
    } else if seen.is_interactive || seen.programs.iter().any(|program| !program.foreground) {
        (
            "Resume while programs are open?",
            "A pager or a remote shell may draw again what it showed during the pause, and the shell prints a background job's command when it ends. Alshival would see that.",
        )
    } else {
        return None;
    };
    Some(Question {
        title: title.into(),
        detail: detail.into(),
        action: "Resume",
        is_destructive: true,
        ..Question::default()
    })
}

/// Keys travel apart from a pause and could overtake it, so a pane holds them until it is done.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pausing {
    Asked,
    Done,
    Failed,
}

fn is_paused(info: &TerminalInfo) -> bool {
    info.agent_mode == AgentMode::StatusOnly
}

impl Terminals {
    async fn pause(self, id: TerminalId) -> Result<(), CallError> {
        self.pauses.update(|pauses| {
            pauses.retain(|_, progress| *progress == Pausing::Asked);
            pauses.insert(id.clone(), Pausing::Asked);
        });
        let paused = promptly(chats::set_agent_mode(
            id.clone(),
            AgentMode::StatusOnly,
            None,
        ))
        .await;
        let outcome = if paused.is_ok() {
            Pausing::Done
        } else {
            Pausing::Failed
        };
        self.pauses.write().insert(id, outcome);
        paused.map(drop)
    }

    async fn resume(self, id: TerminalId) -> Result<(), CallError> {
        let pressed_at = now();
        let seen = promptly(terminals::inspect(id.clone())).await?;
        // Unlike the page's own clock, this one runs on while a device sleeps.
        let seen_at = js_sys::Date::now();
        let question = about_resuming(&seen);
        if question.is_some() && self.keyboard.has_typed_since(pressed_at) {
            self.page
                .toasts
                .warn("Alshival is still paused, because you went on typing.");
            return Ok(());
        }
        if let Some(question) = question
            && !self.page.questions.confirm(question).await
        {
            return Ok(());
        }
        let expires_at =
            seen.inspected_at + ((js_sys::Date::now() - seen_at) / 1000.0) as i64 + RESUME_SECONDS;
        promptly(chats::set_agent_mode(
            id,
            AgentMode::Shared,
            Some(expires_at),
        ))
        .await
        .map(drop)
    }

    pub(super) fn pausing(self, id: &TerminalId) -> Option<Pausing> {
        self.pauses.read().get(id).copied()
    }

    fn toggle_pause(self, info: TerminalInfo) {
        if !info.can_manage {
            return self
                .page
                .toasts
                .tell("Only this terminal's creator or an administrator can change that.");
        }
        spawn_local(async move {
            self.page.toasts.report(match is_paused(&info) {
                true => self.resume(info.id).await,
                false => self.pause(info.id).await,
            });
        });
    }

    pub(super) fn pause_action(self, info: Memo<Option<TerminalInfo>>) -> Option<Action> {
        let info = info.get()?;
        Some(Action::new(
            LuBot,
            pause_label(is_paused(&info)),
            move || self.toggle_pause(info.clone()),
        ))
    }
}

fn pause_label(is_paused: bool) -> &'static str {
    if is_paused {
        "Resume Alshival"
    } else {
        "Pause Alshival"
    }
}

/// For the active terminal unless given another. An ended one's output can be hidden too.
#[component]
pub fn PauseButton(#[prop(optional)] of: Option<Memo<Option<TerminalInfo>>>) -> impl IntoView {
    let terminals = expect_context::<Terminals>();
    let info = of.unwrap_or_else(|| terminals.active_info());
    let is_on_pause = Memo::new(move |_| info.read().as_ref().is_some_and(is_paused));
    let is_locked = move || {
        info.read()
            .as_ref()
            .is_some_and(|info| !info.can_manage)
            .then_some("true")
    };
    let label = move || pause_label(is_on_pause.get());
    view! {
        <Show when=move || info.read().is_some()>
            <button
                type="button"
                class="icon-button pause-button"
                class:is-paused=is_on_pause
                aria-label=label
                title=label
                aria-disabled=is_locked
                on:mousedown=keep_focus
                on:click=move |_| info.get().into_iter().for_each(|info| terminals.toggle_pause(info))
            >
                {move || view! { <Icon icon=if is_on_pause.get() { LuBotOff } else { LuBot } /> }}
                <span class="icon-label">{move || if is_on_pause.get() { "Resume" } else { "Pause" }}</span>
            </button>
        </Show>
    }
}

#[component]
pub fn HelperLine() -> impl IntoView {
    let info = expect_context::<Terminals>().active_info();
    let text = |info: TerminalInfo| {
        if is_paused(&info) {
            "Alshival is paused: status only"
        } else if info.exit_code.is_some() || info.view_only {
            "Alshival can read"
        } else {
            "Alshival can read and type"
        }
    };
    view! { <span class="status-agent">{move || info.get().map(text)}</span> }
}

/// Shown over a pane while a tool is at work in it.
#[component]
pub fn AtWork(info: Memo<Option<TerminalInfo>>) -> impl IntoView {
    let text = Memo::new(move |_| {
        let info = info.get().filter(|info| info.agent_active)?;
        Some(if is_paused(&info) {
            "Alshival is checking the status"
        } else {
            "Alshival is working here"
        })
    });
    move || {
        text.get().map(
            |text| view! { <p class="chip at-work" role="status"><Icon icon=LuBot />{text}</p> },
        )
    }
}
