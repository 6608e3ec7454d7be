//! The hosts that run under tenants' accounts. The server cannot look into their folders, so it
//! keeps a record of each, and sends an usher for the rest.

use std::fs;
use std::io::{self, Write};
use std::os::linux::net::SocketAddrExt;
use std::os::unix::net::SocketAddr;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use base64::prelude::{BASE64_STANDARD, Engine};
use futures::future::join_all;
use host::local::{Fate, Found};
use host::private;
use protocol::HostId;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tokio::time::timeout;

use super::program::Program;
use super::usher::{Errand, Step};
use crate::accounts::{LauncherLink, Tenant};

const FOLDER: &str = "tenants";
/// One account must not hold up the server's start.
const FIRST_LOOK: Duration = Duration::from_secs(2);

pub struct Leases {
    pub launcher: LauncherLink,
    pub server_account: String,
    pub data_dir: PathBuf,
}

#[derive(Serialize, Deserialize)]
pub struct Record {
    pub id: HostId,
    pub tenant: Tenant,
    pub uid: u32,
    address: String,
}

/// One tenant's host.
pub struct Lease {
    leases: Arc<Leases>,
    pub record: Record,
}

impl Leases {
    /// Those whose hosts are running, or have died.
    pub async fn all(self: &Arc<Self>) -> Result<Vec<Lease>> {
        let folder = self.data_dir.join(FOLDER);
        private::create_folder(&folder)?;
        let mut found = Vec::new();
        for entry in folder.read_dir()? {
            let path = entry?.path();
            match serde_json::from_slice(&fs::read(&path)?) {
                Ok(record) => found.push(Lease {
                    leases: self.clone(),
                    record,
                }),
                // A crash cut it short, before its host had a terminal.
                Err(_) => fs::remove_file(path)?,
            }
        }
        let unless_ended = async |lease: Lease| {
            let has_ended = matches!(
                timeout(FIRST_LOOK, lease.find()).await,
                Ok(Ok(Found::Ended))
            );
            (!has_ended).then_some(lease)
        };
        Ok(join_all(found.into_iter().map(unless_ended))
            .await
            .into_iter()
            .flatten()
            .collect())
    }

    /// `history_owners` are those whose history files are the tenant's, if the server still has any.
    pub async fn start(
        self: &Arc<Self>,
        program: &Program,
        tenant: &Tenant,
        hint: &str,
        history_owners: &[String],
    ) -> Result<Lease> {
        let files = self.history_files(history_owners);
        let mut history = Vec::new();
        for (name, path) in &files {
            let bytes = tokio::fs::read(path)
                .await
                .with_context(|| format!("cannot read {}", path.display()))?;
            history.push((name.clone(), BASE64_STANDARD.encode(bytes)));
        }
        let id = program.new_host_id();
        let step = Step::Start {
            program: program.clone().into(),
            server_uid: rustix::process::geteuid().as_raw(),
            history,
        };
        let (uid, address) = self
            .launcher
            .send(tenant, hint, &self.errand(&id, step))
            .await?;
        for (_, path) in files {
            let _ = tokio::fs::remove_file(path).await;
        }
        let lease = Lease {
            leases: self.clone(),
            record: Record {
                id,
                tenant: tenant.clone(),
                uid,
                address,
            },
        };
        let (path, json) = (lease.path(), serde_json::to_vec(&lease.record)?);
        let write = move || {
            let mut file = fs::File::create(path)?;
            file.write_all(&json).and_then(|()| file.sync_all())
        };
        tokio::task::spawn_blocking(write)
            .await?
            .context("cannot record the host in --data-dir")?;
        Ok(lease)
    }

    fn history_files(&self, owners: &[String]) -> Vec<(String, PathBuf)> {
        let stems: Vec<_> = owners
            .iter()
            .map(|owner| host::history_stem(owner))
            .collect();
        let entries = self
            .data_dir
            .join("history")
            .read_dir()
            .into_iter()
            .flatten()
            .flatten();
        let files = entries.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_file()));
        let named =
            files.filter_map(|entry| Some((entry.file_name().into_string().ok()?, entry.path())));
        named
            .filter(|(name, _)| stems.iter().any(|stem| name.starts_with(stem)))
            .collect()
    }

    fn errand(&self, id: &HostId, step: Step) -> Errand {
        Errand {
            server_account: self.server_account.clone(),
            host_id: id.clone(),
            step,
        }
    }
}

impl Lease {
    fn path(&self) -> PathBuf {
        self.leases
            .data_dir
            .join(FOLDER)
            .join(self.record.id.as_str())
    }

    async fn send<Answer: DeserializeOwned>(&self, step: Step) -> io::Result<Answer> {
        let errand = self.leases.errand(&self.record.id, step);
        let sent = self
            .leases
            .launcher
            .send(&self.record.tenant, "", &errand)
            .await;
        sent.map(|(_, answer)| answer)
            .map_err(|error| io::Error::other(format!("{error:#}")))
    }

    pub async fn find(&self) -> io::Result<Found> {
        let connected =
            private::connect(SocketAddr::from_abstract_name(&self.record.address)?).await;
        // Anyone can take an address that has been given up.
        if let Some(stream) = connected
            .ok()
            .filter(|stream| private::is_peer(stream, self.record.uid))
        {
            return Ok(Found::Running(stream));
        }
        match self.send(Step::Look).await? {
            Fate::Held => Err(io::Error::other("it does not answer")),
            Fate::Dead => Ok(Found::Dead),
            Fate::Ended => {
                let _ = fs::remove_file(self.path());
                Ok(Found::Ended)
            }
        }
    }

    pub async fn end_leftovers(&self) -> io::Result<()> {
        self.send(Step::EndLeftovers).await
    }

    pub async fn remove(&self) {
        let _ = fs::remove_file(self.path());
        let _ = self.send::<()>(Step::Remove).await;
    }
}
