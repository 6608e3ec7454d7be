//! Following hosts, so that the list of terminals is true to them.

mod keeper;
mod leases;
mod local;
mod program;
mod quarters;
mod tenants;
pub mod usher;

use std::sync::Arc;
use std::time::Duration;

use futures::future::join_all;
use host::client::{Client, Newsfeed};
use host::link::{Greeting, News, Terms};
use parking_lot::Mutex;
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;

use crate::machines::{Linked, Machine, Site};
use crate::terminals::Terminals;
pub use leases::Leases;
pub use local::{Hosting, LocalHosts, Premises};

/// A host that is slower than this does not hold a restart up.
const FAREWELL_TIME: Duration = Duration::from_millis(100);
/// A closed link is cleared away well within this.
const TURN_TIME: Duration = Duration::from_secs(2);
/// A machine that has just booted may be short of something for a while.
const BETWEEN_REVIVALS: Duration = Duration::from_secs(5);
const TWIN: &str = "Another host is connected with this machine's credential.";

pub struct Hosts {
    terminals: Arc<Terminals>,
    /// The links that are being followed.
    clients: Mutex<Vec<Client>>,
}

impl Hosts {
    pub fn new(terminals: Arc<Terminals>) -> Self {
        Self {
            terminals,
            clients: Mutex::default(),
        }
    }

    /// Call it before closing viewers' sockets, so that each terminal keeps its leader. Local hosts
    /// then wait at least this long for the next server.
    pub async fn expect_return(&self, seconds: u32) {
        let clients = self.clients.lock().clone();
        let told = clients.iter().map(|client| client.expect_return(seconds));
        let _ = timeout(FAREWELL_TIME, join_all(told)).await;
    }

    /// Returns when the link has closed. An error is a refusal, for the machine's owner to read.
    pub async fn follow_machine(
        &self,
        machine: &Arc<Machine>,
        client: Client,
    ) -> Result<(), String> {
        if let Ok((greeting, feed)) = client.follow(Terms::default()).await {
            match machine.door.get() {
                Some(earlier) if earlier.host_id != greeting.host_id => return Err(TWIN.into()),
                // The host has noticed a dead link first.
                Some(earlier) => earlier.client.close(),
                None => {}
            }
            let _turn = timeout(TURN_TIME, machine.turn.lock())
                .await
                .map_err(|_| TWIN)?;
            tracing::info!(machine = machine.id.as_str(), "machine online");
            self.follow(
                &Site::Remote(machine.clone()),
                true,
                &client,
                greeting,
                feed,
                &CancellationToken::new(),
            )
            .await;
            tracing::info!(machine = machine.id.as_str(), "machine offline");
        }
        client.fault().await.map_or(Ok(()), |fault| {
            Err(format!("The host was cut off: {fault}."))
        })
    }

    /// Returns when the link has closed. It cancels `settled` once the host's terminals are in
    /// place, and those that were lost have been revived on it.
    async fn follow(
        &self,
        site: &Site,
        takes_terminals: bool,
        client: &Client,
        greeting: Greeting,
        mut feed: Newsfeed,
        settled: &CancellationToken,
    ) {
        let terminals = &self.terminals;

        let linked = Linked {
            host_id: greeting.host_id,
            client: client.clone(),
        };
        terminals.meet_host(site, &linked, greeting.terminals);
        self.clients.lock().push(client.clone());
        let settle = async {
            if takes_terminals {
                terminals.machines.set_host(site, Some(linked.clone()));
                self.revive(site, &linked, settled).await;
            }
            settled.cancel();
        };
        let listen = async move {
            while let Some(news) = feed.next().await {
                match news {
                    News::Changed(changed) => terminals.hear_from(client, changed),
                    News::Logged(line) if site.machine().is_none() => {
                        tracing::warn!(line, "from the host")
                    }
                    News::Logged(_) => {}
                }
            }
            drop(feed);
        };
        tokio::join!(settle, listen);
        self.clients.lock().retain(|other| other != client);
        if takes_terminals {
            terminals.machines.set_host(site, None);
        }
        terminals.miss_host(&linked);
    }

    /// Tries until no terminal is lost, or the link closes. It cancels `tried` after the first try.
    async fn revive(&self, site: &Site, linked: &Linked, tried: &CancellationToken) {
        while !self.terminals.revive(site, linked).await {
            tried.cancel();
            if timeout(BETWEEN_REVIVALS, linked.client.closed())
                .await
                .is_ok()
            {
                return;
            }
        }
    }
}
