//! A program on pipes, in a session of its own with no terminal.

use std::io;
use std::os::unix::process::CommandExt;
use std::process::Stdio;

use rustix::process::{self, Pid, Signal};
use tokio::process::{ChildStderr, ChildStdin, ChildStdout};

use super::reaper::{self, Exit};
use super::{Command, end_session};

pub struct Job {
    pub stdout: ChildStdout,
    pub stderr: ChildStderr,
    pub exit: Exit,
    pub processes: Processes,
}

/// A job's program and all that it started, short of those that began a session of their own.
#[derive(Clone, Copy)]
pub struct Processes(Pid);

impl Processes {
    pub async fn end(self) {
        end_session(self.0).await;
    }
}

impl Job {
    /// With nothing to read.
    pub fn start(command: &Command) -> io::Result<Self> {
        spawn(command, Stdio::null()).map(|(job, _)| job)
    }

    pub fn start_with_input(command: &Command) -> io::Result<(Self, ChildStdin)> {
        let (job, stdin) = spawn(command, Stdio::piped())?;
        Ok((job, ChildStdin::from_std(piped(stdin)?)?))
    }
}

fn piped<T>(pipe: Option<T>) -> io::Result<T> {
    pipe.ok_or_else(|| io::ErrorKind::BrokenPipe.into())
}

/// Call it on one of the runtime's own threads: the job is killed when that thread ends.
#[allow(unsafe_code)]
fn spawn(command: &Command, stdin: Stdio) -> io::Result<(Job, Option<std::process::ChildStdin>)> {
    let mut builder = std::process::Command::new(&command.program);
    builder.args(&command.arguments).current_dir(&command.folder);
    builder.env_clear().envs(command.environment.iter().cloned());
    builder.stdin(stdin).stdout(Stdio::piped()).stderr(Stdio::piped());
    let detach = || {
        process::setsid()?;
        // With no terminal to hang up, it would outlive a server that crashed.
        Ok(process::set_parent_process_death_signal(Some(Signal::KILL))?)
    };
    // SAFETY: `detach` makes two system calls and allocates nothing.
    unsafe { builder.pre_exec(detach) };

    let mut pipes = (None, None, None);
    let (pid, exit) = reaper::adopt(|| {
        let mut child = builder.spawn()?;
        pipes = (child.stdin.take(), child.stdout.take(), child.stderr.take());
        io::Result::Ok(Pid::from_child(&child))
    })?;
    let stdout = ChildStdout::from_std(piped(pipes.1)?)?;
    let stderr = ChildStderr::from_std(piped(pipes.2)?)?;
    Ok((Job { stdout, stderr, exit, processes: Processes(pid) }, pipes.0))
}
