//! The task that drains a PTY, feeds it blocked input, and cleans up after its shell.

use std::sync::Arc;
use std::time::{Duration, Instant};

use tokio::task::JoinHandle;
use tokio::time::timeout;

use crate::echo::EchoWatch;
use crate::process::{Exit, Pty, end_session};
use crate::terminal::Terminal;

/// The kernel hands over no more than this at a time.
const READ_BYTES: usize = 4096;
/// A read this large means that the program is ahead of us.
const FULL_READ: usize = 4000;
/// In a flood, output is gathered up to this size or for this long.
const BATCH_BYTES: usize = 128 * 1024;
const BATCH_TIME: Duration = Duration::from_millis(2);

/// How long a flood keeps a thread before other terminals get their turn.
const TURN: Duration = Duration::from_millis(1);
/// Enough reads to empty the kernel's buffers, and a bound if the program keeps filling them.
const PENDING_READS: usize = 256;
/// A background job can hold the PTY open after the shell is gone.
const DRAIN_AFTER_EXIT: Duration = Duration::from_millis(500);
/// For a shell that outlives SIGKILL, stuck in the kernel: what a shell reports for that signal.
const KILLED: i32 = 137;

pub async fn run(terminal: Arc<Terminal>, pty: Arc<Pty>, mut exit: Exit) {
    let shell = pty.shell();
    let exit_code = {
        let mut reading = std::pin::pin!(read_output(&terminal, &pty));
        let mut is_drained = false;
        let exited = async {
            tokio::select! {
                code = &mut exit => return code.ok(),
                () = terminal.end_requested.notified() => end_session(shell).await,
                () = write_blocked_input(&terminal, &pty) => {}
            }
            timeout(DRAIN_AFTER_EXIT, &mut exit).await.ok()?.ok()
        };
        let mut exited = std::pin::pin!(exited);
        let exit_code = loop {
            tokio::select! {
                code = &mut exited => break code,
                () = &mut reading, if !is_drained => is_drained = true,
            }
        };
        if !is_drained {
            let _ = timeout(DRAIN_AFTER_EXIT, reading).await;
        }
        exit_code
    };
    drop(pty);
    terminal.mark_exited(exit_code.unwrap_or(KILLED));
    end_session(shell).await;
    terminal.is_gone.send_replace(true);
}

/// Returns once no process holds the PTY.
async fn read_output(terminal: &Arc<Terminal>, pty: &Pty) {
    let mut buffer = [0; READ_BYTES];
    let mut worked = Duration::ZERO;
    let mut echo = EchoWatch::default();
    loop {
        tokio::select! {
            biased;
            () = terminal.resume_requested.notified() => {
                // Only the request that came before this drain is answered by it.
                let pauses = terminal.pauses();
                for _ in 0..PENDING_READS {
                    let Some(count) = pty.read_pending(&mut buffer) else { break };
                    process(terminal, &buffer[..count], &mut worked).await;
                }
                let mut state = terminal.state.lock();
                if state.agent.pauses == pauses {
                    terminal.finish_resuming(&mut state);
                }
            }
            read = pty.read(&mut buffer) => match read {
                Some(count) if count >= FULL_READ => flood(terminal, pty, &mut buffer, count, &mut worked).await,
                Some(count) => process(terminal, &buffer[..count], &mut worked).await,
                None => return terminal.stop_reading(&mut terminal.state.lock()),
            },
            () = terminal.echo_due.notified() => {
                // An echo that has been read would sit unsent while this thread watched for it.
                if terminal.awaits_echo()
                    && echo.watch(pty)
                    && let Some(count) = pty.read_pending(&mut buffer)
                {
                    process(terminal, &buffer[..count], &mut worked).await;
                }
            }
        }
    }
}

/// Reads one batch while another thread parses the one before, until the output slows or a resume
/// is waiting. `buffer` starts with `count` bytes.
async fn flood(
    terminal: &Arc<Terminal>,
    pty: &Pty,
    buffer: &mut [u8],
    count: usize,
    worked: &mut Duration,
) {
    let mut batch = buffer[..count].to_vec();
    let mut parsing = None::<JoinHandle<()>>;
    loop {
        let fill = async {
            while batch.len() < BATCH_BYTES {
                let Some(count) = pty.read(buffer).await else { break };
                batch.extend_from_slice(&buffer[..count]);
            }
        };
        let _ = timeout(BATCH_TIME, fill).await;
        if let Some(parsing) = parsing.take() {
            let _ = parsing.await;
        }
        if batch.len() < 2 * READ_BYTES || terminal.state.lock().resuming.is_some() {
            return process(terminal, &batch, worked).await;
        }
        let (terminal, full) = (
            terminal.clone(),
            std::mem::replace(&mut batch, Vec::with_capacity(BATCH_BYTES + READ_BYTES)),
        );
        parsing =
            Some(tokio::spawn(
                async move { process(&terminal, &full, &mut Duration::default()).await },
            ));
        // A new task waits for this thread, and cannot be stolen, until a newer one displaces it.
        tokio::spawn(async {});
    }
}

/// `worked` is how long this task has kept its thread.
async fn process(terminal: &Terminal, mut bytes: &[u8], worked: &mut Duration) {
    let mut now = Instant::now();
    while !bytes.is_empty() {
        bytes = &bytes[terminal.take_output(bytes, now)..];
        let started = std::mem::replace(&mut now, Instant::now());
        *worked += now - started;
        if *worked >= TURN {
            tokio::task::yield_now().await;
            (*worked, now) = (Duration::ZERO, Instant::now());
        }
    }
}

/// Never returns.
async fn write_blocked_input(terminal: &Terminal, pty: &Pty) {
    loop {
        terminal.input_blocked.notified().await;
        pty.write_until(|| {
            let mut state = terminal.state.lock();
            state.input.drain_into(|bytes| pty.write(bytes));
            state.input.is_empty()
        })
        .await;
    }
}
