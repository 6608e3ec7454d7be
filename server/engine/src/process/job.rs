//! A program on pipes, in a session of its own with no terminal.

use std::io;
use std::os::unix::process::CommandExt;
use std::process::{Child, Stdio};

use rustix::process::{self, Pid, Signal};
use tokio::process::{ChildStderr, ChildStdin, ChildStdout};

use super::reaper::{self, Exit};
use super::{Command, Ledger, Session};

/// A running program's pipes, its exit code to come, and its processes.
pub struct Job {
    pub stdout: ChildStdout,
    pub stderr: ChildStderr,
    pub exit: Exit,
    pub session: Session,
}

impl Job {
    pub(crate) fn start(ledger: &Ledger, command: &Command) -> io::Result<Self> {
        spawn(ledger, command, Stdio::null()).map(|(job, _)| job)
    }

    pub(crate) fn start_with_input(
        ledger: &Ledger,
        command: &Command,
    ) -> io::Result<(Self, ChildStdin)> {
        let (job, stdin) = spawn(ledger, command, Stdio::piped())?;
        Ok((job, ChildStdin::from_std(piped(stdin)?)?))
    }
}

fn spawn(
    ledger: &Ledger,
    command: &Command,
    stdin: Stdio,
) -> io::Result<(Job, Option<std::process::ChildStdin>)> {
    let (session, (mut child, exit)) = ledger.start(command, |marked| fork(marked, stdin))?;
    let stdout = ChildStdout::from_std(piped(child.stdout.take())?)?;
    let stderr = ChildStderr::from_std(piped(child.stderr.take())?)?;
    Ok((
        Job {
            stdout,
            stderr,
            exit,
            session,
        },
        child.stdin.take(),
    ))
}

fn piped<T>(pipe: Option<T>) -> io::Result<T> {
    pipe.ok_or_else(|| io::ErrorKind::BrokenPipe.into())
}

/// Call it on one of the runtime's own threads: the job is killed when that thread ends.
#[allow(unsafe_code)]
fn fork(command: &Command, stdin: Stdio) -> io::Result<(Pid, (Child, Exit))> {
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
    let detach = || {
        process::setsid()?;
        // With no terminal to hang up, it would outlive a server that crashed.
        Ok(process::set_parent_process_death_signal(Some(
            Signal::KILL,
        ))?)
    };
    // SAFETY: `detach` makes two system calls and allocates nothing.
    unsafe { builder.pre_exec(detach) };

    let mut started = None;
    let (pid, exit) =
        reaper::adopt(|| io::Result::Ok(Pid::from_child(started.insert(builder.spawn()?))))?;
    Ok((pid, (piped(started)?, exit)))
}
