//! A program on pipes, in a session of its own with no terminal.

use std::io;
use std::os::unix::process::CommandExt;
use std::process::{Child, Stdio};

use rustix::process::{self, Pid, Signal};
use tokio::process::{ChildStderr, ChildStdin, ChildStdout};

use super::mark::Mark;
use super::reaper::{self, Exit};
use super::{Command, Ledger, Session};

/// A running program's pipes, its exit code to come, and its processes.
pub struct Job {
    pub stdin: Option<ChildStdin>,
    pub stdout: ChildStdout,
    pub stderr: ChildStderr,
    pub exit: Exit,
    pub session: Session,
}

impl Job {
    pub(crate) fn start(ledger: &Ledger, command: &Command, takes_input: bool) -> io::Result<Self> {
        let stdin = if takes_input {
            Stdio::piped()
        } else {
            Stdio::null()
        };
        let mark = Mark::random();
        let (mut child, exit) = fork(command, stdin, mark)?;
        let session = ledger.record(Pid::from_child(&child), mark);
        Ok(Self {
            stdin: child.stdin.take().map(ChildStdin::from_std).transpose()?,
            stdout: ChildStdout::from_std(piped(child.stdout.take())?)?,
            stderr: ChildStderr::from_std(piped(child.stderr.take())?)?,
            exit,
            session,
        })
    }
}

fn piped<T>(pipe: Option<T>) -> io::Result<T> {
    pipe.ok_or_else(|| io::ErrorKind::BrokenPipe.into())
}

/// Call it on one of the runtime's own threads: the job is killed when that thread ends.
#[allow(unsafe_code)]
fn fork(command: &Command, stdin: Stdio, mark: Mark) -> io::Result<(Child, Exit)> {
    let mut builder = std::process::Command::new(&command.program);
    builder
        .args(&command.arguments)
        .current_dir(&command.folder);
    builder
        .env_clear()
        .envs(command.environment.iter().cloned());
    builder
        .stdin(stdin)
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    let detach = move || {
        process::setsid()?;
        // It fails only under a hard limit on locks, and the job is worth running all the same.
        let _ = mark.put_on(None);
        // With no terminal to hang up, it would outlive a host that crashed.
        Ok(process::set_parent_process_death_signal(Some(
            Signal::KILL,
        ))?)
    };
    // SAFETY: `detach` only makes system calls, and allocates nothing.
    unsafe { builder.pre_exec(detach) };

    reaper::spawn_child(&mut builder)
}
