//! The server's way to the launcher, and through it to an usher.

use std::io;
use std::os::linux::net::SocketAddrExt;
use std::os::unix::net::SocketAddr;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use host::private;
use serde::Serialize;
use serde::de::DeserializeOwned;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::time::timeout;

use super::Tenant;
use super::launcher::{Call, Reply};
use crate::config::{Arguments, RunAs};
use crate::secret;

/// The launcher's name, and a digest of what root acted on. It lasts through restarts.
pub const VARIABLE: &str = "NEURAL_TERMINAL_LAUNCHER";
const PATIENCE: Duration = Duration::from_secs(30);
const ANSWER_BYTES: u64 = 16 * 1024;
const UNCHANGEABLE: &str = "only root can change --run-as, and with `person` --server-account, --map-account and --workspace-root; stop the server, and start it again";

#[derive(Clone)]
pub struct LauncherLink {
    name: String,
}

fn digest(arguments: &Arguments) -> Result<String> {
    let Arguments {
        run_as,
        server_account,
        map_account,
        ..
    } = arguments;
    let acted_on = (
        *run_as == RunAs::Person,
        server_account,
        map_account,
        arguments.workspace_root()?,
    );
    Ok(secret::digest(&serde_json::to_string(&acted_on)?))
}

impl LauncherLink {
    pub(super) fn address(name: &str) -> io::Result<SocketAddr> {
        SocketAddr::from_abstract_name(format!("neural-terminal/launcher/{name}"))
    }

    pub(super) fn describe(name: &str, arguments: &Arguments) -> Result<String> {
        Ok(format!("{name} {}", digest(arguments)?))
    }

    /// Whether root has done its part for this process.
    pub fn is_inherited() -> bool {
        std::env::var_os(VARIABLE).is_some()
    }

    /// `None` with one account for all. It fails if the settings are not those that root acted on.
    pub fn inherited(arguments: &Arguments) -> Result<Option<Self>> {
        let Ok(value) = std::env::var(VARIABLE) else {
            ensure!(arguments.run_as == RunAs::Server, UNCHANGEABLE);
            return Ok(None);
        };
        let (name, acted_on) = value.split_once(' ').unwrap_or_default();
        ensure!(acted_on == digest(arguments)?, UNCHANGEABLE);
        Ok(Some(Self { name: name.into() }))
    }

    /// Has an usher run an errand as the tenant. Returns the account's id, which is the launcher's
    /// word, and the answer, which is only the tenant's.
    pub async fn send<Answer: DeserializeOwned>(
        &self,
        tenant: &Tenant,
        hint: &str,
        errand: &impl Serialize,
    ) -> Result<(u32, Answer)> {
        let errand = serde_json::to_vec(errand)?;
        let call = serde_json::json!(Call {
            tenant: tenant.clone(),
            hint: hint.into()
        });
        let send = async {
            let stream = private::connect(Self::address(&self.name)?).await.ok();
            let stream = stream.filter(|stream| private::is_peer(stream, 0));
            let mut stream = stream.context("the launcher has gone; stop the server with --on-stop keep, and start it again as root")?;
            let (reader, mut writer) = stream.split();
            let mut reader = BufReader::new(reader.take(ANSWER_BYTES));
            writer.write_all(format!("{call}\n").as_bytes()).await?;
            let mut text = String::new();
            reader.read_line(&mut text).await?;
            let uid = serde_json::from_str::<Reply>(&text)
                .context("the launcher did not answer")?
                .map_err(|problem| anyhow!(problem))?;
            writer.write_all(&errand).await?;
            writer.shutdown().await?;
            text.clear();
            reader.read_to_string(&mut text).await?;
            let answer: Result<Answer, String> =
                serde_json::from_str(&text).context("the account's usher did not answer")?;
            Ok((uid, answer.map_err(|problem| anyhow!(problem))?))
        };
        timeout(PATIENCE, send)
            .await
            .ok()
            .context("the launcher took too long")?
    }
}
