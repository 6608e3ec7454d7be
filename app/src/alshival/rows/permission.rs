//! The agent's request to do something. While it is open, it follows what the agent says of that.

use icondata_lu::{LuChevronRight, LuShieldQuestion};
use leptos::prelude::*;
use protocol::RowId;
use protocol::chat::{Choice, Permission, RequestStatus};

use super::diff;
use crate::alshival::Live;
use crate::alshival::live::SETTLING;
use crate::ui::task::{sleep, spawn_owned};
use crate::ui::{Icon, keep_focus};

pub fn view(live: Live, id: RowId, ask: Memo<Permission>) -> impl IntoView {
    let id = StoredValue::new(id);
    let is_open = Memo::new(move |_| ask.read().status == RequestStatus::Open);
    let diffs = Memo::new(move |_| ask.read().diffs.clone());
    // Beside a patch, an edit's input would say the same again, unmarked.
    let input = Memo::new(
        move |_| match diffs.read().iter().all(|diff| diff.patch.is_empty()) {
            true => ask.read().input.clone(),
            false => String::new(),
        },
    );
    let outcome = move || {
        let ask = ask.read();
        let mut options = ask.options.iter();
        match options.find(|option| Some(&option.id) == ask.answer.as_ref()) {
            Some(chosen) => format!("Answered: {}", chosen.name),
            None => live.unanswered(is_open.get()),
        }
    };
    // The second press of a double click, or one aimed at older words, must not approve this.
    let is_settled = RwSignal::new(!live.has_just_answered());
    Effect::new(move |before: Option<()>| {
        ask.read();
        if before.is_some() {
            is_settled.set(false);
        }
        spawn_owned(async move {
            sleep(SETTLING).await;
            is_settled.set(true);
        });
    });
    let is_answering = RwSignal::new(false);
    let button = move |(index, option): (usize, Choice)| {
        let is_highlighted = index == 0 && option.allows && !option.is_lasting;
        let answer = move |_| live.answer(id.get_value(), option.id.clone(), is_answering);
        view! { <button type="button" class="button" class:primary=is_highlighted disabled=move || !is_settled.get() || is_answering.get() aria-busy=move || is_answering.get().to_string() on:mousedown=keep_focus on:click=answer>{option.name}</button> }
    };
    let buttons = move || {
        let options = model::chat::in_order(&ask.read_untracked().options);
        options.into_iter().enumerate().map(button).collect_view()
    };
    view! {
        <div class="card" class:is-open=is_open>
            <p class="card-heading"><Icon icon=LuShieldQuestion /><span>"Permission: "<strong>{move || ask.read().title.clone()}</strong></span></p>
            {move || diff::files(diffs.get(), is_open.get())}
            <Show when=move || !input.read().is_empty()><pre class="output" tabindex="0">{input}</pre></Show>
            <Show when=move || is_open.get() && input.read().is_empty() && !ask.read().input.is_empty()>
                <details class="file-diff"><summary on:click=|event| super::keep_in_view(&event)><Icon icon=LuChevronRight /><span>"All that it sent"</span></summary><pre class="output" tabindex="0">{move || ask.read().input.clone()}</pre></details>
            </Show>
            <div class="card-footer">
                <Show when=move || is_open.get() && live.is_my_turn() fallback=move || view! { <span>{outcome}</span> }>{buttons()}</Show>
            </div>
        </div>
    }
}
