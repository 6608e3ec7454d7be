//! Which shell terminals run.

use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::{Context, Result};

use super::paths;

/// How much of the account's own set-up a shell gets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum ShellProfile {
    Own,
    Plain,
}

/// The program that `--shell` names, and its arguments.
pub fn find_shell(setting: Option<&str>) -> Result<(PathBuf, Vec<OsString>)> {
    let Some(setting) = setting else {
        let program = which::which("zsh").or_else(|_| which::which("bash")).ok();
        return Ok((
            program.context("neither zsh nor bash is on PATH; set --shell")?,
            Vec::new(),
        ));
    };
    if let Ok(program) = which::which(paths::path(setting)?) {
        return Ok((program, Vec::new()));
    }
    let words = paths::words("--shell", setting)?;
    let program = words.first().and_then(|name| which::which(name).ok());
    let program =
        program.with_context(|| format!("--shell {setting} is not an executable program"))?;
    Ok((program, words[1..].iter().map(Into::into).collect()))
}
