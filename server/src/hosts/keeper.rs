//! Following one local host, and dealing with its end.

use std::sync::Arc;
use std::time::Duration;

use host::client::Client;
use host::link::{Distance, Terms};
use host::local::{Folder, Found};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::sync::watch;
use tokio::time::sleep;
use tokio_util::sync::CancellationToken;

use super::Hosts;
use crate::config::OnStop;

/// A host that is dying still looks alive for a moment.
const FIRST_LOOK: Duration = Duration::from_millis(10);
const LONGEST_BETWEEN_LOOKS: Duration = Duration::from_secs(5);

pub struct Keeper {
    pub hosts: Arc<Hosts>,
    pub terms: Terms,
    /// `None` until the server stops.
    pub stopping: watch::Receiver<Option<OnStop>>,
    /// Cancelled once its host's terminals are in place. The server's start waits for that.
    pub settled: CancellationToken,
}

impl Keeper {
    pub fn is_stopping(&self) -> bool {
        self.stopping.borrow().is_some()
    }

    /// Until the host is gone or the server stops. Returns whether the host ever answered.
    pub async fn keep(&self, folder: &Folder) -> bool {
        let mut has_answered = false;
        let mut delay = FIRST_LOOK;
        loop {
            match folder.find().await {
                Ok(Found::Running(stream)) => has_answered |= self.follow(stream).await,
                Ok(Found::Dead) => break self.bury(folder).await,
                Ok(Found::Ended) => break self.hosts.terminals.forget_host(&folder.id),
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
                () = self.hosts.follow(None, takes_terminals, &client, greeting, feed, &self.settled) => {}
                () = stop => {}
            }
        }
        client
            .fault()
            .await
            .inspect(|fault| tracing::error!(fault, "a host was cut off"));
        has_answered
    }

    async fn bury(&self, folder: &Folder) {
        let terminals = &self.hosts.terminals;
        tracing::warn!("a host has died, so its terminals get fresh shells");
        if let Err(error) = folder.end_leftovers().await {
            tracing::warn!(%error, "cannot end what the host left running");
        }
        terminals.bury_host(&folder.id).await;
        folder.remove();
        // Otherwise the next host to take terminals revives them.
        if let Some(linked) = terminals.machines.local.get() {
            self.hosts.revive(None, &linked, &self.settled).await;
        }
    }
}
