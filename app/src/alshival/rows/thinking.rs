//! The agent's thoughts, folded, and its plan.

use icondata_lu::{LuBrain, LuChevronRight, LuCircle, LuCircleCheck, LuCircleDot};
use leptos::prelude::*;
use protocol::chat::{Reply, Step, StepStatus};

use crate::alshival::Answer;
use crate::ui::Icon;

pub fn thought(thought: Memo<Reply>) -> impl IntoView {
    let was_opened = RwSignal::new(false);
    view! {
        <details>
            <summary on:click=super::on_fold_click(was_opened)><span class="tool-mark"><Icon icon=LuBrain /></span><span>"Thoughts"</span><Icon icon=LuChevronRight /></summary>
            <Show when=move || was_opened.get()><Answer html=Signal::derive(move || thought.read().html.clone()) /></Show>
        </details>
    }
}

pub fn plan(steps: Vec<Step>) -> AnyView {
    let item = |Step { text, status }| {
        let (label, icon) = match status {
            StepStatus::Pending => ("To do", LuCircle),
            StepStatus::InProgress => ("In progress", LuCircleDot),
            StepStatus::Completed => ("Done", LuCircleCheck),
        };
        view! { <li><span class="tool-mark" role="img" aria-label=label><Icon icon /></span><span>{text}</span></li> }
    };
    view! { <ol class="card plan" aria-label="Plan">{steps.into_iter().map(item).collect_view()}</ol> }.into_any()
}
