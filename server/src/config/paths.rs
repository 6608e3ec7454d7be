//! Paths in settings. No shell expands `~` in an environment file or after `=`, so this does.

use std::path::PathBuf;

use anyhow::{Context, Result};

pub fn path(text: &str) -> Result<PathBuf> {
    let path = PathBuf::from(text.trim());
    match path.strip_prefix("~") {
        Ok(rest) => Ok(dirs::home_dir()
            .context("there is no home folder for ~")?
            .join(rest)),
        Err(_) => Ok(path),
    }
}

/// The words of a command line that `flag` gave.
pub fn words(flag: &str, line: &str) -> Result<Vec<String>> {
    let words =
        shlex::split(line).with_context(|| format!("{flag} has a quote that is not closed"))?;
    let expand = |word: String| {
        if word.starts_with("~/") {
            Ok(path(&word)?.display().to_string())
        } else {
            Ok(word)
        }
    };
    words.into_iter().map(expand).collect()
}

/// This binary as it was run, so that a symbolic link is followed afresh.
pub fn own_binary() -> std::io::Result<PathBuf> {
    let real = std::env::current_exe()?;
    let as_run = std::env::args_os()
        .next()
        .and_then(|name| which::which(name).ok());
    let as_run = as_run.filter(|path| path.canonicalize().is_ok_and(|target| target == real));
    std::path::absolute(as_run.unwrap_or(real))
}
