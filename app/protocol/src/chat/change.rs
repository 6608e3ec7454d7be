//! Keeping a page's copy of a chat current, without sending growing text again.

use serde::{Deserialize, Serialize};

use super::{Body, Offers, Row, Stream, Turn, Usage};
use crate::{ChatId, RowId};

/// What has changed in a followed chat since the page was last told.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Update {
    pub chat_id: ChatId,
    /// The changes start from an empty chat.
    pub is_whole: bool,
    #[serde(flatten)]
    pub turn: Turn,
    pub changes: Vec<Change>,
    /// Without this, `offers` is left out, and stays as it was.
    pub are_offers_new: bool,
    pub offers: Option<Offers>,
    pub usage: Option<Usage>,
}

/// One edit to a page's copy of a chat's rows.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "change", rename_all = "snake_case")]
pub enum Change {
    Put {
        row: Box<Row>,
    },
    Remove {
        row_id: RowId,
    },
    /// More output of a command.
    Output {
        row_id: RowId,
        stream: Stream,
        text: String,
    },
    /// More of a reply or a thought. `html` replaces what follows the first `html_kept` bytes of the old.
    Text {
        row_id: RowId,
        text: String,
        html_kept: usize,
        html: String,
    },
    #[serde(other)]
    Unknown,
}

impl Change {
    /// What turns `old` into `new`: additions where they are enough, else the whole row.
    pub fn between(old: Option<&Row>, new: &Row) -> Vec<Self> {
        let as_additions = old.and_then(|old| {
            let additions = additions(old, new)?;
            let mut patched = old.clone();
            additions
                .iter()
                .for_each(|addition| addition.patch(&mut patched));
            (patched == *new).then_some(additions)
        });
        as_additions.unwrap_or_else(|| {
            vec![Self::Put {
                row: new.clone().into(),
            }]
        })
    }

    /// Applies an addition to the row that it names.
    pub fn patch(&self, row: &mut Row) {
        match (self, &mut row.body) {
            (Self::Output { stream, text, .. }, Body::Shell(run)) => run.append(*stream, text),
            (
                Self::Text {
                    text,
                    html_kept,
                    html,
                    ..
                },
                Body::Reply(reply) | Body::Thought(reply),
            ) => {
                reply.text.push_str(text);
                reply
                    .html
                    .truncate(reply.html.floor_char_boundary(*html_kept));
                reply.html.push_str(html);
            }
            _ => {}
        }
    }
}

fn additions(old: &Row, new: &Row) -> Option<Vec<Change>> {
    let row_id = || new.id.clone();
    match (&old.body, &new.body) {
        (Body::Reply(old), Body::Reply(new)) | (Body::Thought(old), Body::Thought(new)) => {
            let same = old
                .html
                .bytes()
                .zip(new.html.bytes())
                .take_while(|(old, new)| old == new);
            let html_kept = new.html.floor_char_boundary(same.count());
            let text = new.text.get(old.text.len()..)?;
            let html = &new.html[html_kept..];
            let text = text.into();
            let html = html.into();
            Some(vec![Change::Text {
                row_id: row_id(),
                text,
                html_kept,
                html,
            }])
        }
        (Body::Shell(old), Body::Shell(new)) => {
            let mut changes = Vec::new();
            for stream in [Stream::Stdout, Stream::Stderr] {
                let (kept, total) = new.stream(stream);
                let added = usize::try_from(total.checked_sub(old.stream(stream).1)?).ok()?;
                let text = kept.get(kept.len().checked_sub(added)?..)?.into();
                changes.extend((added > 0).then(|| Change::Output {
                    row_id: row_id(),
                    stream,
                    text,
                }));
            }
            Some(changes)
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::super::{Reply, STREAM_BYTES, ShellRun};
    use super::*;

    fn row(body: Body) -> Row {
        Row {
            id: "r".into(),
            position: 1,
            at: 0,
            answer_status: None,
            after_message: None,
            body,
        }
    }

    /// Checks that a copy catches up, and returns whether it took the whole row.
    fn takes_whole_row(old: Body, new: Body) -> bool {
        let old = row(old);
        let new = row(new);
        let changes = Change::between(Some(&old), &new);
        let is_whole_row = matches!(changes[..], [Change::Put { .. }]);
        let mut copy = old;
        changes.iter().for_each(|change| change.patch(&mut copy));
        assert!(is_whole_row || copy == new);
        is_whole_row
    }

    #[test]
    fn output_goes_as_an_addition_unless_more_than_the_tail_was_missed() {
        let mut old = ShellRun::default();
        old.append(Stream::Stdout, &"€".repeat(STREAM_BYTES));
        assert!(old.truncated && old.stdout.len() == STREAM_BYTES / 3 * 3);
        for (added, expected) in [(1, false), (1000, false), (STREAM_BYTES, true)] {
            let mut new = old.clone();
            new.append(Stream::Stdout, &"é".repeat(added));
            new.append(Stream::Stderr, "warning");
            assert_eq!(
                takes_whole_row(Body::Shell(old.clone()), Body::Shell(new)),
                expected
            );
        }
    }

    #[test]
    fn a_growing_reply_replaces_only_the_end_of_its_html() {
        let reply = |text: &str, html: &str| {
            Body::Reply(Reply {
                text: text.into(),
                html: html.into(),
            })
        };
        assert!(!takes_whole_row(
            reply("é *a", "<p>é *a</p>"),
            reply("é *a*", "<p>é <em>a</em></p>")
        ));
        assert!(takes_whole_row(
            reply("a", "<p>a</p>"),
            reply("b", "<p>b</p>")
        ));
    }
}
