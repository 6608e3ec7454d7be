//! A short-lived process that looks after a host's folder in a tenant's home, as that tenant.

use std::io::{self, Read, Write};
use std::os::linux::net::SocketAddrExt;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use base64::prelude::{BASE64_STANDARD, Engine};
use host::local::Folder;
use protocol::HostId;
use rustix::fs::Mode;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::program::{Program, last_words};
use crate::accounts::Account;

const LOOK_INTERVAL: Duration = Duration::from_millis(2);
/// So that teammates can change each other's files in the workspace. A home is closed as a whole.
const UMASK: Mode = Mode::WOTH;

/// The usher can be of a newer release than the server, so every later one must take this form.
#[derive(Serialize, Deserialize)]
pub struct Errand {
    /// Names the tenant's data folder, since an account can be mapped on several servers.
    pub server_account: String,
    pub host_id: HostId,
    pub step: Step,
}

#[derive(Serialize, Deserialize)]
pub enum Step {
    /// Answered with the host's address.
    Start {
        program: Box<Program>,
        server_uid: u32,
        /// Files from before the tenant had an account: each one's name, and its bytes in Base64.
        history: Vec<(String, String)>,
    },
    /// Answered with the host's [`host::local::Fate`].
    Look,
    EndLeftovers,
    Remove,
}

/// Started by the launcher, as root, with the server's connection as its input and output.
pub fn run(account: &str, team_gid: u32) -> Result<()> {
    let outcome = serve(account, team_gid).map_err(|error| format!("{error:#}"));
    Ok(io::stdout().write_all(json!(outcome).to_string().as_bytes())?)
}

fn serve(account: &str, team_gid: u32) -> Result<Value> {
    let account = Account::named(account)?;
    account.assume(Some(team_gid))?;
    rustix::process::umask(UMASK);
    let mut json = Vec::new();
    io::stdin().read_to_end(&mut json)?;
    let Errand {
        server_account,
        host_id,
        step,
    } = serde_json::from_slice(&json)?;
    let data_dir = account.home().join(".local/state").join(server_account);
    let folder = Folder::of(&data_dir, host_id);
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()?;
    runtime.block_on(async {
        Ok(match step {
            Step::Start {
                program,
                server_uid,
                history,
            } => {
                let unusable = || format!("cannot write to {}", data_dir.display());
                adopt_history(&data_dir.join("history"), history).with_context(unusable)?;
                json!(start(&program.for_tenant(&account, data_dir, server_uid), &folder).await?)
            }
            Step::Look => json!(folder.fate()?),
            Step::EndLeftovers => json!(folder.end_leftovers().await?),
            Step::Remove => json!(folder.remove()),
        })
    })
}

/// What came before goes in front of what a file holds already.
fn adopt_history(folder: &Path, files: Vec<(String, String)>) -> Result<()> {
    host::private::create_folder(folder)?;
    for (name, encoded) in files {
        let path = folder.join(name);
        let earlier = BASE64_STANDARD.decode(encoded)?;
        let present = std::fs::read(&path).unwrap_or_default();
        if !present.starts_with(&earlier) {
            let fresh = path.with_added_extension("new");
            let mut file = std::fs::File::create(&fresh)?;
            file.write_all(&[earlier, present].concat())?;
            // The server is about to remove its copy.
            file.sync_all()?;
            std::fs::rename(fresh, path)?;
        }
    }
    Ok(())
}

async fn start(program: &Program, folder: &Folder) -> Result<String> {
    let stderr = program.start(folder).inspect_err(|_| folder.remove())?;
    let opened = async {
        while !folder.has_opened() {
            tokio::time::sleep(LOOK_INTERVAL).await;
        }
    };
    tokio::select! {
        () = opened => Ok(String::from_utf8(folder.address()?.as_abstract_name().unwrap_or_default().into())?),
        words = last_words(stderr) => {
            folder.remove();
            Err(anyhow!(words))
        }
    }
}
