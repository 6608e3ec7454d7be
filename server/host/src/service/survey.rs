//! What a chat needs to know of its machine: its programs, a folder, and the files in that.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use ignore::WalkBuilder;
use protocol::{ApiError, ErrorCode};

use super::Host;
use super::files::{blocking, resolve};
use crate::link::{Broken, Stream, Survey};
use crate::shell::find_program;

const MOST_FOUND: usize = 20;
/// A search is made for each key. In a larger folder, it is narrowed by typing a subfolder's name.
const SEARCH_TIME: Duration = Duration::from_millis(400);

pub async fn answer(host: &Host, asked: Survey, mut stream: Stream) -> Result<(), Broken> {
    let workspace = host.workspace_root.clone();
    let text = |path: PathBuf| path.display().to_string();
    match asked {
        Survey::Programs(names) => {
            let find = move |name: &String| find_program(name).map(text);
            let found = blocking(move || Ok(names.iter().map(find).collect::<Vec<_>>()));
            stream.sender.message(&found.await).await
        }
        Survey::Folder(path) => {
            let found = blocking(move || find_folder(&workspace, &path).map(text));
            stream.sender.message(&found.await).await
        }
        Survey::Search { folder, query } => {
            let found = blocking(move || Ok(search(&find_folder(&workspace, &folder)?, &query)));
            stream.sender.message(&found.await).await
        }
        Survey::Paths { folder, paths } => {
            let found = blocking(move || {
                let folder = find_folder(&workspace, &folder)?;
                let find = |path: &String| resolve(&folder, path).canonicalize().ok().map(text);
                Ok(paths.iter().map(find).collect::<Vec<_>>())
            });
            stream.sender.message(&found.await).await
        }
    }
}

fn find_folder(workspace: &Path, path: &str) -> Result<PathBuf, ApiError> {
    let path = resolve(workspace, path);
    // By way of `.`, so that a file, or a folder that may not be entered, fails too.
    let entered = path.join(".").metadata().and_then(|_| path.canonicalize());
    entered.map_err(|error| {
        let path = path.display();
        ErrorCode::BadInput.with(format!(
            "The folder {path} cannot be used: {}.",
            error.kind()
        ))
    })
}

/// Leaves out what Git ignores. A folder's path ends with a slash.
fn search(folder: &Path, query: &str) -> Vec<String> {
    let (within, wanted) = match query.rsplit_once('/') {
        Some((within, wanted)) if resolve(folder, &format!("{within}/")).is_dir() => {
            (format!("{within}/"), wanted)
        }
        _ => (String::new(), query),
    };
    let root = resolve(folder, &within);
    let wanted = wanted.to_lowercase();
    let started = Instant::now();
    let walk = WalkBuilder::new(&root)
        .hidden(false)
        .max_depth(wanted.is_empty().then_some(1))
        .filter_entry(|entry| entry.file_name() != ".git")
        .build();
    let mut found = Vec::new();
    for entry in walk
        .take_while(|_| started.elapsed() < SEARCH_TIME)
        .flatten()
    {
        let path = entry.path().strip_prefix(&root).ok().and_then(Path::to_str);
        let Some(path) = path.filter(|path| !path.is_empty()) else {
            continue;
        };
        if let Some(rank) = rank(&path.to_lowercase(), &wanted) {
            let is_folder = entry.file_type().is_some_and(|kind| kind.is_dir());
            let end = if is_folder { "/" } else { "" };
            let is_hidden = path.starts_with('.');
            found.push((
                rank,
                is_hidden,
                entry.depth(),
                format!("{within}{path}{end}"),
            ));
        }
    }
    found.sort_unstable();
    found.truncate(MOST_FOUND);
    found.into_iter().map(|(.., path)| path).collect()
}

/// Lower is better.
fn rank(path: &str, wanted: &str) -> Option<usize> {
    let name = path.rsplit('/').next().unwrap_or(path);
    let mut letters = path.chars();
    let fits = [
        name.starts_with(wanted),
        name.contains(wanted),
        path.contains(wanted),
        wanted
            .chars()
            .all(|letter| letters.any(|own| own == letter)),
    ];
    fits.iter().position(|does| *does)
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn names_rank_above_paths_and_what_git_ignores_is_left_out() {
        let folder = tempfile::tempdir().unwrap();
        for path in [
            ".git/main",
            "src/Main.rs",
            "src/domain.rs",
            "main/a",
            "out/main.o",
        ] {
            let path = folder.path().join(path);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, "").unwrap();
        }
        fs::write(folder.path().join(".gitignore"), "out\n").unwrap();
        let found = |query| search(folder.path(), query).join(" ");
        assert_eq!(found("main"), "main/ src/Main.rs src/domain.rs main/a");
        assert_eq!(found(""), "main/ src/ .gitignore");
        assert_eq!(found("src/d"), "src/domain.rs");
        assert_eq!(found("sdrs"), "src/domain.rs");
        assert!(find_folder(folder.path(), "src/").is_ok());
        assert!(find_folder(folder.path(), "src/Main.rs").is_err());
    }
}
