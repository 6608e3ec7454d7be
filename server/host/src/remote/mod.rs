//! `neural-terminal host`: a host on another machine, which dials its server and opens no port.

mod credential;
mod dial;

use std::fs::{File, TryLockError};
use std::io::Write;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use futures::{SinkExt, StreamExt, future};
use protocol::{ApiError, ErrorCode};
use tokio::time::{Instant, sleep};
use tokio_tungstenite::tungstenite::{self, Message};
use url::Url;

use crate::link::{Distance, websocket};
use crate::{Host, Settings, private, process, secret};
use credential::Credential;
use dial::{Dialer, Failure, Socket};

/// The variable that holds a one-use token.
pub const TOKEN_VARIABLE: &str = "NEURAL_LABS_HOST_TOKEN";

const FIRST_DELAY: Duration = Duration::from_millis(100);
const LONGEST_DELAY: Duration = Duration::from_secs(10);
/// A link that lasts this long starts the backoff afresh.
const STABLE: Duration = Duration::from_millis(500);

/// Offers this machine until a signal comes or the server disowns it. Either ends its shells.
pub fn run(server: &Url, token: Option<String>, settings: Settings) -> Result<()> {
    let dialer = Dialer::new(server)?;
    let origin = server.origin().ascii_serialization();
    // One for each server, so that none is ever shown another's credential.
    let folder = settings
        .data_dir
        .join("servers")
        .join(&secret::digest(&origin)[..16]);
    let claim = || {
        private::create_folder(&folder)?;
        let lock = File::create(folder.join("host.lock"))?;
        match lock.try_lock() {
            Err(TryLockError::WouldBlock) => bail!("another host for {origin} is using it"),
            locked => Ok(locked.map(|()| lock)?),
        }
    };
    let _claim = claim()
        .with_context(|| format!("cannot use {} as --data-dir", settings.data_dir.display()))?;
    let credential = Credential::in_folder(&folder)?;
    ensure!(
        credential.get().is_some() || token.is_some(),
        "this machine has not joined {origin}: get a command with a {TOKEN_VARIABLE} from Settings > Machines"
    );
    process::prepare()?.block_on(async {
        let stop_signal = process::stop_signal()?;
        process::outlast_restart_signal()?;
        let host = Host::open(secret::random().into(), &folder, settings).await?;
        say(&format!(
            "Whoever controls {origin} gets a shell on this machine, as this user.\n\
             Stopping this command ends its shells."
        ));
        let mut caller = Caller {
            dialer,
            origin,
            credential,
            token,
            has_joined: false,
        };
        let outcome = tokio::select! {
            () = stop_signal => Ok(()),
            refusal = caller.stay_linked(&host) => Err(refusal),
        };
        host.vanish().await;
        outcome
    })
}

/// A closed standard output is no reason to end anyone's shells.
fn say(text: &str) {
    let _ = writeln!(std::io::stdout(), "{text}");
}

struct Caller {
    dialer: Dialer,
    origin: String,
    credential: Credential,
    token: Option<String>,
    /// In this run.
    has_joined: bool,
}

impl Caller {
    /// Returns only a refusal that trying again cannot change.
    async fn stay_linked(&mut self, host: &Arc<Host>) -> anyhow::Error {
        let mut delay = FIRST_DELAY;
        let mut last_problem = String::new();
        loop {
            let problem = match self.join().await {
                Ok(socket) => {
                    self.has_joined = true;

                    last_problem.clear();
                    say(&format!("Connected to {}", self.origin));
                    let since = Instant::now();
                    let (problem, is_refused) = carry(host, socket).await;
                    if since.elapsed() >= STABLE && !is_refused {
                        delay = FIRST_DELAY;
                    }
                    problem
                }
                Err(Failure::Unusable(error)) => return error,
                Err(Failure::Refused(refusal)) if self.is_final(&refusal) => {
                    return anyhow!(refusal);
                }
                Err(Failure::Refused(refusal)) => refusal.message,
                Err(Failure::Unreachable(problem)) => problem,
            };
            if problem != last_problem {
                tracing::warn!(
                    problem,
                    "not connected; shells go on, and this keeps trying"
                );
                last_problem = problem;
            }
            // At random within its second half, so that a server's hosts do not all come at once.
            let share = f64::from(getrandom::u32().unwrap_or(0)) / f64::from(u32::MAX);
            sleep(delay.mul_f64(0.5 + share / 2.0)).await;
            delay = LONGEST_DELAY.min(delay.mul_f64(1.5));
        }
    }

    /// Shells are given up only when the server says that the machine was removed. One that does
    /// not know it may only have been started on the wrong folder.
    fn is_final(&self, refusal: &ApiError) -> bool {
        match refusal.code {
            ErrorCode::NotFound => true,
            ErrorCode::NotSignedIn | ErrorCode::BadInput => !self.has_joined,
            _ => false,
        }
    }

    /// The credential is made here and stored before the token is spent on it, so a lost reply
    /// loses nothing. One that the server has disowned is never offered with a new token.
    async fn join(&mut self) -> Result<Socket, Failure> {
        let is_disowned = |refusal: &ApiError| {
            matches!(refusal.code, ErrorCode::NotSignedIn | ErrorCode::NotFound)
        };
        if let Some(credential) = self.credential.get() {
            match self.dialer.dial(credential, None).await {
                Err(Failure::Refused(refusal)) if is_disowned(&refusal) && self.token.is_some() => {
                }
                Ok(socket) if self.token.take().is_some() => {
                    say(
                        "This machine has joined already, so the token was not needed. To add it anew, remove it first.",
                    );
                    return Ok(socket);
                }
                dialed => return dialed,
            }
        }
        let credential = self.credential.renew().map_err(Failure::Unusable)?;
        let socket = self.dialer.dial(credential, self.token.as_deref()).await?;
        self.token = None;
        Ok(socket)
    }
}

/// Returns why the link ended, and whether the server refused this host.
async fn carry(host: &Arc<Host>, socket: Socket) -> (String, bool) {
    let (pipe, carried) = websocket::pipe();
    tokio::spawn(host.serve(pipe, Distance::Remote));
    let (sink, stream) = socket.split();
    let mut ending = ("The connection was lost.".to_owned(), false);
    let incoming = stream
        .map(|message| match message {
            Ok(Message::Binary(bytes)) => Some(bytes),
            Ok(Message::Close(Some(frame))) => {
                ending = (
                    frame.reason.to_string(),
                    u16::from(frame.code) == websocket::REFUSED,
                );
                None
            }
            Ok(Message::Ping(_) | Message::Pong(_)) => Some(Default::default()),
            _ => None,
        })
        .scan((), |(), bytes| future::ready(bytes));
    let outgoing = sink.with(|bytes| future::ok::<_, tungstenite::Error>(Message::Binary(bytes)));
    websocket::carry(incoming, outgoing, carried).await;
    ending
}
