//! Restarting in place: the server tries its binary, and then becomes it, keeping its process id
//! and its port. Connections wait in the port's queue meanwhile.

mod command;
mod inheritance;
mod signals;
mod trial;

use std::net::SocketAddr;
use std::os::unix::net::UnixListener as StdListener;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use host::private;
use serde::{Deserialize, Serialize};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{UnixListener, UnixStream};
use tokio::signal::unix::{Signal, SignalKind, signal};
use tokio::time::{sleep, timeout};

use crate::config::{Arguments, Flags, paths};
use crate::reach::{Announcement, Ports, Reach, RunningTunnel};
use crate::server::Server;
use crate::store::data_dir;
pub use command::request;
pub use inheritance::Inheritance;
pub use signals::was_told_to_stop;
pub use trial::check;

const REQUEST_BYTES: u64 = 256 * 1024;
const REQUEST_TIME: Duration = Duration::from_secs(5);

/// What `neural-terminal restart` sends, as JSON.
#[derive(Default, Serialize, Deserialize)]
struct Request {
    flags: Flags,
    /// Its `--listen`, which can only be the server's own.
    listen: Option<SocketAddr>,
    /// Its output is a person's own screen, where a sign-in link may be shown.
    #[serde(default)]
    is_private: bool,
}

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum Answer {
    Failed(String),
    Serving(Option<Announcement>),
}

/// Set for the new binary if [`Request::is_private`] was.
const PRIVATE_VARIABLE: &str = "NEURAL_TERMINAL_PRIVATE_REQUESTER";

/// Where a data folder's server takes requests. The lock file's identity is never another's, since
/// the server keeps it open.
fn address(data_dir: &Path) -> std::io::Result<std::os::unix::net::SocketAddr> {
    private::address(&data_dir.join(data_dir::LOCK).metadata()?, "server")
}

/// One whose binary has passed its trial.
pub struct Restart(Command);

pub struct Restarts {
    /// As it was run, so that a symbolic link is followed afresh.
    binary: PathBuf,
    flags: Flags,
    data_dir: PathBuf,
    /// As it was asked for, and as it was bound.
    listen: [SocketAddr; 2],
    /// Every address that the server listens on.
    held: Vec<SocketAddr>,
    signal: Signal,
    control: Option<UnixListener>,
    /// Waits for the outcome of the restart that is under way.
    requester: Option<UnixStream>,
}

impl Restarts {
    pub fn new(arguments: &Arguments, bound: SocketAddr, inherited: Inheritance) -> Result<Self> {
        Ok(Self {
            binary: paths::own_binary().context("cannot find the server's own binary")?,
            flags: arguments.flags.clone(),
            data_dir: arguments.data_dir()?,
            listen: [arguments.listen, bound],
            held: Vec::new(),
            signal: signal(SignalKind::user_defined2())?,
            control: inherited.control.map(UnixListener::from_std).transpose()?,
            requester: inherited.requester.map(UnixStream::from_std).transpose()?,
        })
    }

    /// Passes on a step of starting, and tells whoever asked for the restart if it has failed.
    pub async fn confess<T>(&mut self, step: Result<T>) -> Result<T> {
        if let Err(error) = &step {
            self.answer(Answer::Failed(format!(
                "the server stopped, and the new one failed: {error:#}"
            )))
            .await;
        }
        step
    }

    /// Tells whoever asked for the restart that the server serves, and where.
    pub async fn report_start(&mut self, server: &Server, reach: &Reach) {
        if self.requester.is_none() {
            return;
        }
        let is_private = std::env::var(PRIVATE_VARIABLE).is_ok_and(|value| value == "true");
        let answer = match reach.problem() {
            Some(problem) => Answer::Failed(format!(
                "the server was restarted and its shells were kept, but only this machine can reach it so far: {problem}"
            )),
            None => Answer::Serving(server.announcement(reach, is_private).await),
        };
        self.answer(answer).await;
    }

    /// Call it each time that the server has started.
    pub fn listen(&mut self, held: Vec<SocketAddr>) {
        self.held = held;
        if self.control.is_none() {
            let listen = || {
                let listener = StdListener::bind_addr(&address(&self.data_dir)?)?;
                listener.set_nonblocking(true)?;
                UnixListener::from_std(listener)
            };
            let warn = |error: &_| tracing::warn!(%error, "`restart` cannot reach this server; SIGUSR2 still can");
            self.control = listen().inspect_err(warn).ok();
        }
    }

    /// Waits for a request that can be carried out, and refuses the others.
    pub async fn next(&mut self, server: &Server) -> Restart {
        loop {
            self.requester = tokio::select! {
                _ = self.signal.recv() => None,
                requester = next_requester(self.control.as_ref()) => Some(requester),
            };
            match self.try_request(server).await {
                Ok(restart) => return restart,
                Err(error) => self.refuse(error).await,
            }
        }
    }

    /// Returns only if the binary could not be run after all.
    pub async fn carry_out(
        &mut self,
        restart: Restart,
        ports: &Ports,
        tunnel: Option<&RunningTunnel>,
    ) {
        let error = inheritance::exec(
            restart.0,
            ports,
            self.control.as_ref(),
            self.requester.as_ref(),
            tunnel,
        );
        let binary = self.binary.display();
        self.refuse(anyhow::anyhow!("cannot run {binary}: {error}"))
            .await;
    }

    async fn try_request(&mut self, server: &Server) -> Result<Restart> {
        let request = match &mut self.requester {
            Some(requester) => {
                let mut json = Vec::new();
                timeout(
                    REQUEST_TIME,
                    requester.take(REQUEST_BYTES).read_to_end(&mut json),
                )
                .await??;
                serde_json::from_slice(&json).context("the request is not valid")?
            }
            None => Request::default(),
        };
        ensure!(
            request
                .listen
                .is_none_or(|listen| self.listen.contains(&listen)),
            "a restart keeps the port, so --listen cannot change; stop with --on-stop keep, and start again"
        );
        let words = self.flags.clone().under(request.flags).words();
        trial::run(&self.binary, &words, &self.held).await?;
        server.check_stored().await?;
        let mut command = Command::new(&self.binary);
        command
            .args(words)
            .env(PRIVATE_VARIABLE, request.is_private.to_string());
        Ok(Restart(command))
    }

    pub async fn call_off(&mut self) {
        self.answer(Answer::Failed(
            "the server was told to stop, and is stopping".into(),
        ))
        .await;
    }

    async fn refuse(&mut self, error: anyhow::Error) {
        let cause = format!("{error:#}");
        tracing::error!(cause, "not restarting");
        self.answer(Answer::Failed(format!(
            "the server was not restarted, and is still serving: {cause}"
        )))
        .await;
    }

    async fn answer(&mut self, answer: Answer) {
        if let Some(mut requester) = self.requester.take() {
            // It may have been interrupted.
            let _ = requester
                .write_all(serde_json::json!(answer).to_string().as_bytes())
                .await;
        }
    }
}

async fn next_requester(control: Option<&UnixListener>) -> UnixStream {
    let Some(control) = control else {
        return std::future::pending().await;
    };
    loop {
        match control.accept().await {
            Ok((stream, _)) if private::is_own_peer(&stream) => return stream,
            Ok(_) => {}
            // Out of descriptors.
            Err(_) => sleep(Duration::from_secs(1)).await,
        }
    }
}
