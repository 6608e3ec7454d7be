//! `neural-terminal notify` and `open`, which reach the terminal's person by printing a sequence.

use std::fs::OpenOptions;
use std::io::Write;
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};
use engine::TTY_VARIABLE;
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use rustix::fs::OFlags;
use url::Url;

/// More would be cut by the terminal.
const MESSAGE_CHARS: usize = 200;

/// With its sequence around it, this fits what a terminal keeps of one.
const TARGET_BYTES: usize = 4000;
const ESCAPED: &AsciiSet = &CONTROLS.add(b';').add(b'%');

/// Calls them.
pub fn notify(message: &str) -> Result<()> {
    let printable = |letter: char| if letter.is_control() { ' ' } else { letter };
    let message: String = message
        .trim()
        .chars()
        .take(MESSAGE_CHARS)
        .map(printable)
        .collect();
    ensure!(
        !message.is_empty(),
        "give the message, as in: neural-terminal notify \"Build done\""
    );
    send(&format!("\x1b]777;notify;;{message}\x07"))
}

/// Shows them a file, or offers them a web address.
pub fn open(target: &str) -> Result<()> {
    let target = match Url::parse(target.trim()) {
        _ if Path::new(target).exists() => std::path::absolute(target)?.display().to_string(),
        Ok(url) if matches!(url.scheme(), "http" | "https") => url.into(),
        Ok(url)
            if let Ok(path) = url.to_file_path()
                && url.scheme() == "file"
                && path.exists() =>
        {
            path.display().to_string()
        }
        _ => bail!(
            "{target} is not a file, a folder, or an address that starts with http:// or https://"
        ),
    };
    let encoded = utf8_percent_encode(&target, ESCAPED).to_string();
    ensure!(
        encoded.len() <= TARGET_BYTES,
        "this is too long to pass on, so open it yourself: {target}"
    );
    send(&format!("\x1b]7733;open;{encoded}\x07"))
}

/// Works with its output redirected, without a controlling terminal, and inside tmux.
fn send(sequence: &str) -> Result<()> {
    let print = |device: &str| {
        let mut options = OpenOptions::new();
        options
            .write(true)
            .custom_flags(OFlags::NOCTTY.bits() as i32);
        options.open(device)?.write_all(sequence.as_bytes())
    };
    if let Ok(pane) = std::env::var("TMUX_PANE") {
        return tmux_clients(&pane)?
            .iter()
            .try_for_each(|device| print(device))
            .context("cannot write to the terminal around tmux");
    }
    let inherited = std::env::var(TTY_VARIABLE).unwrap_or_default();
    print("/dev/tty")
        .or_else(|_| print(&inherited))
        .ok()
        .context("there is no terminal to call from; run this inside one")
}

/// tmux would swallow the sequence, so it goes to the terminals that show the pane's session.
fn tmux_clients(pane: &str) -> Result<Vec<String>> {
    let output = Command::new("tmux")
        .args(["list-clients", "-t", pane, "-F", "#{client_tty}"])
        .output();
    let output = output.context("cannot ask tmux which terminal shows this pane")?;
    let devices: Vec<_> = String::from_utf8_lossy(&output.stdout)
        .split_whitespace()
        .map(Into::into)
        .collect();
    ensure!(
        !devices.is_empty(),
        "no terminal is attached to this tmux session"
    );
    Ok(devices)
}
