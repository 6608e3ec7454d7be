//! A person's answers to what an agent asks.

use protocol::chat::{Body, Field, FieldKind, RequestStatus};
use protocol::limits::MESSAGE_BYTES;
use protocol::{ApiError, ErrorCode, RowId};

use super::acp::Asking;
use super::keeper::Controls;
use super::state::State;
use crate::access;

const HIDDEN: &str = "••••••";

fn take_asking(controls: &mut Controls, row_id: &RowId) -> Result<Asking, ApiError> {
    let closed = || ErrorCode::WrongState.with("That request is no longer open.");
    controls.askings.remove(row_id).ok_or_else(closed)
}

pub fn choose(
    state: &mut State,
    controls: &mut Controls,
    row_id: &RowId,
    option_id: String,
) -> Result<(), ApiError> {
    let Some(Body::Permission(request)) = state.body_mut(row_id) else {
        return Err(access::not_found("permission request"));
    };
    if !request.options.iter().any(|option| option.id == option_id) {
        return Err(ErrorCode::BadInput.with("The request has no such option."));
    }
    take_asking(controls, row_id)?.choose(&option_id);
    request.status = RequestStatus::Answered;
    request.answer = Some(option_id);
    Ok(())
}

/// Without answers, the question is declined.
pub fn fill(
    state: &mut State,
    controls: &mut Controls,
    row_id: &RowId,
    mut answers: Option<Vec<Vec<String>>>,
) -> Result<(), ApiError> {
    let Some(Body::Question(question)) = state.body_mut(row_id) else {
        return Err(access::not_found("question"));
    };
    if let Some(answers) = &mut answers {
        check(&question.fields, answers)?;
    }
    take_asking(controls, row_id)?.fill(&question.fields, answers.as_deref());
    for (field, values) in question.fields.iter().zip(answers.iter_mut().flatten()) {
        if field.kind == FieldKind::Secret {
            values.fill(HIDDEN.into());
        }
    }
    question.status = RequestStatus::Answered;
    question.answers = answers;
    Ok(())
}

/// Drops the values that are blank.
fn check(fields: &[Field], answers: &mut [Vec<String>]) -> Result<(), ApiError> {
    if answers.len() != fields.len() {
        return Err(
            ErrorCode::BadInput.with("Give a list of values for each field, in their order.")
        );
    }
    if answers.iter().flatten().map(String::len).sum::<usize>() > MESSAGE_BYTES {
        return Err(ErrorCode::TooLarge.with("The answers can have at most 64 KiB."));
    }
    for (field, values) in fields.iter().zip(answers) {
        values.retain(|value| !value.trim().is_empty());
        if let Some(problem) = problem_with(field, values) {
            return Err(ErrorCode::BadInput.with(format!("“{}” {problem}.", field.label)));
        }
    }
    Ok(())
}

fn problem_with(field: &Field, values: &[String]) -> Option<&'static str> {
    let is_offered = |value: &String| field.choices.iter().any(|choice| choice.value == *value);
    let Some(first) = values.first().map(|value| value.trim()) else {
        return field.is_required.then_some("needs an answer");
    };
    match field.kind {
        FieldKind::SomeOf | FieldKind::OneOf if !values.iter().all(is_offered) => {
            Some("has no such choice")
        }
        FieldKind::SomeOf => None,
        _ if values.len() > 1 => Some("takes one value"),
        FieldKind::Integer if first.parse::<i64>().is_err() => Some("takes a whole number"),
        FieldKind::Number if !first.parse().is_ok_and(f64::is_finite) => Some("takes a number"),
        FieldKind::Switch if values[0].parse::<bool>().is_err() => Some("takes true or false"),
        _ => None,
    }
}
