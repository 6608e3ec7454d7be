//! Changes to files.

use icondata_lu::{LuChevronRight, LuFileDiff};
use leptos::prelude::*;
use model::chat::runs;
use protocol::chat::{FileChange, FileDiff};

use crate::ui::Icon;

/// Each file folds. One that is folded costs nothing until it is opened.
pub fn files(diffs: Vec<FileDiff>, is_open: bool) -> AnyView {
    diffs
        .into_iter()
        .map(|diff| file(diff, is_open))
        .collect_view()
        .into_any()
}

/// What a turn ends with.
pub fn changes(diffs: Vec<FileDiff>) -> AnyView {
    let heading = match diffs.len() {
        1 => "Changed 1 file".into(),
        count => format!("Changed {count} files"),
    };
    view! {
        <div class="card">
            <p class="card-heading"><Icon icon=LuFileDiff /><span>{heading}</span></p>
            {files(diffs, false)}
        </div>
    }
    .into_any()
}

pub fn counts(diffs: &[FileDiff]) -> AnyView {
    let added: u32 = diffs.iter().map(|diff| diff.added).sum();
    let removed: u32 = diffs.iter().map(|diff| diff.removed).sum();
    let count = |class, sign, count: u32| {
        (count > 0).then(|| view! { <span class=class>{format!("{sign}{count}")}</span> })
    };
    (count("added", '+', added), count("removed", '−', removed)).into_any()
}

fn file(diff: FileDiff, is_open: bool) -> impl IntoView {
    let counts = counts(std::slice::from_ref(&diff));
    let label = match diff.change {
        FileChange::Created => Some(("added", "New file")),
        FileChange::Deleted => Some(("removed", "Deleted")),
        FileChange::Replaced => Some(("removed", "Replaces the file")),
        FileChange::Edited => None,
    };
    let names = diff.path.split_inclusive('/');
    let path = names
        .map(|name| view! { {name.to_owned()}<wbr /> })
        .collect_view();
    let was_opened = RwSignal::new(is_open);
    view! {
        <details class="file-diff" open=is_open>
            <summary on:click=super::on_fold_click(was_opened)>
                <Icon icon=LuChevronRight />
                <code>{path}</code>
                {label.map(|(class, text)| view! { <strong class=class>{text}</strong> })}
                {counts}
            </summary>
            {move || was_opened.get().then(|| patch(&diff))}
        </details>
    }
}

fn patch(diff: &FileDiff) -> AnyView {
    let run = |lines: &str| match lines.as_bytes()[0] {
        b'+' => view! { <ins>{lines.to_owned()}</ins> }.into_any(),
        b'-' => view! { <del>{lines.to_owned()}</del> }.into_any(),
        b'@' => view! { <hr aria-label="Lines left out" /> }.into_any(),
        _ => view! { <span>{lines.to_owned()}</span> }.into_any(),
    };
    let note = match (diff.is_cut, diff.patch.is_empty()) {
        (true, _) => Some("This change is too large to show whole."),
        (false, true) => Some("The agent shows no lines of this change."),
        (false, false) => None,
    };
    view! {
        <div class="output patch" role="group" aria-label=format!("Changes to {}", diff.path) tabindex="0" hidden=diff.patch.is_empty()>
            {runs(&diff.patch).map(run).collect_view()}
        </div>
        {note.map(|note| view! { <p class="card-note">{note}</p> })}
    }
    .into_any()
}
