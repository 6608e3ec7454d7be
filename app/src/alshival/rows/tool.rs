//! A tool call, which opens to show what went in and came out.

use icondata_lu::{LuCheck, LuChevronRight, LuMinus, LuX};
use leptos::prelude::*;
use protocol::chat::{ToolCall, ToolStatus};

use super::{diff, tail};
use crate::ui::Icon;

pub fn view(call: Memo<ToolCall>) -> impl IntoView {
    let status = Memo::new(move |_| {
        call.with(|call| match call.exit_code {
            Some(code) if code != 0 => ToolStatus::Failed,
            _ => call.status,
        })
    });
    let mark = move || {
        let (label, icon) = match status.get() {
            ToolStatus::Running => {
                return view! { <span class="spinner" role="img" aria-label="Running"></span> }
                    .into_any();
            }
            ToolStatus::Completed => ("Completed", LuCheck),
            ToolStatus::Failed => ("Failed", LuX),
            ToolStatus::Stopped => ("Stopped", LuMinus),
        };
        view! { <span class="tool-mark" role="img" aria-label=label title=label><Icon icon /></span> }.into_any()
    };
    let diffs = Memo::new(move |_| call.read().diffs.clone());
    let is_command = Memo::new(move |_| call.read().is_command);
    // It opens once, and is then the reader's to close.
    let is_live = Memo::new(move |was: Option<&bool>| {
        let is_printing = is_command.get() && !call.read().output.is_empty();
        was == Some(&true) || is_printing && status.get() == ToolStatus::Running
    });
    let text = Memo::new(move |_| {
        let call = call.read();
        match (call.is_command, call.diffs.is_empty()) {
            (true, _) => call.input.clone(),
            (false, true) => match [&*call.input, &*call.output].join("\n\n").trim() {
                "" => "No details.".into(),
                both => both.into(),
            },
            (false, false) if call.status == ToolStatus::Failed => call.output.clone(),
            (false, false) => String::new(),
        }
    });
    let printed = Memo::new(move |_| match is_command.get() {
        true => call.read().output.clone(),
        false => String::new(),
    });
    let exit_code = move || {
        let code = call.read().exit_code?;
        Some(
            view! { <span class="shell-status" class:is-bad=code != 0>{format!("Exit code {code}")}</span> },
        )
    };
    let was_opened = RwSignal::new(false);
    view! {
        <details open=is_live>
            <summary on:click=super::on_fold_click(was_opened)>
                {mark}
                <span class:is-command=is_command>{move || call.read().title.clone()}</span>
                {move || diff::counts(&diffs.read())}
                {exit_code}
                <Icon icon=LuChevronRight />
            </summary>
            <div class="card">
                {move || was_opened.get().then(|| diff::files(diffs.get(), true))}
                <pre class="output" tabindex="0" hidden=move || text.read().is_empty()>{text}</pre>
                {move || is_command.get().then(|| tail(printed, "output"))}
            </div>
        </details>
    }
}
