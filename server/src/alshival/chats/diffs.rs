//! An agent's edits as diffs that a person can read.

use std::path::Path;
use std::time::{Duration, Instant};

use protocol::chat::{FileChange, FileDiff};
use similar::{ChangeTag, TextDiff};

use super::acp::Edit;
use crate::text;

/// Of one tool call's patches together, and of a turn's.
const PATCH_BYTES: usize = 256 * 1024;
const MOST_FILES: usize = 500;
const PATH_BYTES: usize = 4096;
const CONTEXT_LINES: usize = 3;
/// After this long, the rest of a diff is coarser, but still true.
const DIFF_TIME: Duration = Duration::from_millis(500);
const GAP: &str = "@\n";

/// Off the runtime's threads, since a file can have megabytes.
pub async fn of(edits: Vec<Edit>, folder: String) -> Vec<FileDiff> {
    let all = move || {
        let deadline = Instant::now() + DIFF_TIME;
        merged(edits.iter().map(|edit| diff(edit, &folder, deadline)))
    };
    tokio::task::spawn_blocking(all).await.unwrap_or_default()
}

fn diff(edit: &Edit, folder: &str, deadline: Instant) -> FileDiff {
    let path = Path::new(&edit.path);
    let path = path.strip_prefix(folder).unwrap_or(path).to_string_lossy();
    let mut diff = FileDiff {
        path: text::visible(&text::clipped(&path, PATH_BYTES)),
        change: edit.change,
        ..FileDiff::default()
    };
    // A piece of a file seldom ends its last line, which is no change to that line.
    let ended = |text: &str| match text.is_empty() || text.ends_with('\n') {
        true => text.to_owned(),
        false => format!("{text}\n"),
    };
    let old = ended(&edit.old);
    let new = ended(&edit.new);
    let changes_line_ends =
        old.contains("\r\n") != new.contains("\r\n") && edit.change == FileChange::Edited;
    let unshown: &[char] = if changes_line_ends {
        &['\n']
    } else {
        &['\r', '\n']
    };
    let old: Vec<_> = old.split_inclusive('\n').collect();
    let new: Vec<_> = new.split_inclusive('\n').collect();
    let lines = TextDiff::configure()
        .deadline(deadline)
        .diff_slices(&old, &new);
    for (index, group) in lines.grouped_ops(CONTEXT_LINES).iter().enumerate() {
        if index > 0 {
            diff.patch.push_str(GAP);
        }
        for line in group.iter().flat_map(|op| lines.iter_changes(op)) {
            diff.added += u32::from(line.tag() == ChangeTag::Insert);
            diff.removed += u32::from(line.tag() == ChangeTag::Delete);
            let text = line.value().trim_end_matches(unshown);
            diff.patch += &format!("{}{}\n", line.tag(), text::visible(text));
        }
    }
    diff
}

/// One diff for each file, with its changes in the order that they were made.
pub fn merged(diffs: impl IntoIterator<Item = FileDiff>) -> Vec<FileDiff> {
    let mut files = indexmap::IndexMap::<String, FileDiff>::new();
    for later in diffs {
        let Some(file) = files.get_mut(&later.path) else {
            files.insert(later.path.clone(), later);
            continue;
        };
        file.change = match (file.change, later.change) {
            (FileChange::Created, FileChange::Deleted) => {
                files.shift_remove(&later.path);
                continue;
            }
            (_, FileChange::Deleted) => FileChange::Deleted,
            (FileChange::Deleted, _) => FileChange::Replaced,
            (first, _) => first,
        };
        if !file.patch.is_empty() && !later.patch.is_empty() {
            file.patch.push_str(GAP);
        }
        file.patch += &later.patch;
        file.added += later.added;
        file.removed += later.removed;
        file.is_cut |= later.is_cut;
    }
    let mut room = PATCH_BYTES;
    let fitted = |mut file: FileDiff| {
        if file.patch.len() > room {
            let kept = &file.patch[..file.patch.floor_char_boundary(room)];
            file.patch
                .truncate(kept.rfind('\n').map_or(kept.len(), |end| end + 1));
            file.is_cut = true;
        }
        room -= file.patch.len();
        file
    };
    files.into_values().take(MOST_FILES).map(fitted).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn edit(change: FileChange, old: &str, new: &str) -> FileDiff {
        let edit = Edit {
            path: "/repo/a.txt".into(),
            change,
            old: old.into(),
            new: new.into(),
        };
        diff(&edit, "/repo", Instant::now() + Duration::from_secs(60))
    }

    #[test]
    fn a_whole_file_comes_down_to_its_changes_with_nothing_hidden() {
        let old: String = (1..=20).map(|number| format!("{number}\r\n")).collect();
        let new = old
            .replacen("2\r", "two\u{202e}\rx\r", 1)
            .replace("20\r\n", "");
        let diff = edit(FileChange::Edited, &old, &new);
        assert_eq!((&*diff.path, diff.added, diff.removed), ("a.txt", 1, 2));
        assert_eq!(
            diff.patch,
            " 1\n-2\n+two⟨U+202E⟩⟨U+000D⟩x\n 3\n 4\n 5\n@\n 17\n 18\n 19\n-20\n"
        );
        assert_eq!(edit(FileChange::Edited, "a", "a\nb").patch, " a\n+b\n");
        assert_eq!(
            edit(FileChange::Edited, "a\r\n", "a\n").patch,
            "-a⟨U+000D⟩\n+a\n"
        );
    }

    #[test]
    fn a_file_is_listed_once_by_what_became_of_it() {
        let created = edit(FileChange::Created, "", "a");
        let edited = edit(FileChange::Edited, "a", "b");
        let deleted = edit(FileChange::Deleted, "b", "");
        let both = merged([created.clone(), edited.clone()]);
        assert_eq!(
            (both[0].change, &*both[0].patch),
            (FileChange::Created, "+a\n@\n-a\n+b\n")
        );
        assert_eq!(
            merged([edited, deleted.clone()])[0].change,
            FileChange::Deleted
        );
        assert_eq!(merged([created, deleted]), []);
    }

    #[test]
    fn a_huge_patch_is_cut_and_says_so() {
        let [diff] = &merged([edit(FileChange::Created, "", &"é\n".repeat(PATCH_BYTES))])[..]
        else {
            panic!("one file");
        };
        assert!(diff.is_cut && diff.patch.len() <= PATCH_BYTES && diff.patch.ends_with('\n'));
        assert_eq!(diff.added as usize, PATCH_BYTES);
    }
}
