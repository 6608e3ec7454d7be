//! One terminal: the state that its pump and its viewers share.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use parking_lot::Mutex;
use protocol::{Activity, GridSize};
use screen::Event;
use tokio::sync::{Notify, watch};

use crate::activity::Tracker;
use crate::agent::{AgentView, PauseMarker};
use crate::input::{INTERRUPT, InputError, InputQueue, Sender};
use crate::inspect::{Scene, Typing};
use crate::open_line::OpenLine;
use crate::output::Output;
use crate::process::{self, Command, Pty, SpawnError};
use crate::pump;
use crate::seats::Seats;

/// The exit code of a terminal that is ended before it starts: what a hang-up gives.
const HUNG_UP: i32 = 129;
/// One character, or an arrow.
const KEY_BYTES: usize = 4;

/// A terminal at a glance.
#[derive(Clone, Debug)]
pub struct Summary {
    pub size: GridSize,
    pub has_started: bool,
    /// `None` while it runs. Death by a signal is 128 plus its number.
    pub exit_code: Option<i32>,
    pub activity: Activity,
}

pub struct Terminal {
    pub(crate) state: Mutex<State>,
    /// Tells the pump that the PTY would not take all of the input.
    pub(crate) input_blocked: Notify,
    /// Tells the pump that a key has been written.
    pub(crate) echo_due: Notify,
    pub(crate) end_requested: Notify,
    pub(crate) resume_requested: Notify,
    /// Until it is started or ended. Held while starting, and locked before the state.
    command: Mutex<Option<Command>>,
    pub(crate) is_gone: watch::Sender<bool>,
    /// Changed under the state's lock.
    pub(crate) pause_marker: PauseMarker,
    on_change: Box<dyn Fn() + Send + Sync>,
}

pub(crate) struct State {
    pub output: Output,
    pub input: InputQueue,
    pub open_line: OpenLine,
    pub typing: Typing,
    pub seats: Seats,
    pub agent: AgentView,
    /// Dropped when a resume is done or overtaken by a pause.
    pub resuming: Option<watch::Sender<()>>,
    pub is_reading: bool,
    pub activity: Tracker,
    /// The sequence of the output when the last key was written.
    last_key_at: u64,
    /// `None` before the start, and after the exit so that an ended terminal holds no descriptor.
    pub pty: Option<Arc<Pty>>,
}

impl State {
    pub fn running_pty(&self) -> Result<&Arc<Pty>, InputError> {
        let absence = if self.output.exit_code.is_some() {
            InputError::Exited
        } else {
            InputError::NotStarted
        };
        self.pty.as_ref().ok_or(absence)
    }

    /// Queues a person's input, unless the program would get only part of a line.
    fn accept(&mut self, bytes: &[u8], from: &mut Sender) -> Result<(), InputError> {
        let (pty, now) = (self.running_pty()?.clone(), Instant::now());
        if bytes == INTERRUPT {
            pty.make_way_for_interrupt();
        }
        if (bytes == INTERRUPT || from.refusal(now).is_none())
            && let Err(error) = self.open_line.add(bytes, || pty.line_mode().is_canonical)
        {
            return Err(self.input.refuse(bytes, from, now, error));
        }
        self.input.push(bytes, from, now)
    }
}

impl Terminal {
    /// A terminal that can be joined, and that will run `command` once it is started.
    ///
    /// A file exists at `pause_marker` for as long as it is paused.
    /// `on_change` is called whenever the [`Summary`] may have changed. It must not call back.
    pub fn prepare(
        command: Command,
        size: GridSize,
        pause_marker: PathBuf,
        on_change: impl Fn() + Send + Sync + 'static,
    ) -> Arc<Self> {
        Arc::new(Self {
            state: Mutex::new(State {
                output: Output::new(size),
                input: InputQueue::default(),
                open_line: OpenLine::default(),
                typing: Typing::default(),
                seats: Seats::default(),
                agent: AgentView::default(),
                resuming: None,
                is_reading: false,
                activity: Tracker::default(),
                last_key_at: 0,
                pty: None,
            }),
            input_blocked: Notify::new(),
            echo_due: Notify::new(),
            end_requested: Notify::new(),
            resume_requested: Notify::new(),
            command: Mutex::new(Some(command)),
            is_gone: watch::Sender::new(false),
            pause_marker: PauseMarker(pause_marker),
            on_change: Box::new(on_change),
        })
    }

    /// Runs the command on a new PTY, the first time. It blocks while forking, and needs a Tokio
    /// runtime.
    pub fn start(self: &Arc<Self>) -> Result<(), SpawnError> {
        let mut waiting = self.command.lock();
        let Some(command) = &*waiting else { return Ok(()) };
        let size = self.state.lock().output.screen.size();
        let (pty, exit) = process::spawn(command, size)?;
        *waiting = None;
        let (pty, mut state) = (Arc::new(pty), self.state.lock());
        // A viewer may have joined during the fork.
        pty.resize(state.output.screen.size());
        (state.pty, state.is_reading) = (Some(pty.clone()), true);
        tokio::spawn(pump::run(self.clone(), pty, exit));
        self.note_change();
        Ok(())
    }

    /// `None` while the shell runs.
    pub fn exit_code(&self) -> Option<i32> {
        self.state.lock().output.exit_code
    }

    pub fn summary(&self) -> Summary {
        let state = self.state.lock();
        let mut activity = state.activity.activity().clone();
        activity.busy |= state.pty.as_ref().is_some_and(|pty| pty.has_foreground_job());
        let has_started = state.pty.is_some() || state.output.exit_code.is_some();
        Summary {
            has_started,
            size: state.output.screen.size(),
            exit_code: state.output.exit_code,
            activity,
        }
    }

    /// The folder that the shell is in. Its mark is out of date once a command has started.
    pub fn folder(&self) -> Option<PathBuf> {
        let Activity { cwd, busy, .. } = self.summary().activity;
        let marked = cwd.filter(|_| !busy).map(PathBuf::from);
        let actual = self.state.lock().pty.as_ref().and_then(|pty| pty.shell_folder());
        marked.into_iter().chain(actual).find(|folder| folder.is_dir())
    }

    /// Hangs up, then kills, every process in the terminal's session, and waits for that.
    pub async fn end(&self) {
        if self.command.lock().take().is_some() {
            self.mark_exited(HUNG_UP);
            self.is_gone.send_replace(true);
        }
        self.end_requested.notify_one();
        self.gone().await;
    }

    /// Waits until the shell has exited and its session is empty.
    pub async fn gone(&self) {
        // The sender is a field of `self`, so the channel cannot close.
        let _ = self.is_gone.subscribe().wait_for(|is_gone| *is_gone).await;
    }

    /// Returns how many bytes it took, which is as many as are sure to be quick.
    pub(crate) fn take_output(&self, bytes: &[u8], now: Instant) -> usize {
        let mut state = self.state.lock();
        // A flood's parser can outlive the pump's wait for it.
        if state.output.exit_code.is_some() {
            return bytes.len();
        }
        let State { output, input, activity, .. } = &mut *state;
        let (mut has_changed, mut has_replied) = (false, false);
        let length = output.append_some(bytes, |event| match event {
            Event::Reply(reply) => {
                input.push_reply(&reply);
                has_replied = true;
            }
            event => has_changed |= activity.observe(event, now),
        });
        state.agent.observe(&bytes[..length], now);
        state.seats.wake_for_output();
        if has_replied {
            self.flush_input(&mut state);
        }
        if has_changed {
            self.note_change();
        }
        length
    }

    pub(crate) fn take_input(&self, bytes: &[u8], from: &mut Sender) -> Result<(), InputError> {
        let state = &mut *self.state.lock();
        let accepted = state.accept(bytes, from);
        self.flush_input(state);
        if accepted.is_ok() {
            state.typing.note_person(bytes, &Scene::of(&state.output, &state.activity));
        }
        if bytes.len() <= KEY_BYTES {
            state.last_key_at = state.output.log.end();
            self.echo_due.notify_one();
        }
        accepted
    }

    pub(crate) fn awaits_echo(&self) -> bool {
        let state = self.state.lock();
        state.last_key_at == state.output.log.end()
    }

    /// Writes from the caller's task, so that a key does not wait for the pump.
    pub(crate) fn flush_input(&self, state: &mut State) {
        if let Some(pty) = &state.pty {
            state.input.drain_into(|bytes| pty.write(bytes));
        }
        if !state.input.is_empty() {
            self.input_blocked.notify_one();
        }
    }

    /// Changes the seats, then gives the PTY the size and colours of whoever leads.
    pub(crate) fn update_seats<T>(
        &self,
        state: &mut State,
        update: impl FnOnce(&mut Seats) -> T,
    ) -> T {
        let result = update(&mut state.seats);
        if let Some(leader) = state.seats.leader() {
            state.output.screen.set_theme(leader.theme);
            if leader.size != state.output.screen.size() {
                state.output.resize(leader.size);
                state.agent.change_screen(|screen| screen.resize(leader.size));
                state.pty.iter().for_each(|pty| pty.resize(leader.size));
                self.note_change();
            }
        }
        state.seats.wake_all();
        result
    }

    pub(crate) fn note_change(&self) {
        (self.on_change)();
    }

    pub(crate) fn finish_resuming(&self, state: &mut State) {
        if state.resuming.take().is_some() {
            state.agent.resume(&state.output);
            self.pause_marker.lower();
            self.note_change();
        }
    }

    pub(crate) fn stop_reading(&self, state: &mut State) {
        state.is_reading = false;
        self.finish_resuming(state);
    }

    pub(crate) fn mark_exited(&self, exit_code: i32) {
        let mut state = self.state.lock();
        state.output.exit_code = Some(exit_code);
        state.pty = None;
        self.stop_reading(&mut state);
        state.input = InputQueue::default();
        state.activity.abandon_command();
        state.seats.wake_all();
        self.note_change();
    }
}
