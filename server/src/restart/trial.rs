//! Learning whether a binary could take the server's place, while the server still serves.

use std::net::SocketAddr;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use rustix::process::{Pid, Signal, kill_process_group};
use tokio::io::{AsyncRead, AsyncReadExt};
use tokio::process::{ChildStderr, ChildStdout};
use tokio::time::timeout;

use crate::config::Arguments;
use crate::reach::Plan;
use crate::server::Server;

/// Any program can exit with 0. This one says that it takes over what [`super::Inheritance`] holds.
const PASSED: &str = "ready to restart 1";
const PATIENCE: Duration = Duration::from_secs(10);
const OUTPUT_BYTES: u64 = 4096;

/// What the new binary does in its trial. It changes nothing.
pub fn check(arguments: &Arguments, held: &[SocketAddr]) -> Result<()> {
    Server::check(arguments)?;
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()?;
    runtime
        .block_on(Plan::read(arguments, *held.first().unwrap_or(&arguments.listen))?.probe(held))?;
    println!("{PASSED}");
    Ok(())
}

pub async fn run(binary: &Path, flags: &[String], held: &[SocketAddr]) -> Result<()> {
    let name = binary.display();
    let mut command = Command::new(binary);
    command.args(flags).arg("check-restart").process_group(0);
    command.args(held.iter().map(SocketAddr::to_string));
    command
        .stdin(Stdio::null())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    let (mut child, _) =
        host::spawn_child(&mut command).with_context(|| format!("cannot run {name}"))?;
    let stdout = ChildStdout::from_std(child.stdout.take().context("it has no output")?)?;
    let stderr = ChildStderr::from_std(child.stderr.take().context("it has no output")?)?;
    let Ok((verdict, complaint)) =
        timeout(PATIENCE, async { tokio::join!(read(stdout), read(stderr)) }).await
    else {
        let _ = kill_process_group(Pid::from_child(&child), Signal::KILL);
        bail!(
            "{name} did not finish its check within {} seconds",
            PATIENCE.as_secs()
        );
    };
    if verdict != PASSED {
        ensure!(
            complaint.is_empty(),
            "{}",
            complaint.trim_start_matches("neural-terminal: ")
        );
        bail!("{name} did not answer as Neural Terminal does");
    }
    Ok(())
}

async fn read(pipe: impl AsyncRead + Unpin) -> String {
    let mut bytes = Vec::new();
    let _ = pipe.take(OUTPUT_BYTES).read_to_end(&mut bytes).await;
    String::from_utf8_lossy(&bytes).trim().into()
}
