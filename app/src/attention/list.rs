//! The dock's count of what needs the person, and the list behind it.

use icondata_lu::{LuBell, LuBot, LuMessagesSquare, LuSquareTerminal};
use leptos::prelude::*;
use model::marks::Mark;
use protocol::Subject;

use super::{Need, Needs};
use crate::ui::{Icon, MarkView};

/// It is always in the dock, so that no other button moves from under a finger.
#[component]
pub fn NeedsYou(open: RwSignal<bool>) -> impl IntoView {
    let needs = expect_context::<Needs>();
    let count = Memo::new(move |_| needs.all.read().len());
    view! {
        <button type="button" class="dock-item is-minor needs-you" title="Needs you" aria-haspopup="dialog" on:click=move |_| open.set(true)>
            <Icon icon=LuBell />
            <span class="dock-label">"Needs you"</span>
            <Show when=move || count.get() != 0><span class="unread">{count}</span></Show>
        </button>
    }
}

#[component]
pub fn NeedList(open: RwSignal<bool>) -> impl IntoView {
    let needs = expect_context::<Needs>();
    let item = move |Need {
                         subject,
                         title,
                         attention,
                     }: Need| {
        let (icon, work) = match subject {
            Subject::Terminal(_) => (LuSquareTerminal, "Command"),
            Subject::Chat(_) => (LuBot, "Answer"),
            Subject::Channel(_) => (LuMessagesSquare, "Answer"),
        };
        let mark = Some(Mark::from(&attention));
        let choose = move |_| {
            let subject = subject.clone();
            open.set(false);
            // Once the sheet has handed the focus back.
            request_animation_frame(move || needs.open(subject));
        };
        view! {
            <button type="button" class="list-item" on:click=choose>
                <Icon icon />
                <span class="list-text"><span>{title}</span><small>{attention.reason().to_owned()}</small></span>
                <MarkView mark work />
            </button>
        }
    };
    let key = |need: &Need| {
        (
            need.subject.clone(),
            need.title.clone(),
            need.attention.reason().to_owned(),
        )
    };
    view! {
        <div class="needs"><For each=move || needs.all.get() key children=item /></div>
        <Show when=move || needs.all.read().is_empty()>
            <p class="hint">"Nothing does. Prompts that wait, long commands that end, Alshival's answers and mentions of you show here."</p>
        </Show>
    }
}
