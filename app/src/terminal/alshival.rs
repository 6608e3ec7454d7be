//! Alshival in the Terminal app: whether it may take part, pausing it, and its launches.

use std::collections::HashSet;
use std::time::Duration;

use icondata_lu::{LuBot, LuBotOff};
use leptos::prelude::*;
use leptos::task::spawn_local;
use protocol::{AgentMode, TerminalInfo};

use super::Sessions;
use crate::api::{agent, terminals};
use crate::desktop::App;
use crate::ui::task::sleep;
use crate::ui::{Icon, keep_focus};

/// A hidden page lets one that is in view claim a launch first.
const HIDDEN_DELAY: Duration = Duration::from_millis(700);
const WRITING: &str = ".conversation .compose textarea:focus:not(:placeholder-shown)";

fn is_paused(info: &TerminalInfo) -> bool {
    info.agent_mode == AgentMode::StatusOnly
}

impl Sessions {
    pub(super) fn claim_launches(self) {
        let tried = StoredValue::new(HashSet::new());
        Effect::new(move || {
            let pending = self.desktop.feed.launch_ids.get();
            tried.write_value().retain(|id| pending.contains(id));
            pending
                .into_iter()
                .filter(|id| tried.write_value().insert(id.clone()))
                .for_each(|id| spawn_local(self.claim(id)));
        });
    }

    async fn claim(self, launch_id: String) {
        if self.desktop.device.is_hidden.get_untracked() {
            sleep(HIDDEN_DELAY).await;
        }
        // A refusal means that another desktop has it, or that the agent has been told why not.
        if let Ok(info) = agent::claim_launch(launch_id).await {
            let id = info.id.clone();
            self.unlisted.write().push(info);
            // Not `select`: an agent's terminal does not become the one that the person last used.
            self.arrangement.write().select(&id);
            let windows = self.desktop.windows;
            // The rest of a half-written message must not be typed into the program.
            let is_writing = matches!(document().query_selector(WRITING), Ok(Some(_)));
            let kept = untrack(|| windows.front()).filter(|_| is_writing);
            windows.show(App::Terminal);
            match kept {
                Some(app) => windows.show(app),
                None => self.focus_active(),
            }
        }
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
                _ = sessions.desktop.toasts.report(terminals::set_agent_mode(info.id, mode).await)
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
