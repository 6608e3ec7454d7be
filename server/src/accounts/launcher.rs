//! The one process that stays root. It hears only from the server's account, and only which tenant
//! is meant. It never takes a path, a command or an account's name from there.

use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use host::private;
use protocol::UserId;
use serde::{Deserialize, Serialize};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::{UnixListener, UnixStream};
use tokio::process::Command;
use tokio::time::{interval, sleep, timeout};

use super::register::Register;
use super::{Account, Tenant};

const CALL_BYTES: u64 = 4096;
const CALL_TIME: Duration = Duration::from_secs(5);
/// A server that has given root up cannot signal it, not even by dying.
const LOOK_INTERVAL: Duration = Duration::from_millis(200);

/// What root decided at the start.
#[derive(Serialize, Deserialize)]
pub struct Charter {
    pub binary: PathBuf,
    pub server_pid: u32,
    pub server_account: String,
    pub team_gid: u32,
    pub mapped: Vec<(UserId, String)>,
}

/// The server's first line. A launcher outlasts a restart, so every later release must send this form.
#[derive(Serialize, Deserialize)]
pub struct Call {
    pub tenant: Tenant,
    /// What a new account is named after.
    pub hint: String,
}

/// The launcher's only line: the account's id. From then on the connection is an usher's.
pub type Reply = Result<u32, String>;

/// Serves the socket that is its standard input, until the server is gone.
pub fn run(charter: &str) -> Result<()> {
    let charter: Charter = serde_json::from_str(charter)?;
    let server_uid = Account::named(&charter.server_account)?.uid();
    let mut register = Register::read(&charter.server_account)?;
    let listener =
        std::os::unix::net::UnixListener::from(io::stdin().as_fd().try_clone_to_owned()?);
    listener.set_nonblocking(true)?;
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()?;
    runtime.block_on(async {
        host::process::outlast_restart_signal()?;
        let listener = UnixListener::from_std(listener)?;
        let mut looks = interval(LOOK_INTERVAL);
        while std::os::unix::process::parent_id() == charter.server_pid {
            let accepted = tokio::select! {
                accepted = listener.accept() => accepted,
                _ = looks.tick() => continue,
            };
            match accepted {
                // The server learns of a failure from its own end.
                Ok((stream, _)) if private::is_peer(&stream, server_uid) => {
                    _ = answer(stream, &charter, &mut register).await
                }
                Ok(_) => {}
                Err(_) => sleep(LOOK_INTERVAL).await,
            }
        }
        Ok(())
    })
}

async fn answer(mut stream: UnixStream, charter: &Charter, register: &mut Register) -> Result<()> {
    let mut line = String::new();
    timeout(
        CALL_TIME,
        BufReader::new((&mut stream).take(CALL_BYTES)).read_line(&mut line),
    )
    .await??;
    let account = account_for(&line, charter, register);
    let reply: Reply = account
        .as_ref()
        .map(Account::uid)
        .map_err(|error| format!("{error:#}"));
    stream
        .write_all(format!("{}\n", serde_json::json!(reply)).as_bytes())
        .await?;
    let stream = stream.into_std()?;
    stream.set_nonblocking(false)?;
    let mut usher = Command::new(&charter.binary);
    usher.args([
        "usher",
        "--",
        account?.name(),
        &charter.team_gid.to_string(),
    ]);
    usher
        .stdin(OwnedFd::from(stream.try_clone()?))
        .stdout(OwnedFd::from(stream));
    let mut child = usher.stderr(std::process::Stdio::null()).spawn()?;
    tokio::spawn(async move { child.wait().await });
    Ok(())
}

fn account_for(line: &str, charter: &Charter, register: &mut Register) -> Result<Account> {
    let Call { tenant, hint } = serde_json::from_str(line)
        .context("the launcher is of an older release; stop the server and start it again")?;
    ensure!(
        tenant != Tenant::Server,
        "the server's account runs no shell"
    );
    let mapped = charter
        .mapped
        .iter()
        .find(|(id, _)| tenant == Tenant::Person(id.clone()));
    match mapped {
        Some((_, name)) => Account::named(name),
        None => register.account_of(&tenant, &hint),
    }
}
