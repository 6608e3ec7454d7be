//! `neural-terminal notify`: calls the terminal's person, by printing the sequence for that.

use std::fs::OpenOptions;
use std::io::Write;
use std::os::unix::fs::OpenOptionsExt;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use engine::TTY_VARIABLE;
use rustix::fs::OFlags;

/// More would be cut by the terminal.
const MESSAGE_CHARS: usize = 200;

/// Works with its output redirected, without a controlling terminal, and inside tmux.
pub fn run(message: &str) -> Result<()> {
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
    let sequence = format!("\x1b]777;notify;;{message}\x07");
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
