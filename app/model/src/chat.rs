//! A page's copy of a chat with Alshival, and how its parts are put.

use protocol::RowId;
use protocol::chat::{Body, Change, Choice, Field, FieldKind, Row, StepStatus};

/// What a batch of changes touched, so that the page need look at nothing else.
#[derive(Debug, Default, PartialEq)]
pub struct Touched {
    pub row_ids: Vec<RowId>,
    /// False if rows only grew, as they do while an answer streams.
    pub is_outline_changed: bool,
}

/// `rows` are oldest first.
pub fn apply(rows: &mut Vec<Row>, changes: Vec<Change>) -> Touched {
    let mut touched = Touched::default();
    for change in changes {
        match change {
            Change::Put { row } => {
                touched.row_ids.push(row.id.clone());
                touched.is_outline_changed = true;
                rows.retain(|other| other.id != row.id);
                let place = rows.partition_point(|other| other.position < row.position);
                rows.insert(place, *row);
            }
            Change::Remove { row_id } => {
                touched.is_outline_changed = true;
                rows.retain(|row| row.id != row_id);
            }
            Change::Output { ref row_id, .. } | Change::Text { ref row_id, .. } => {
                if let Some(row) = rows.iter_mut().rfind(|row| row.id == *row_id) {
                    change.patch(row);
                    touched.row_ids.push(row_id.clone());
                }
            }
            Change::Unknown => {}
        }
    }
    touched
}

/// A patch in stretches of lines that start alike. None is empty.
pub fn runs(patch: &str) -> impl Iterator<Item = &str> {
    let mut rest = patch;
    std::iter::from_fn(move || {
        let first = rest.chars().next()?;
        let lines = rest.split_inclusive('\n');
        let length = lines
            .take_while(|line| line.starts_with(first))
            .map(str::len)
            .sum();
        let run;
        (run, rest) = rest.split_at(length);
        Some(run)
    })
}

/// Allowing once comes first, whatever the agent's order, then always, and then the refusals.
pub fn in_order(options: &[Choice]) -> Vec<Choice> {
    let kinds = [(true, false), (true, true), (false, false), (false, true)];
    let of_kind = |kind| {
        options
            .iter()
            .filter(move |option| (option.allows, option.is_lasting) == kind)
    };
    kinds.into_iter().flat_map(of_kind).cloned().collect()
}

/// A line for each field that was filled in.
pub fn answers_in_words(fields: &[Field], answers: &[Vec<String>]) -> String {
    let line = |(field, values): (&Field, &Vec<String>)| {
        let name = |value: &String| match field.choices.iter().find(|choice| choice.value == *value)
        {
            Some(choice) => choice.name.clone(),
            None if field.kind == FieldKind::Switch => {
                if value == "true" { "Yes" } else { "No" }.into()
            }
            None => value.clone(),
        };
        let names: Vec<_> = values.iter().map(name).collect();
        (!names.is_empty()).then(|| format!("{}: {}", field.label, names.join(", ")))
    };
    let lines: Vec<_> = fields.iter().zip(answers).filter_map(line).collect();
    if lines.is_empty() {
        "Answered".into()
    } else {
        lines.join("\n")
    }
}

/// The step that the latest turn's plan is at.
pub fn current_step(rows: &[Row]) -> Option<String> {
    let mut of_turn = rows
        .iter()
        .rev()
        .take_while(|row| row.answer_status.is_none() || row.is_pending());
    let steps = of_turn.find_map(|row| match &row.body {
        Body::Plan { steps } => Some(steps),
        _ => None,
    })?;
    let index = steps
        .iter()
        .position(|step| step.status == StepStatus::InProgress)?;
    Some(format!(
        "Step {} of {}: {}",
        index + 1,
        steps.len(),
        steps[index].text
    ))
}

/// A chat's folder by its last name, and its machine unless that is the server.
pub fn place_in_words(cwd: Option<&str>, machine: Option<&str>) -> String {
    let folder = cwd.map_or("Workspace", |cwd| {
        cwd.rsplit('/').find(|name| !name.is_empty()).unwrap_or("/")
    });
    machine.map_or_else(|| folder.into(), |machine| format!("{folder} on {machine}"))
}

#[cfg(test)]
mod tests {
    use protocol::chat::Reply;

    use super::*;

    fn reply(id: &str, position: u32, text: &str) -> Row {
        let body = Body::Reply(Reply {
            text: text.into(),
            html: text.into(),
        });
        Row {
            id: id.into(),
            position,
            at: 0,
            answer_status: None,
            after_message: None,
            body,
        }
    }

    #[test]
    fn a_patch_falls_into_runs() {
        assert!(runs(" a\n b\n-c\n+é\n+\n@\n-d").eq([" a\n b\n", "-c\n", "+é\n+\n", "@\n", "-d"]));
    }

    #[test]
    fn a_row_that_grows_touches_only_itself_and_one_that_moves_the_outline() {
        let mut rows = vec![reply("a", 1, ""), reply("b", 2, "one")];
        let grown = reply("b", 2, "one two");
        let changes = Change::between(rows.last(), &grown);
        let touched = apply(&mut rows, changes);
        assert_eq!(
            touched,
            Touched {
                row_ids: vec!["b".into()],
                is_outline_changed: false
            }
        );

        let moved = reply("a", 3, "");
        assert!(apply(&mut rows, Change::between(None, &moved)).is_outline_changed);
        assert_eq!(rows, [grown, moved]);
    }
}
