//! Being reachable from other devices: certificates, tunnels, and the address that results.

mod acme;
mod announcement;
mod certificate;
mod files;
mod lan;
mod plan;
mod ports;
mod tunnel;

use std::sync::{Arc, OnceLock};

use protocol::Trust;
use rustls::ServerConfig;
use sha2::{Digest, Sha256};
use tokio::sync::watch;

use crate::config::Origins;
pub use announcement::Announcement;
pub use plan::{Plan, Upkeep};
pub use ports::Ports;
pub use tunnel::Running as RunningTunnel;

/// The page that walks a device through trusting the local authority.
pub const TRUST_PATH: &str = "/trust";

#[derive(Clone, PartialEq)]
pub enum Standing {
    Opening,
    /// At this origin.
    Open(String),
    /// With the cause and its remedy. It is tried again.
    Failed(String),
}

/// What the rest of the server knows of it. Clones share what changes.
#[derive(Clone)]
pub struct Reach {
    pub origins: Origins,
    /// Present if the server speaks TLS itself.
    pub tls: Option<Arc<ServerConfig>>,
    /// With `--expose` or `--tls-cert`: who can reach the server, and who can read the traffic.
    pub audience: Option<String>,
    /// The local authority's certificate, in DER, once `--expose lan` has one.
    authority: Arc<OnceLock<Vec<u8>>>,
    standing: watch::Sender<Standing>,
    restart_command: String,
}

impl Reach {
    /// Whether HTTPS is this server's own doing, and not that of someone's proxy.
    pub fn is_managed(&self) -> bool {
        self.audience.is_some()
    }

    pub fn authority(&self) -> Option<&[u8]> {
        self.authority.get().map(Vec::as_slice)
    }

    pub fn trust(&self) -> Option<Trust> {
        let bytes: Vec<_> = Sha256::digest(self.authority()?)
            .iter()
            .map(|byte| format!("{byte:02X}"))
            .collect();
        let origin = url::Url::parse(&self.origins.public()).ok()?;
        let link = format!(
            "http://{}:{}{TRUST_PATH}",
            origin.host_str()?,
            origin.port_or_known_default()?
        );
        Some(Trust {
            qr_svg: crate::qr::svg(&link),
            link,
            fingerprint: bytes.join(" "),
        })
    }

    pub fn changes(&self) -> watch::Receiver<Standing> {
        self.standing.subscribe()
    }

    /// Waits for the outcome of the first try.
    pub async fn settled(&self) {
        // This holds the sender, so the channel cannot close.
        let _ = self
            .changes()
            .wait_for(|standing| *standing != Standing::Opening)
            .await;
    }

    pub fn problem(&self) -> Option<String> {
        match &*self.standing.borrow() {
            Standing::Opening => Some("it is still being set up".into()),
            Standing::Open(_) => None,
            Standing::Failed(problem) => Some(problem.clone()),
        }
    }

    pub fn describe(&self) -> protocol::Reach {
        protocol::Reach {
            origin: self.origins.public(),
            is_shared: self.origins.is_shared(),
            problem: self.problem(),
            restart_command: self.restart_command.clone(),
            trust: self.trust(),
        }
    }

    fn open_at(&self, origin: url::Url) {
        self.origins.set_public(origin);
        self.stand(Standing::Open(self.origins.public()));
    }

    fn fail(&self, problem: anyhow::Error) {
        let problem = format!("{problem:#}");
        tracing::error!(problem, "other devices cannot reach the server");
        self.stand(Standing::Failed(problem));
    }

    fn stand(&self, standing: Standing) {
        self.standing
            .send_if_modified(|known| std::mem::replace(known, standing.clone()) != standing);
    }
}
