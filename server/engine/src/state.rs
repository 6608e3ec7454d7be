//! What a terminal's pump, viewers and agents share.

use std::sync::Arc;
use std::time::{Duration, Instant};

use protocol::{Activity, GridSize};
use screen::{Event, Screen};
use tokio::sync::{Notify, watch};

use crate::activity::{FOLDER_BYTES, Tracker};
use crate::agent::{AgentView, PauseMarker};
use crate::calls::Crier;
use crate::clipboard::Clipboard;
use crate::commands::Commands;
use crate::host::Setup;
use crate::input::{INTERRUPT, InputError, InputQueue, Sender};
use crate::inspect::{Scene, Typing};
use crate::open_line::OpenLine;
use crate::output::{GalleryId, Output};
use crate::process::{Command, Listeners, Pty};
use crate::seats::{Offer, Seats};

use crate::summary::Summary;

const FAULT: &[u8] =
    b"Neural Terminal hit an internal error in this terminal, and has ended it.\r\n\
Other terminals are unharmed. The server's log has the cause.\r\n";

/// Lines that come this long after a prompt or a key are a background job's, and not the shell's.
const SHELL_DRAWS_WITHIN: Duration = Duration::from_millis(100);

/// What wakes a terminal's own tasks.
#[derive(Default)]
pub struct Signals {
    /// The PTY would not take all of the input.
    pub input_blocked: Notify,
    /// There has been output or input.
    pub stirred: Notify,
    pub end_requested: Notify,
    pub resume_requested: Notify,
    /// Something panicked, and the state is not to be trusted.
    pub fault: Notify,
}

pub struct State {
    /// Until it is started or ended.
    pub command: Option<Command>,
    /// `None` before the start, and after the exit so that an ended terminal holds no descriptor.
    pub pty: Option<Arc<Pty>>,
    pub output: Output,
    pub input: InputQueue,
    pub open_line: OpenLine,
    pub typing: Typing,
    pub seats: Seats,
    pub activity: Tracker,
    pub crier: Crier,
    pub clipboard: Clipboard,
    pub commands: Commands,
    pub listeners: Arc<parking_lot::Mutex<Listeners>>,
    pub ports: Vec<u16>,
    /// When a prompt or a key last gave the shell cause to draw.
    last_cue: Option<Instant>,
    pub agent: AgentView,
    pub pause_marker: PauseMarker,
    /// Dropped when a resume is done or overtaken by a pause.
    pub resuming: Option<watch::Sender<()>>,
    pub is_reading: bool,
    pub signals: Arc<Signals>,
    pub summary: watch::Sender<Summary>,
    /// Signalled at output and at each new summary, for agents that wait.
    pub progress: watch::Sender<()>,
    shows_password_prompt: bool,
    is_gone: bool,
    has_faulted: bool,
}

impl State {
    pub fn new(setup: Setup) -> Self {
        let Setup {
            command,
            size,
            pause_marker,
            origin,
        } = setup;
        let folder = command.folder.to_str().map(Into::into);
        Self {
            command: Some(command),
            pty: None,
            output: Output::new(size, origin),
            input: InputQueue::default(),
            open_line: OpenLine::default(),
            typing: Typing::default(),
            seats: Seats::default(),
            activity: Tracker::default(),
            crier: Crier::starting_at(origin),
            clipboard: Clipboard::default(),
            commands: Commands::default(),
            listeners: Arc::default(),
            ports: Vec::new(),
            last_cue: None,
            agent: AgentView::starting_at(origin),
            pause_marker: PauseMarker(pause_marker),
            resuming: None,
            is_reading: false,
            signals: Arc::default(),
            summary: watch::Sender::new(Summary {
                revision: origin,
                size,
                folder,
                ..Summary::default()
            }),
            progress: watch::Sender::new(()),
            shows_password_prompt: false,
            is_gone: false,
            has_faulted: false,
        }
    }

    /// Pushes the summary, if it has changed.
    pub fn publish(&self) {
        let mut activity = self.activity.activity().clone();
        activity.busy |= self
            .pty
            .as_ref()
            .is_some_and(|pty| pty.has_foreground_job());
        let shared_activity = Activity {
            busy: activity.busy,
            ..self.agent.activity().unwrap_or(&activity).clone()
        };
        let last = self.summary.borrow().clone();
        // A mark is out of date once a command has started.
        let marked = activity.cwd.clone().filter(|_| !activity.busy);
        let actual = || {
            let folder = self
                .pty
                .as_ref()?
                .shell_folder()?
                .into_os_string()
                .into_string()
                .ok();
            folder.filter(|folder| folder.len() <= FOLDER_BYTES)
        };
        let mut summary = Summary {
            revision: last.revision,
            folder: marked.or_else(actual).or_else(|| last.folder.clone()),
            size: self.output.screen.size(),
            has_started: self.pty.is_some() || self.output.exit_code.is_some(),
            exit_code: self.output.exit_code,
            is_gone: self.is_gone,
            activity,
            shared_activity,
            is_paused: self.agent.is_paused(),
            pauses: self.agent.pauses,
            calls: self.crier.calls().clone(),
            ports: self
                .pty
                .as_ref()
                .map(|_| self.ports.clone())
                .unwrap_or_default(),
            asks_secret: self.pty.is_some()
                && (self.shows_password_prompt || self.crier.asks_password()),
        };
        if summary != last {
            summary.revision += 1;
            self.summary.send_replace(summary);
            self.note_progress();
        }
    }

    fn note_progress(&self) {
        // It fails when no agent is waiting.
        let _ = self.progress.send(());
    }

    pub fn running_pty(&self) -> Result<&Arc<Pty>, InputError> {
        self.pty.as_ref().ok_or(match self.output.exit_code {
            Some(_) => InputError::Exited,
            None => InputError::NotStarted,
        })
    }

    /// Returns how many bytes it took, which is as many as are sure to be quick.
    pub fn take_output(&mut self, bytes: &[u8], now: Instant) -> usize {
        // A flood's parser can outlive the pump's wait for it.
        if self.output.exit_code.is_some() || self.has_faulted {
            return bytes.len();
        }
        let mut has_changed = false;
        let mut has_replied = false;
        self.crier.is_paused = self.agent.is_paused();
        let is_unprompted = || {
            self.last_cue
                .is_none_or(|cue| now - cue > SHELL_DRAWS_WITHIN)
        };
        if self.output.screen.has_prompt() && is_unprompted() && bytes.contains(&b'\n') {
            self.output.forget_prompt();
        }
        let sequence = self.output.log.end();
        let mut mark = None;
        let length = self.output.append_some(bytes, |event| match event {
            Event::Copy(text) => self
                .seats
                .offer(Offer::Copy(self.clipboard.offer(text)), sequence),
            Event::CommandLine(line) => self.commands.complete_line(line),
            Event::Open(target) => self.seats.offer(Offer::Open(target), sequence),
            Event::Reply(reply) => {
                self.input.push_reply(&reply);
                has_replied = true;
            }
            Event::Notification(message) => {
                self.crier.pass_on(&message, now);
                has_changed = true;
            }
            event => {
                if event == Event::Prompt {
                    self.last_cue = Some(now);
                }
                if matches!(
                    event,
                    Event::Prompt | Event::CommandStarted(_) | Event::CommandFinished(_)
                ) {
                    mark = Some(event.clone());
                }
                has_changed |= follow(&mut self.activity, &mut self.crier, event, now);
            }
        });
        if let Some(mark) = mark {
            self.commands
                .observe(mark, &mut self.output, &self.agent, now);
        }
        self.agent.observe(&bytes[..length], now);
        self.seats.wake_for_output();
        self.signals.stirred.notify_one();
        self.note_progress();
        if has_replied {
            self.flush_input();
        }
        if has_changed {
            self.publish();
        }
        length
    }

    /// Notices what no byte of output announces: that a job has taken the foreground, or left it.
    pub fn look_at_foreground(&mut self) {
        let has_job = self
            .pty
            .as_ref()
            .is_some_and(|pty| pty.has_foreground_job());
        if !self.activity.has_marks() {
            self.crier.note_foreground(has_job, Instant::now());
        }
        self.shows_password_prompt = self.plainly_asks_for_password();
        self.publish();
    }

    /// It may read all of /proc, so it belongs on a blocking thread.
    pub fn look_for_password_prompt(&mut self) {
        let is_asked = self.waits_for_password();
        self.crier.note_password(is_asked, Instant::now());
        self.publish();
    }

    /// A person's input.
    pub fn take_input(&mut self, bytes: &[u8], from: &mut Sender) -> Result<(), InputError> {
        let queued = self.queue_input(bytes, from);
        self.flush_input();
        queued?;
        self.last_cue = Some(Instant::now());
        if !protocol::keys::is_report(bytes) {
            self.crier.note_key(Instant::now());
        }
        self.typing
            .note_person(bytes, &Scene::of(&self.output, &self.activity));
        Ok(())
    }

    /// Refuses input of which the program would get only part of a line.
    fn queue_input(&mut self, bytes: &[u8], from: &mut Sender) -> Result<(), InputError> {
        let pty = self.running_pty()?.clone();
        let now = Instant::now();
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

    /// Writes from the caller's task, so that a key does not wait for the pump.
    pub fn flush_input(&mut self) {
        if let Some(pty) = &self.pty {
            self.input.drain_into(|bytes| pty.write(bytes));
        }
        if !self.input.is_empty() {
            self.signals.input_blocked.notify_one();
        }
        self.signals.stirred.notify_one();
    }

    /// From now on, outsiders get nothing that came before.
    pub fn conceal_past(&mut self) {
        self.output.open_gallery();
        self.commands.conceal();
        self.agent.outsiders_start = self.agent.end();
        self.seats.wake_all();
    }

    /// For an outsider. A fresh shell has no gallery until the first of them comes.
    pub fn gallery(&mut self) -> Option<GalleryId> {
        if self.output.gallery_id().is_none() {
            self.conceal_past();
        }
        self.output.gallery_id()
    }

    pub fn resize(&mut self, size: GridSize) {
        let edits_line = self
            .pty
            .as_ref()
            .is_some_and(|pty| !pty.line_mode().is_canonical);
        self.last_cue = Some(Instant::now());
        self.output.resize(size, edits_line);
        self.agent
            .change_screen(|screen| _ = screen.resize_keeping_text(size, edits_line));
        if let Some(pty) = &self.pty {
            pty.resize(size);
        }
        self.seats.wake_all();
        self.publish();
    }

    pub fn finish_resuming(&mut self) {
        if let Some(_waiting) = self.resuming.take() {
            self.agent.resume(&self.output);
            self.pause_marker.lower();
            self.publish();
        }
    }

    pub fn stop_reading(&mut self) {
        self.is_reading = false;
        self.finish_resuming();
    }

    /// After a panic the screen may be half changed, so a new one says what happened.
    pub fn note_fault(&mut self) {
        let size = self.output.screen.size();
        self.output.start_over(FAULT);
        self.agent
            .change_screen(|screen| *screen = Screen::new(size));
        self.has_faulted = true;
        self.seats.wake_all();
        self.signals.fault.notify_one();
    }

    pub fn mark_exited(&mut self, exit_code: i32) {
        let end = Event::CommandFinished(Some(exit_code));
        self.commands
            .observe(end, &mut self.output, &self.agent, Instant::now());
        self.output.end(exit_code);
        self.pty = None;
        self.stop_reading();
        self.input = InputQueue::default();
        self.activity.abandon_command();
        self.crier.note_password(false, Instant::now());
        self.seats.wake_all();
        self.publish();
    }

    pub fn mark_gone(&mut self) {
        self.is_gone = true;
        self.publish();
    }
}

/// Returns whether the summary may have changed.
fn follow(activity: &mut Tracker, crier: &mut Crier, event: Event, now: Instant) -> bool {
    if event == Event::Bell {
        crier.ring(now);
    }
    let is_end = matches!(event, Event::CommandFinished(_)) && activity.activity().busy;
    let has_changed = activity.observe(event, now);
    if let Some(last) = activity.activity().last_command.as_ref().filter(|_| is_end) {
        crier.note_end(
            last.command.as_deref(),
            last.exit_code,
            last.duration_ms,
            now,
        );
    }
    has_changed
}
