//! The task that drains a PTY, feeds it blocked input, and waits for its shell.

use std::sync::Arc;
use std::time::{Duration, Instant};

use tokio::time::{sleep, timeout};

use crate::process::{Exit, Pty, Session};
use crate::shared::Shared;
use crate::state::{Signals, State};

/// The kernel hands over no more than this at a time.
const READ_BYTES: usize = 4096;
/// A read this large means that the program is ahead of us.
const FULL_READ: usize = 4000;
/// In a flood, output is gathered up to this size or for this long.
const BATCH_BYTES: usize = 128 * 1024;
const BATCH_TIME: Duration = Duration::from_millis(2);
/// How long output keeps the lock and a thread before others get their turn.
const TURN: Duration = Duration::from_millis(2);
/// Enough reads to empty the kernel's buffers, and a bound if the program keeps filling them.
const PENDING_READS: usize = 256;
/// A background job can hold the PTY open after the shell is gone.
const DRAIN_AFTER_EXIT: Duration = Duration::from_millis(500);
/// A job takes the foreground a moment after the Enter that starts it, and nothing reports that.
const FOREGROUND_LOOKS: [Duration; 3] = [
    Duration::from_millis(20),
    Duration::from_millis(100),
    Duration::from_millis(800),
];
/// For a shell that outlives SIGKILL, stuck in the kernel: what a shell reports for that signal.
const KILLED: i32 = 137;
/// Exit codes from here on stand for signals.
const SIGNALLED: i32 = 128;

/// Returns the shell's exit code, once its last output is in the log.
pub async fn run(shared: Shared, pty: Arc<Pty>, mut exit: Exit, session: Session) -> i32 {
    let signals = shared.lock().await.signals.clone();
    let mut reading = std::pin::pin!(read_output(&shared, &signals, &pty));
    let started = Instant::now();
    let mut is_drained = false;
    let mut exited = std::pin::pin!(async {
        tokio::select! {
            code = &mut exit => return code.ok(),
            () = signals.end_requested.notified() => session.end().await,
            () = write_blocked_input(&shared, &signals, &pty) => {}
            () = follow_foreground(&shared, &signals) => {}
            () = crate::ports::follow(&shared) => {}
        }
        timeout(DRAIN_AFTER_EXIT, &mut exit).await.ok()?.ok()
    });
    let exit_code = loop {
        tokio::select! {
            code = &mut exited => break code,
            () = &mut reading, if !is_drained => is_drained = true,
        }
    };
    if !is_drained {
        let _ = timeout(DRAIN_AFTER_EXIT, reading).await;
    }
    let exit_code = exit_code.unwrap_or(KILLED);
    let mut state = shared.lock().await;
    // A terminal that was opened to run one command. A signal is more likely a person's doing.
    if !state.activity.has_marks() && exit_code < SIGNALLED {
        state.crier.note_end(
            None,
            Some(exit_code),
            started.elapsed().as_millis() as u64,
            Instant::now(),
        );
    }
    exit_code
}

/// Returns once no process holds the PTY.
async fn read_output(shared: &Shared, signals: &Signals, pty: &Pty) {
    let mut buffer = [0; READ_BYTES];
    let mut worked = Duration::ZERO;
    loop {
        tokio::select! {
            biased;
            () = signals.resume_requested.notified() => drain_and_resume(shared, pty, &mut buffer).await,
            read = pty.read(&mut buffer) => match read {
                Some(count) if count >= FULL_READ => flood(shared, pty, &mut buffer, count).await,
                Some(count) => parse_here(shared, &buffer[..count], &mut worked).await,
                None => return shared.lock().await.stop_reading(),
            },
        }
    }
}

async fn drain_and_resume(shared: &Shared, pty: &Pty, buffer: &mut [u8]) {
    // Only the request that came before this drain is answered by it.
    let pauses = shared.lock().await.agent.pauses;
    for _ in 0..PENDING_READS {
        let Some(count) = pty.read_pending(buffer) else {
            break;
        };
        parse_off_thread(shared, buffer[..count].to_vec()).await;
    }
    let mut state = shared.lock().await;
    if state.agent.pauses == pauses {
        state.finish_resuming();
    }
}

/// Reads one batch while another thread parses the one before, until the output slows or a resume
/// is waiting. `buffer` starts with `count` bytes.
async fn flood(shared: &Shared, pty: &Pty, buffer: &mut [u8], count: usize) {
    let mut batch = buffer[..count].to_vec();
    fill(pty, buffer, &mut batch).await;
    while batch.len() >= 2 * READ_BYTES && shared.lock().await.resuming.is_none() {
        let full = std::mem::replace(&mut batch, Vec::with_capacity(BATCH_BYTES + READ_BYTES));
        tokio::join!(biased; parse_off_thread(shared, full), fill(pty, buffer, &mut batch));
    }
    parse_off_thread(shared, batch).await;
}

async fn fill(pty: &Pty, buffer: &mut [u8], batch: &mut Vec<u8>) {
    let read_all = async {
        while batch.len() < BATCH_BYTES {
            let Some(count) = pty.read(buffer).await else {
                break;
            };
            batch.extend_from_slice(&buffer[..count]);
        }
    };
    let _ = timeout(BATCH_TIME, read_all).await;
}

/// For an echo and the like. `worked` is how long this task has kept its thread.
async fn parse_here(shared: &Shared, mut bytes: &[u8], worked: &mut Duration) {
    while !bytes.is_empty() {
        let mut state = shared.lock().await;
        let started = Instant::now();
        bytes = &bytes[parse_for_a_turn(&mut state, bytes)..];
        drop(state);
        *worked += started.elapsed();
        if *worked >= TURN {
            *worked = Duration::ZERO;
            tokio::task::yield_now().await;
        }
    }
}

async fn parse_off_thread(shared: &Shared, batch: Vec<u8>) {
    let batch = Arc::new(batch);
    let mut parsed = 0;
    while parsed < batch.len() {
        let batch = batch.clone();
        parsed += shared
            .work(move |state| parse_for_a_turn(state, &batch[parsed..]))
            .await;
    }
}

/// Returns how many bytes it took.
fn parse_for_a_turn(state: &mut State, bytes: &[u8]) -> usize {
    let started = Instant::now();
    let mut parsed = state.take_output(bytes, started);
    while parsed < bytes.len() && started.elapsed() < TURN {
        parsed += state.take_output(&bytes[parsed..], started);
    }
    parsed
}

/// Never returns.
async fn write_blocked_input(shared: &Shared, signals: &Signals, pty: &Pty) {
    loop {
        signals.input_blocked.notified().await;
        let Ok(room) = pty.room() else { continue };
        while room.wait().await {
            let mut state = shared.lock().await;
            state.input.drain_into(|bytes| pty.write(bytes));
            if state.input.is_empty() {
                break;
            }
        }
    }
}

/// Keeps `busy` true for a shell that prints no marks, and finds a password prompt once all is
/// quiet. Never returns, and rests with the terminal.
async fn follow_foreground(shared: &Shared, signals: &Signals) {
    let [first_look, later_looks @ ..] = FOREGROUND_LOOKS;
    let look_later = async || {
        for delay in later_looks {
            sleep(delay).await;
            shared.lock().await.look_at_foreground();
        }
        shared.work(State::look_for_password_prompt).await;
        std::future::pending::<()>().await;
    };
    loop {
        sleep(first_look).await;
        let mut state = shared.lock().await;
        state.look_at_foreground();
        let was_asking = state.crier.asks_password();
        drop(state);
        if was_asking {
            shared.work(State::look_for_password_prompt).await;
        }
        tokio::select! {
            () = signals.stirred.notified() => {}
            () = look_later() => {}
        }
    }
}
