//! Another maker's program, as a child that cannot outlive the server.

use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result};
use rustix::process::{self, Pid, Signal};
use serde::{Deserialize, Serialize};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, BufReader};
use tokio::net::unix::pipe;
use tokio::time::timeout;

/// A longer line is taken as several.
const LINE_BYTES: u64 = 4096;
const TIME_TO_END: Duration = Duration::from_secs(2);

pub struct Running {
    pub facts: Facts,
    /// Both of its streams.
    output: BufReader<pipe::Receiver>,
}

/// What crosses a restart beside the pipe. Every later release must take it in this form.
#[derive(Serialize, Deserialize)]
pub struct Facts {
    pid: i32,
    pub words: Vec<String>,
    /// Once it is carrying traffic.
    pub origin: Option<String>,
}

impl Running {
    /// It is killed when the calling thread ends, which for the main one an `exec` is not.
    #[allow(unsafe_code)]
    pub fn start(words: Vec<String>) -> Result<Self> {
        let (reader, writer) = std::io::pipe()?;
        let mut command = Command::new(&words[0]);
        command.args(&words[1..]).process_group(0);
        command
            .stdin(Stdio::null())
            .stdout(writer.try_clone()?)
            .stderr(writer);
        // SAFETY: this only makes a system call, and allocates nothing.
        unsafe {
            command.pre_exec(|| {
                Ok(process::set_parent_process_death_signal(Some(
                    Signal::KILL,
                ))?)
            })
        };
        let (child, _) =
            host::spawn_child(&mut command).with_context(|| format!("cannot run {}", words[0]))?;
        Self::new(
            Facts {
                pid: child.id().cast_signed(),
                words,
                origin: None,
            },
            reader.into(),
        )
    }

    /// From what [`Self::hand_over`] gave.
    pub fn take_over(output: OwnedFd, facts: &str) -> Result<Self> {
        Self::new(serde_json::from_str(facts)?, output)
    }

    fn new(facts: Facts, output: OwnedFd) -> Result<Self> {
        Ok(Self {
            facts,
            output: BufReader::new(pipe::Receiver::from_owned_fd(output)?),
        })
    }

    pub fn hand_over(&self) -> (BorrowedFd<'_>, String) {
        (
            self.output.get_ref().as_fd(),
            serde_json::json!(self.facts).to_string(),
        )
    }

    /// `None` once it has ended.
    pub async fn line(&mut self) -> Option<String> {
        let mut bytes = Vec::new();
        let count = (&mut self.output)
            .take(LINE_BYTES)
            .read_until(b'\n', &mut bytes)
            .await
            .ok()?;
        (count > 0).then(|| String::from_utf8_lossy(&bytes).trim().into())
    }

    pub async fn end(mut self) {
        let Some(group) = Pid::from_raw(self.facts.pid) else {
            return;
        };
        for signal in [Signal::TERM, Signal::KILL] {
            let _ = process::kill_process_group(group, signal);
            if timeout(TIME_TO_END, async { while self.line().await.is_some() {} })
                .await
                .is_ok()
            {
                return;
            }
        }
    }
}
