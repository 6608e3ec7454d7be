//! `neural-terminal restart`.

use std::io::IsTerminal;
use std::os::unix::fs::MetadataExt;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use host::private;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::time::timeout;

use super::{Answer, Request, address};
use crate::config::Arguments;
use crate::store::data_dir;

const PATIENCE: Duration = Duration::from_secs(60);

/// Returns once the new server answers.
pub fn request(arguments: &Arguments) -> Result<()> {
    let data_dir = arguments.data_dir()?;
    let mut flags = arguments.flags.clone();
    flags.0.remove("data-dir");
    let listen = flags.0.remove("listen").map(|_| arguments.listen);
    // The server has another working folder.
    if let Some(values) = flags.0.get_mut("workspace-root") {
        *values = vec![arguments.workspace_root()?.display().to_string()];
    }
    for (name, path) in [
        ("tls-cert", &arguments.tls_cert),
        ("tls-key", &arguments.tls_key),
    ] {
        if let (Some(values), Some(Ok(path))) = (
            flags.0.get_mut(name),
            path.as_ref().map(std::path::absolute),
        ) {
            *values = vec![path.display().to_string()];
        }
    }
    // Teammates and agents can read one of our own terminals.
    let is_private =
        std::io::stdout().is_terminal() && std::env::var_os(host::TTY_VARIABLE).is_none();
    let request = serde_json::to_vec(&Request {
        flags,
        listen,
        is_private,
    })?;
    let ask = async {
        let connect = async { private::connect(address(&data_dir)?).await };
        let mut server = connect.await.ok().with_context(|| {
            format!(
                "no server is running on {}; give the --data-dir that it uses",
                data_dir.display()
            )
        })?;
        // Anyone can take the address while the server is away.
        let owner = data_dir.join(data_dir::LOCK).metadata()?.uid();
        ensure!(
            private::is_own_peer(&server) || private::is_peer(&server, owner),
            "another account's program answers in the server's place"
        );
        let is_root = rustix::process::geteuid().is_root();
        ensure!(
            is_root || private::is_own_peer(&server),
            "run this as the server's own user"
        );
        server.write_all(&request).await?;
        server.shutdown().await?;
        let mut answer = Vec::new();
        let _ = server.read_to_end(&mut answer).await;
        let answer = serde_json::from_slice(&answer)
            .ok()
            .context("the server ended without an answer; see its log")?;
        match answer {
            Answer::Failed(failure) => Err(anyhow!(failure)),
            Answer::Serving(announcement) => Ok(announcement),
        }
    };
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()?;
    let answered = runtime.block_on(async { timeout(PATIENCE, ask).await });
    let announcement = answered
        .ok()
        .context("the server did not answer within a minute; see its log")??;
    println!("Restarted. Shells were kept.");
    announcement.inspect(|announcement| announcement.print());
    Ok(())
}
