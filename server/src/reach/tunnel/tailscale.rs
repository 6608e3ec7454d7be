//! What `tailscale` is told, and what it says.

use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};
use serde_json::Value;
use tokio::time::timeout;
use url::Url;

use super::Running;

pub const INSTALL: &str = "install it from https://tailscale.com/download";
const STATUS_TIME: Duration = Duration::from_secs(5);
/// It lists every peer.
const STATUS_BYTES: usize = 16 * 1024 * 1024;

/// Without `--bg`, Tailscale forgets the route as soon as the program ends.
pub fn arguments(local: &str) -> Vec<String> {
    ["serve", "--https=443", local].map(Into::into).into()
}

/// This machine's address in its tailnet, if it is signed in.
pub async fn origin(program: &str) -> Result<Url> {
    let mut status = Running::start([program, "status", "--json"].map(Into::into).into())?;
    let mut text = String::new();
    let read = async {
        while let Some(line) = status.line().await.filter(|_| text.len() < STATUS_BYTES) {
            text += &line;
            text.push(' ');
        }
    };
    let is_late = timeout(STATUS_TIME, read).await.is_err();
    status.end().await;
    // A warning may come before it.
    let json = &text[text.find('{').unwrap_or_default()..];
    let Some(Ok(status)) = serde_json::Deserializer::from_str(json)
        .into_iter::<Value>()
        .next()
    else {
        let said: String = text.trim().chars().take(300).collect();
        let cause = if is_late { "no answer" } else { &said };
        bail!("Tailscale is not running ({cause}); start it: sudo systemctl start tailscaled");
    };
    match status["BackendState"].as_str() {
        Some("Running") => {}
        Some("NeedsMachineAuth") => bail!(
            "this machine awaits approval in your tailnet; approve it at https://login.tailscale.com/admin/machines"
        ),
        _ => bail!("Tailscale is not signed in, or is turned off; run: sudo tailscale up"),
    }
    let name = status["Self"]["DNSName"]
        .as_str()
        .unwrap_or_default()
        .trim_end_matches('.');
    Url::parse(&format!("https://{name}")).ok().context("this machine has no name in its tailnet; turn on MagicDNS at https://login.tailscale.com/admin/dns")
}

/// Returns whether the line says that it serves. It waits for ever for HTTPS to be turned on.
pub fn is_serving(line: &str, origin: &Url) -> Result<bool> {
    let lowered = line.to_lowercase();
    let remedy = if lowered.contains("not enabled") {
        "turn on HTTPS certificates at https://login.tailscale.com/admin/dns"
    } else if lowered.contains("access denied") {
        "let this user run it: sudo tailscale set --operator=$USER"
    } else if lowered.contains("already") {
        "its port 443 is taken; see: tailscale serve status"
    } else {
        return Ok(lowered.contains(&origin.origin().ascii_serialization()));
    };
    Err(anyhow!(
        "tailscale says: {}; {remedy}",
        line.trim_end_matches('.')
    ))
}
