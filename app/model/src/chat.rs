//! A page's copy of a chat with Alshival.

use protocol::RowId;
use protocol::chat::{Change, Row};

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

#[cfg(test)]
mod tests {
    use protocol::chat::{Body, Reply};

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
