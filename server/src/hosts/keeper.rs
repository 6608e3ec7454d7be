//! Following one local host, and dealing with its end.

use std::sync::Arc;
use std::time::Duration;

use host::client::Client;
use host::link::{Distance, Terms};
use host::local::Found;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::sync::watch;
use tokio::time::sleep;
use tokio_util::sync::CancellationToken;

use super::Hosts;
use super::quarters::Quarters;
use crate::accounts::Tenant;
use crate::config::OnStop;
use crate::machines::Site;

/// A host that is dying still looks alive for a moment.
const FIRST_LOOK: Duration = Duration::from_millis(10);
const LONGEST_BETWEEN_LOOKS: Duration = Duration::from_secs(5);

pub struct Keeper {
    pub hosts: Arc<Hosts>,
    pub tenant: Tenant,
    pub terms: Terms,
    /// `None` until the server stops.
    pub stopping: watch::Receiver<Option<OnStop>>,
    /// Cancelled once its host's terminals are in place. The server's start waits for that.
    pub settled: CancellationToken,
}

impl Keeper {
    pub fn for_tenant(&self, tenant: Tenant) -> Self {
        Self {
            hosts: self.hosts.clone(),
            tenant,
            terms: self.terms,
            stopping: self.stopping.clone(),
            settled: CancellationToken::new(),
        }
    }

    pub async fn unless_stopping<T>(&self, work: impl Future<Output = T>) -> Option<T> {
        let mut stopping = self.stopping.clone();
        tokio::select! {
        biased;
        _ = stopping.wait_for(Option::is_some) => None,
        done = work => Some(done),
        }
    }

    pub fn is_stopping(&self) -> bool {
        self.stopping.borrow().is_some()
    }

    /// Until the host is gone or the server stops. Returns whether the host ever answered.
    pub async fn keep(&self, quarters: &Quarters) -> bool {
        let mut has_answered = false;
        let mut delay = FIRST_LOOK;
        if let Quarters::Leased(lease) = quarters {
            *self
                .hosts
                .terminals
                .machines
                .local
                .of(&self.tenant)
                .uid
                .lock() = Some(lease.record.uid);
        }
        loop {
            match quarters.find().await {
                Ok(Found::Running(stream)) => has_answered |= self.follow(stream).await,
                Ok(Found::Dead) => break self.bury(quarters).await,
                Ok(Found::Ended) => break self.hosts.terminals.forget_host(quarters.id()),
                Err(error) if delay == LONGEST_BETWEEN_LOOKS => {
                    tracing::warn!(%error, "cannot reach a host")
                }
                Err(_) => {}
            }
            if self.is_stopping() {
                break;
            }
            sleep(delay).await;
            delay = LONGEST_BETWEEN_LOOKS.min(2 * delay);
        }
        has_answered
    }

    /// Until the link closes or the server stops. Returns whether the host answered.
    pub async fn follow(&self, pipe: impl AsyncRead + AsyncWrite + Unpin + Send + 'static) -> bool {
        let Ok(client) = Client::over(pipe, Distance::Local).await else {
            return false;
        };
        let greeted = client.follow(self.terms).await;
        let has_answered = greeted.is_ok();
        if let Ok((greeting, feed)) = greeted {
            let takes_terminals = !self.terms.is_draining;
            let site = Site::Local(self.tenant.clone());
            let stop = async {
                let on_stop = self
                    .stopping
                    .clone()
                    .wait_for(Option::is_some)
                    .await
                    .map(|on_stop| *on_stop);
                if matches!(on_stop, Ok(Some(OnStop::End))) {
                    client.stop().await;
                }
            };
            tokio::select! {
                () = self.hosts.follow(&site, takes_terminals, &client, greeting, feed, &self.settled) => {}
                () = stop => {}
            }
        }
        client
            .fault()
            .await
            .inspect(|fault| tracing::error!(fault, "a host was cut off"));
        has_answered
    }

    async fn bury(&self, quarters: &Quarters) {
        let terminals = &self.hosts.terminals;
        tracing::warn!("a host has died, so its terminals get fresh shells");
        if let Err(error) = quarters.end_leftovers().await {
            tracing::warn!(%error, "cannot end what the host left running");
        }
        terminals.bury_host(quarters.id()).await;
        quarters.remove().await;
        for tenant in terminals.tenants_with_lost() {
            // Otherwise the next host to take terminals revives them.
            if let Some(linked) = terminals.machines.local.want(&tenant) {
                self.hosts
                    .revive(&Site::Local(tenant), &linked, &self.settled)
                    .await;
            }
        }
    }
}
