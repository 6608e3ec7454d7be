//! Lets Git work in a workspace that several accounts share.

use std::ffi::OsString;
use std::path::Path;

/// Each takes two variables in every shell.
const MOST_REPOSITORIES: usize = 100;

/// Git refuses a repository that another account owns, unless it is named as safe. Before 2.46 it
/// takes no pattern, so those at the top of the workspace are named too.
pub fn variables(workspace: &Path) -> Vec<(OsString, OsString)> {
    let children = workspace
        .read_dir()
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.path());
    let repositories = children
        .filter(|child| child.join(".git").exists())
        .take(MOST_REPOSITORIES);
    let safe = [workspace.into(), workspace.join("*")]
        .into_iter()
        .chain(repositories);
    let mut settings: Vec<_> = safe
        .map(|folder| ("safe.directory", OsString::from(folder)))
        .collect();
    settings.push(("core.sharedRepository", "group".into()));
    // Or another member could have a program run by each `git status`, and so by many a prompt.
    settings.push(("core.fsmonitor", "false".into()));

    let mut variables = vec![("GIT_CONFIG_COUNT".into(), settings.len().to_string().into())];
    for (index, (key, value)) in settings.into_iter().enumerate() {
        variables.push((format!("GIT_CONFIG_KEY_{index}").into(), key.into()));
        variables.push((format!("GIT_CONFIG_VALUE_{index}").into(), value));
    }
    variables
}
