//! A PTY's master side, driven by the runtime's reactor instead of a thread.

use std::io;
use std::os::fd::{BorrowedFd, OwnedFd};
use std::path::PathBuf;

use portable_pty::{CommandBuilder, MasterPty, PtySize, native_pty_system};
use protocol::GridSize;
use rustix::fs::{Mode, OFlags};
use rustix::io::Errno;
use rustix::process::Pid;
use rustix::termios::{self, InputModes, LocalModes, OptionalActions, QueueSelector, Winsize};
use tokio::io::Interest;
use tokio::io::unix::AsyncFd;

use super::mark::Mark;
use super::members::is_lone_shell;
use super::reaper::{self, Exit};
use super::{Command, Ledger, Session, SpawnError};

const SHORT_READ: usize = 1024;
/// Names the terminal's device, for a program that has left its session, as agents' hooks do.
pub const TTY_VARIABLE: &str = "NEURAL_TERMINAL_TTY";

pub struct Pty {
    master: AsyncFd<OwnedFd>,
    slave_path: Option<PathBuf>,
    shell: Pid,
}

/// Tells when a PTY will take more input.
pub struct Room(AsyncFd<OwnedFd>);

impl Room {
    /// After it returns true, write until the PTY is full. False means a hang-up.
    pub async fn wait(&self) -> bool {
        let Ok(mut ready) = self.0.writable().await else {
            return false;
        };
        let has_hung_up = ready.ready().is_write_closed();
        ready.clear_ready();
        !has_hung_up
    }
}

#[derive(Default)]
pub struct LineMode {
    /// The kernel gathers input into lines.
    pub is_canonical: bool,
    echoes: bool,
    /// Key by key without echo, as `read -s -n` has it. Line editors also change what Enter sends.
    pub hides_keys: bool,
}

impl LineMode {
    /// A line editor turns echo off too, but reads key by key.
    pub fn is_secret(&self) -> bool {
        self.is_canonical && !self.echoes
    }
}

/// Starts `command` as the leader of a new session on a new PTY.
pub fn spawn(
    ledger: &Ledger,
    command: &Command,
    size: GridSize,
) -> Result<(Pty, Exit, Session), SpawnError> {
    // portable-pty would quietly start in the home folder instead.
    if !command.folder.is_dir() {
        return Err(SpawnError::MissingFolder(command.folder.clone()));
    }
    // It also takes a failed exec for a success. Through `sh`, the terminal shows what failed.
    let mut builder = CommandBuilder::new("/bin/sh");
    builder.args(["-c", r#"exec "$0" "$@""#]);
    builder.arg(&command.program);
    builder.args(&command.arguments);
    builder.cwd(&command.folder);
    builder.env_clear();
    command
        .environment
        .iter()
        .for_each(|(name, value)| builder.env(name, value));

    let size = PtySize {
        cols: size.cols(),
        rows: size.rows(),
        ..PtySize::default()
    };
    let pair = native_pty_system()
        .openpty(size)
        .map_err(SpawnError::failed)?;
    if let Some(path) = pair.master.tty_name() {
        builder.env(TTY_VARIABLE, path);
    }
    let master = nonblocking(&*pair.master).map_err(SpawnError::failed)?;
    let (shell, exit) = reaper::adopt(|| {
        let child = pair
            .slave
            .spawn_command(builder)
            .map_err(SpawnError::failed)?;
        let pid = child.process_id().and_then(|id| Pid::from_raw(id as i32));
        pid.ok_or_else(|| SpawnError::failed("it has no process id"))
    })?;
    let pty = Pty {
        master,
        slave_path: pair.master.tty_name(),
        shell,
    };
    let mark = Mark::random();
    // It fails for a shell that has already exited, which leaves nothing to find.
    let _ = mark.put_on(Some(shell));
    Ok((pty, exit, ledger.record(shell, mark)))
}

/// portable-pty's own reader blocks, and its writer types Enter and Ctrl+D when it is dropped.
#[allow(unsafe_code)]
fn nonblocking(master: &dyn MasterPty) -> io::Result<AsyncFd<OwnedFd>> {
    let raw = master.as_raw_fd().ok_or(io::ErrorKind::Unsupported)?;
    // SAFETY: `master` owns the descriptor and outlives this borrow.
    let descriptor = unsafe { BorrowedFd::borrow_raw(raw) }.try_clone_to_owned()?;
    rustix::io::ioctl_fionbio(&descriptor, true)?;

    // Without this, Backspace in `cat` or `read` removes one byte of a character.
    let mut settings = termios::tcgetattr(&descriptor)?;
    settings.input_modes |= InputModes::IUTF8;
    termios::tcsetattr(&descriptor, OptionalActions::Now, &settings)?;
    watch(descriptor, Interest::READABLE)
}

#[allow(unsafe_code)]
fn watch(descriptor: OwnedFd, interest: Interest) -> io::Result<AsyncFd<OwnedFd>> {
    // SAFETY: an `OwnedFd` keeps one descriptor open for as long as it lives.
    Ok(unsafe { AsyncFd::register_with_interest(descriptor, interest) }?)
}

impl Pty {
    /// The shell's process id, which is also its session's.
    pub fn shell(&self) -> Pid {
        self.shell
    }

    /// `None` once no process holds the other side, which Linux reports as an error.
    pub async fn read(&self, buffer: &mut [u8]) -> Option<usize> {
        loop {
            let mut ready = self.master.readable().await.ok()?;
            let read = rustix::io::read(&self.master, &mut *buffer);
            // A short read emptied the buffer. Asking again would only hold up an echo.
            if matches!(read, Err(Errno::AGAIN) | Ok(..SHORT_READ)) {
                ready.clear_ready();
            }
            if !matches!(read, Err(Errno::AGAIN | Errno::INTR)) {
                return read.ok().filter(|count| *count > 0);
            }
        }
    }

    /// `None` if there is nothing to read right now.
    pub fn read_pending(&self, buffer: &mut [u8]) -> Option<usize> {
        rustix::io::read(&self.master, buffer)
            .ok()
            .filter(|count| *count > 0)
    }

    pub fn line_mode(&self) -> LineMode {
        let Ok(settings) = termios::tcgetattr(&self.master) else {
            return LineMode::default();
        };
        let is_canonical = settings.local_modes.contains(LocalModes::ICANON);
        let echoes = settings.local_modes.contains(LocalModes::ECHO);
        let line_ends = settings.input_modes & (InputModes::ICRNL | InputModes::INLCR);
        let hides_keys = !is_canonical && !echoes && line_ends == InputModes::ICRNL;
        LineMode {
            is_canonical,
            echoes,
            hides_keys,
        }
    }

    /// Returns how many bytes are dealt with. Input that nothing can read any more is.
    pub fn write(&self, bytes: &[u8]) -> usize {
        match rustix::io::write(&self.master, bytes) {
            Ok(count) => count,
            Err(Errno::AGAIN | Errno::INTR) => 0,
            Err(_) => bytes.len(),
        }
    }

    /// Watching for room all the time would wake the server twice for each key.
    pub fn room(&self) -> io::Result<Room> {
        watch(self.master.get_ref().try_clone()?, Interest::WRITABLE).map(Room)
    }

    pub fn resize(&self, size: GridSize) {
        let size = Winsize {
            ws_row: size.rows(),
            ws_col: size.cols(),
            ws_xpixel: 0,
            ws_ypixel: 0,
        };
        if let Err(error) = termios::tcsetwinsize(&self.master, size) {
            tracing::warn!(%error, "could not resize a PTY");
        }
    }

    /// The kernel discards unread input when it sees Ctrl+C, but cannot see it behind a full
    /// buffer. This discards that input first.
    pub fn make_way_for_interrupt(&self) {
        let discards = termios::tcgetattr(&self.master).is_ok_and(|settings| {
            settings.local_modes & (LocalModes::ISIG | LocalModes::NOFLSH) == LocalModes::ISIG
        });
        let Some(slave) = discards.then(|| self.open_slave()).flatten() else {
            return;
        };
        if let Err(error) = termios::tcflush(slave, QueueSelector::IFlush) {
            tracing::debug!(%error, "could not discard a PTY's input");
        }
    }

    /// While the kernel gathers lines, only whole ones count.
    pub fn has_unread_input(&self) -> bool {
        self.open_slave()
            .is_some_and(|slave| rustix::io::ioctl_fionread(slave).is_ok_and(|count| count > 0))
    }

    fn open_slave(&self) -> Option<OwnedFd> {
        let flags = OFlags::RDONLY | OFlags::NOCTTY | OFlags::NONBLOCK | OFlags::CLOEXEC;
        rustix::fs::open(self.slave_path.as_ref()?, flags, Mode::empty()).ok()
    }

    /// The process group that gets the keys.
    pub fn foreground(&self) -> Option<Pid> {
        termios::tcgetpgrp(&self.master).ok()
    }

    pub fn has_foreground_job(&self) -> bool {
        self.foreground().is_some_and(|group| group != self.shell)
    }

    /// Whether the keys go to a shell or a script itself, and not to a program that it started.
    pub fn is_shell_reading(&self) -> bool {
        self.foreground()
            .is_some_and(|group| is_lone_shell(self.shell, group))
    }

    pub fn shell_folder(&self) -> Option<PathBuf> {
        std::fs::read_link(format!("/proc/{}/cwd", self.shell.as_raw_nonzero())).ok()
    }
}
