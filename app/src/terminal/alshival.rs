//! Alshival in the Terminal app: whether it may take part, and pausing it.

use icondata_lu::{LuBot, LuBotOff};
use leptos::prelude::*;
use leptos::task::spawn_local;
use protocol::{AgentMode, Inspection, TerminalInfo};

use super::Sessions;
use crate::api::{CallError, terminals};
use crate::net::promptly;
use crate::ui::{Icon, Question, keep_focus};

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

fn is_paused(info: &TerminalInfo) -> bool {
    info.agent_mode == AgentMode::StatusOnly
}

impl Sessions {
    async fn set_agent_mode(self, id: String, mode: AgentMode) -> Result<(), CallError> {
        if mode == AgentMode::Shared
            && let Some(question) = about_resuming(&promptly(terminals::inspect(id.clone())).await?)
            && !self.desktop.questions.confirm(question).await
        {
            return Ok(());
        }
        promptly(terminals::set_agent_mode(id, mode)).await.map(drop)
    }

    fn active_info(self) -> Memo<Option<TerminalInfo>> {
        Memo::new(move |_| self.info(&self.active_id.get()?))
    }
}

/// For the active terminal unless given another. An ended one's output can be hidden too.
#[component]
pub fn PauseButton(#[prop(optional)] of: Option<Memo<Option<TerminalInfo>>>) -> impl IntoView {
    let sessions = expect_context::<Sessions>();
    let info = of.unwrap_or_else(|| sessions.active_info());
    let is_on_pause = Memo::new(move |_| info.read().as_ref().is_some_and(is_paused));
    let is_locked =
        move || info.read().as_ref().is_some_and(|info| !info.can_manage).then_some("true");
    let label = move || if is_on_pause.get() { "Resume Alshival" } else { "Pause Alshival" };
    let toggle = move |_| {
        let Some(info) = info.get() else { return };
        let mode = if is_paused(&info) { AgentMode::Shared } else { AgentMode::StatusOnly };
        match info.can_manage {
            true => spawn_local(async move {
                _ = sessions.desktop.toasts.report(sessions.set_agent_mode(info.id, mode).await)
            }),
            false => sessions
                .desktop
                .toasts
                .tell("Only this terminal's creator or an administrator can change that."),
        }
    };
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
                on:click=toggle
            >
                {move || view! { <Icon icon=if is_on_pause.get() { LuBotOff } else { LuBot } /> }}
                <span class="icon-label">{label}</span>
            </button>
        </Show>
    }
}

#[component]
pub fn HelperLine() -> impl IntoView {
    let info = expect_context::<Sessions>().active_info();
    let text = |info: TerminalInfo| {
        if is_paused(&info) {
            "Alshival is paused: status only"
        } else if info.exit_code.is_some() {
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
