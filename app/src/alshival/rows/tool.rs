//! A tool call, which opens to show what went in and came out.

use icondata_lu::{LuCheck, LuChevronRight, LuMinus, LuX};
use leptos::prelude::*;
use protocol::chat::{ToolCall, ToolStatus};

use crate::ui::Icon;

pub fn view(call: Memo<ToolCall>) -> impl IntoView {
    let status = Memo::new(move |_| call.read().status);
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
    let detail = move || {
        let call = call.read();
        let detail = [&*call.input, &*call.output].join("\n\n");
        if detail.trim().is_empty() {
            "No details.".into()
        } else {
            detail.trim().to_owned()
        }
    };
    view! {
        <details on:toggle=|event| super::keep_in_view(&event)>
            <summary>{mark}<span>{move || call.read().title.clone()}</span><Icon icon=LuChevronRight /></summary>
            <pre class="output" tabindex="0">{detail}</pre>
        </details>
    }
}
