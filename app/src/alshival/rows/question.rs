//! The agent's question, as a form or as a page to visit.

use icondata_lu::LuMessageCircleQuestion;
use leptos::prelude::*;
use protocol::RowId;
use protocol::chat::{Alternative, Field, FieldKind, Question, RequestStatus};

use crate::alshival::Live;
use crate::ui::Icon;
use api::alshival::chats;

type Answers = RwSignal<Vec<Vec<String>>>;

pub fn view(live: Live, id: RowId, question: Memo<Question>) -> impl IntoView {
    let Question {
        text, url, fields, ..
    } = question.get_untracked();
    let answers = RwSignal::new(
        fields
            .iter()
            .map(|field| field.values.clone())
            .collect::<Vec<_>>(),
    );
    let id = StoredValue::new(id);
    let is_open = Memo::new(move |_| question.read().status == RequestStatus::Open);
    let can_answer = Memo::new(move |_| is_open.get() && live.is_my_turn());
    let fill = move |answers| {
        if can_answer.get() {
            live.act(|chat_id| chats::fill(chat_id, id.get_value(), answers));
        }
    };
    let submit = move |event: web_sys::SubmitEvent| {
        event.prevent_default();
        fill(Some(answers.get()));
    };
    let has_link = url.is_some();
    let link = url.map(|url| {
        let shown = url.clone();
        view! { <p class="card-body"><a href=url target="_blank" rel="noopener noreferrer" on:click=move |_| fill(Some(Vec::new()))>{shown}</a></p> }
    });
    let content = move || {
        if !can_answer.get() {
            return outcome(live, &question.read());
        }
        let control = |(index, field)| {
            control(
                format!("{}-{index}", id.read_value()),
                field,
                answers,
                index,
            )
        };
        view! {
            <div class="card-body" hidden=fields.is_empty()>{fields.iter().cloned().enumerate().map(control).collect_view()}</div>
            <div class="card-footer">
                <button class="button primary">{if has_link { "Continue" } else { "Send answer" }}</button>
                <button type="button" class="button" on:click=move |_| fill(None)>"Decline"</button>
            </div>
        }
        .into_any()
    };
    view! {
        <form class="card" class:is-open=is_open aria-label="Alshival's question" on:submit=submit>
            <p class="card-heading question"><Icon icon=LuMessageCircleQuestion /><span>{text}</span></p>
            {link}
            {content}
        </form>
    }
}

fn outcome(live: Live, question: &Question) -> AnyView {
    let text = match (&question.answers, question.status) {
        (Some(answers), _) => model::chat::answers_in_words(&question.fields, answers),
        (None, RequestStatus::Answered) => "Declined".into(),
        (None, status) => live.unanswered(status == RequestStatus::Open),
    };
    view! { <p class="card-footer answers">{text}</p> }.into_any()
}

/// `name` is the field's alone on the page.
fn control(name: String, field: Field, answers: Answers, index: usize) -> AnyView {
    let Field {
        label,
        description,
        kind,
        is_required,
        choices,
        ..
    } = field;
    let values = answers.read_untracked()[index].clone();
    let description = description.map(|text| view! { <small>{text}</small> });
    let input_type = match kind {
        FieldKind::OneOf => "radio",
        FieldKind::SomeOf | FieldKind::Switch => "checkbox",
        FieldKind::Secret => "password",
        FieldKind::Number | FieldKind::Integer => "number",
        FieldKind::Text => "text",
    };
    let set = move |value: String| answers.write()[index] = vec![value];
    match kind {
        FieldKind::OneOf | FieldKind::SomeOf => {
            let choice = |Alternative { value, name: text, description }| {
                let is_checked = values.contains(&value);
                let change = move |event| {
                    let own = &mut answers.write()[index];
                    own.retain(|other| kind == FieldKind::SomeOf && *other != value);
                    own.extend(event_target_checked(&event).then(|| value.clone()));
                };
                view! {
                    <label class="choice">
                        <input type=input_type name=name.clone() checked=is_checked required=is_required && kind == FieldKind::OneOf on:change=change />
                        <span>{text}{description.map(|text| view! { <small>{text}</small> })}</span>
                    </label>
                }
            };
            view! { <fieldset><legend>{label}{description}</legend>{choices.into_iter().map(choice).collect_view()}</fieldset> }.into_any()
        }
        FieldKind::Switch => {
            let is_on = values.iter().any(|value| value == "true");
            answers.write_untracked()[index] = vec![is_on.to_string()];
            view! {
                <label class="choice">
                    <input type=input_type checked=is_on on:change=move |event| set(event_target_checked(&event).to_string()) />
                    <span>{label}{description}</span>
                </label>
            }
            .into_any()
        }
        _ => view! {
            <label class="field">
                <span>{label}{description}</span>
                <input type=input_type step=(kind == FieldKind::Number).then_some("any") autocomplete="off" required=is_required value=values.concat() on:input=move |event| set(event_target_value(&event)) />
            </label>
        }
        .into_any(),
    }
}
