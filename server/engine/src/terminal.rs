//! All that can be asked of one terminal.

use std::io;
use std::path::PathBuf;
use std::sync::Arc;

use protocol::agent::{Display, Text, Waited};
use protocol::keys::{Key, Modifiers};
use protocol::{ApiError, Inspection, MarkedCommand};
use tokio::sync::{Mutex, watch};

use crate::agent::{self, Until};
use crate::host::Setup;
use crate::input::InputError;
use crate::off_thread::off_thread;
use crate::process::{self, Ledger, SpawnError};
use crate::seats::{Hello, TooManyViewers};
use crate::shared::Shared;
use crate::state::State;
use crate::summary::Summary;
use crate::viewer::Viewer;
use crate::{commands, inspect, ports, pump, supervisor};

/// The exit code of a terminal that is ended before it starts: what a hang-up gives.
const HUNG_UP: i32 = 129;

/// A handle to a terminal. Dropping it ends nothing.
#[derive(Clone)]
pub struct Terminal {
    pub(crate) shared: Shared,
    ledger: Ledger,
    summary: watch::Receiver<Summary>,
    /// Held while its output is rendered as text, so that one terminal takes one thread for that.
    rendering: Arc<Mutex<()>>,
    is_outsider: bool,
}

impl Terminal {
    pub(crate) fn new(ledger: Ledger, setup: Setup) -> Self {
        let state = State::new(setup);
        Self {
            summary: state.summary.subscribe(),
            shared: Shared::new(state),
            ledger,
            rendering: Arc::default(),
            is_outsider: false,
        }
    }

    /// A handle that reads nothing from before [`Self::conceal_past`].
    pub fn for_outsider(self) -> Self {
        Self {
            is_outsider: true,
            ..self
        }
    }

    /// Outsiders get the screen as it now is, and what follows.
    pub async fn conceal_past(&self) {
        self.shared.work(State::conceal_past).await;
    }

    /// There are no outsiders any more, and any who are still attached are cut off.
    pub async fn stop_concealing(&self) {
        let mut state = self.shared.lock().await;
        state.output.close_gallery();
        state.seats.wake_all();
    }

    /// The first of an agent's sequences that this handle may read.
    async fn earliest(&self) -> u64 {
        if !self.is_outsider {
            return 0;
        }
        let mut state = self.shared.lock().await;
        state.gallery();
        state.agent.outsiders_start
    }

    /// Its summary, pushed at each change. Reading it never waits for the terminal, and a call
    /// that changes it has done so by the time that it returns.
    pub fn summary(&self) -> &watch::Receiver<Summary> {
        &self.summary
    }

    /// Runs the command on a new PTY, the first time.
    pub async fn start(&self) -> Result<(), SpawnError> {
        let shared = self.shared.clone();
        let ledger = self.ledger.clone();
        let start = move |state: &mut State| {
            let Some(command) = &state.command else {
                return Ok(());
            };
            let (pty, exit, session) =
                process::spawn(&ledger, command, state.output.screen.size())?;
            let pty = Arc::new(pty);
            state.command = None;
            state.pty = Some(pty.clone());
            state.is_reading = true;
            state.publish();
            let pump = pump::run(shared.clone(), pty, exit, session.clone());
            tokio::spawn(supervisor::supervise(shared, session, pump));
            Ok(())
        };
        self.shared.work(start).await
    }

    /// Hangs up, then kills, every process in the terminal's session, and waits for that.
    pub async fn end(&self) {
        let mut state = self.shared.lock().await;
        if state.command.take().is_some() {
            state.mark_exited(HUNG_UP);
            state.mark_gone();
        }
        state.signals.end_requested.notify_one();
        drop(state);
        self.gone().await;
    }

    /// Waits until the shell has exited and its session is empty.
    pub async fn gone(&self) {
        // The sender is in the state, so the channel cannot close.
        let _ = self
            .summary
            .clone()
            .wait_for(|summary| summary.is_gone)
            .await;
    }

    /// Takes a seat, and keeps it until the viewer is dropped.
    pub async fn attach(&self, hello: Hello) -> Result<Viewer, TooManyViewers> {
        Viewer::attach(self.shared.clone(), hello).await
    }

    /// Hides output from agents from this byte on, and drops the input that they have queued.
    /// An error means that all of that is done, but the shell could not be told.
    pub async fn pause(&self) -> io::Result<()> {
        agent::pause(&mut *self.shared.lock().await)
    }

    /// Shares output again, once what the program has already written is out of the PTY.
    pub async fn resume(&self) {
        agent::resume(&self.shared).await;
    }

    /// The folder that the shell is in.
    pub async fn folder(&self) -> Option<PathBuf> {
        let pty = self.shared.lock().await.pty.clone();
        let activity = self.summary.borrow().activity.clone();
        // Its mark is out of date once a command has started.
        let marked = activity.cwd.filter(|_| !activity.busy).map(PathBuf::from);
        let actual = pty.and_then(|pty| pty.shell_folder());
        off_thread(move || {
            marked
                .into_iter()
                .chain(actual)
                .find(|folder| folder.is_dir())
        })
        .await
    }

    /// What runs in it, what that asks for, and what has been typed at it.
    pub async fn inspect(&self) -> Inspection {
        inspect::inspect(&self.shared).await
    }

    /// The scrollback and the main screen, for a person.
    pub async fn text(&self) -> String {
        let _in_turn = self.rendering.lock().await;
        inspect::text(&self.shared, self.is_outsider).await
    }

    /// A marked command, with the last `most_bytes` of its output.
    pub async fn command(&self, number: u32, most_bytes: usize) -> Option<MarkedCommand> {
        let _in_turn = self.rendering.lock().await;
        commands::read(&self.shared, number, most_bytes, self.is_outsider).await
    }

    /// Where one of its own processes listens on that port, if loopback reaches it.
    pub async fn listener(&self, port: u16) -> Option<std::net::SocketAddr> {
        ports::address(&self.shared, port).await
    }

    /// The whole text of an offer to copy, unless a later one has replaced it.
    pub async fn copied(&self, number: u64) -> Option<String> {
        self.shared.lock().await.clipboard.text(number)
    }

    /// For an agent: the text after a sequence, or without one the latest.
    pub async fn read(&self, after: Option<u64>, max_bytes: usize) -> Text {
        let _in_turn = self.rendering.lock().await;
        agent::read_text(&self.shared, after, self.earliest().await, max_bytes).await
    }

    /// For an agent: the screen, with nothing on it that was drawn during a pause.
    pub async fn screen(&self) -> Display {
        let mut state = self.shared.lock().await;
        let gallery = self.is_outsider.then(|| state.gallery()).flatten();
        let output = state.output.seen_from(gallery);
        output
            .map(|output| state.agent.display(output))
            .unwrap_or_default()
    }

    /// For an agent: types text and then keys. Returns the sequence of the output just before.
    pub async fn send_input(
        &self,
        text: String,
        keys: Vec<(Key, Modifiers)>,
    ) -> Result<u64, InputError> {
        self.shared
            .work(move |state| agent::send_input(state, text, &keys))
            .await
    }

    /// For an agent: follows the output until something ends the wait.
    pub async fn wait(&self, until: Until) -> Result<Waited, ApiError> {
        let after = until.after.max(self.earliest().await);
        agent::wait(&self.shared, &self.rendering, Until { after, ..until }).await
    }
}
