//! Putting the services together, and taking them down.

use std::fs::File;
use std::io::IsTerminal;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};

use tokio::io::{AsyncRead, AsyncWrite};
use tokio::time::timeout;
use tokio_util::task::AbortOnDropHandle;

use crate::accounts::LauncherLink;
use crate::alshival::{Chats, Launcher, Toolbox};
use crate::attention::Notices;
use crate::channels::Channels;
use crate::config::{self, AgentSettings, Arguments, OnStop, SignIn};
use crate::directory::Roster;
use crate::hosts::{Hosting, Hosts, Leases, LocalHosts, Premises};
use crate::machines::{Doors, Machines};
use crate::news::{News, Topic};
use crate::people::People;
use crate::previews::{Addresses, Previews};
use crate::push::{Courier, Push, PushHosts};
use crate::reach::{Announcement, Plan, Reach};
use crate::rooms::{Gifs, RelayIssuer, Rooms};
use crate::sharing::{Guests, Sharings};
use crate::store::{self, Store, data_dir};
use crate::terminals::{Herald, Terminals};
use crate::web::{self, App, Entrance};

/// How long requests and sockets get to finish at shutdown.
const DRAIN: Duration = Duration::from_secs(2);

/// The same at a restart, when people are waiting to type. Chats then get as long again.
const BRIEF_DRAIN: Duration = Duration::from_millis(300);

/// Shells wait this long for a restart, however short `--host-grace` is.
const RESTART_SECONDS: u32 = 60;

/// All that the settings give, each found good.
struct Setup {
    sign_in: SignIn,
    metrics_token: Option<String>,
    agent: AgentSettings,
    host: host::Settings,
    launcher: Option<LauncherLink>,
    gifs: Gifs,
    relay: Option<RelayIssuer>,
    push_hosts: PushHosts,
}

impl Setup {
    fn read(arguments: &Arguments) -> Result<Self> {
        Ok(Self {
            sign_in: SignIn::new(arguments.auth)?,
            metrics_token: config::metrics_token()?,
            agent: arguments.agent_settings()?,
            host: arguments.host_settings()?,
            launcher: LauncherLink::inherited(arguments)?,
            gifs: Gifs::from_settings(arguments.klipy_url.clone())?,
            relay: RelayIssuer::from_settings(&arguments.turn_urls)?,
            push_hosts: PushHosts::new(&arguments.push_hosts)?,
        })
    }
}

/// A whole server, short of a listening port and the process's signals.
pub struct Server {
    app: Arc<App>,
    entrance: Arc<Entrance>,
    local_hosts: LocalHosts,
    sign_in_link: Option<String>,
    _chores: [AbortOnDropHandle<()>; 3],
    _claim: File,
}

impl Server {
    /// Fails where [`Self::start`] would, as far as can be told beside a running server.
    pub(crate) fn check(arguments: &Arguments) -> Result<()> {
        store::check_upgrade(&Setup::read(arguments)?.host.data_dir)
    }

    /// `address` is where its connections come in.
    pub async fn start(
        arguments: &Arguments,
        address: SocketAddr,
        hosting: Hosting,
    ) -> Result<Self> {
        Self::start_with(arguments, Plan::read(arguments, address)?.reach, hosting).await
    }

    pub(crate) async fn start_with(
        arguments: &Arguments,
        reach: Reach,
        hosting: Hosting,
    ) -> Result<Self> {
        let origins = reach.origins.clone();
        let Setup {
            sign_in,
            metrics_token,
            agent,
            host,
            launcher,
            gifs,
            relay,
            push_hosts,
        } = Setup::read(arguments)?;
        let data_dir = host.data_dir.clone();
        let claim = data_dir::claim(&data_dir)?;
        let db = store::open(&data_dir)?;

        let doors = Doors::new(launcher.is_some());
        let leases = launcher.map(|launcher| Leases {
            launcher,
            server_account: arguments.server_account.clone(),
            data_dir: data_dir.clone(),
        });
        let premises = Premises::survey(host.clone(), leases)
            .await
            .with_context(|| format!("cannot use {} as --data-dir", data_dir.display()))?;
        tracing::info!(
            version = env!("CARGO_PKG_VERSION"),
            origin = origins.public(),
            shell = %host.shell.program.display(),
            workspace = %host.workspace_root.display(),
            data = %data_dir.display(),
            "starting"
        );

        let store = Store::new(db, &data_dir)?;
        let news = News::default();
        let roster = Roster::load(store.clone(), news.clone()).await?;
        let notices = Notices::load(store.clone(), news.clone()).await?;
        let people = Arc::new(People::new(roster.clone(), store.clone()));
        let channels = Arc::new(
            Channels::load(roster.clone(), store.clone(), news.clone(), notices.clone()).await?,
        );
        let machines = Arc::new(
            Machines::load(
                doors,
                origins.clone(),
                roster.clone(),
                store.clone(),
                news.clone(),
            )
            .await?,
        );

        let host_ids = premises.host_ids();
        let terminals = Terminals::load(
            arguments.terminal_limits(),
            machines.clone(),
            &host_ids,
            store.clone(),
            Herald {
                roster: roster.clone(),
                news: news.clone(),
                notices: notices.clone(),
            },
        );
        let terminals = Arc::new(terminals.await?);
        let hosts = Arc::new(Hosts::new(terminals.clone()));
        let rooms = Arc::new(Rooms::new(roster.clone(), terminals.clone(), gifs, relay));
        let guests = Guests::load(
            origins.clone(),
            roster.clone(),
            store.clone(),
            terminals.clone(),
        )
        .await?;
        let sharings = Arc::new(Sharings::new(guests, roster.clone(), terminals.clone()));
        let toolbox = Arc::new(Toolbox::new(
            roster.clone(),
            terminals.clone(),
            news.clone(),
        ));
        let mcp_url = format!("{}/mcp", origins.local());
        let tools = toolbox.clone();
        let launcher = Launcher::new(
            agent,
            machines.clone(),
            roster.clone(),
            mcp_url,
            Arc::new(move |pipe| Box::pin(web::mcp::serve_connection(tools.clone(), pipe))),
        );
        let chats = Chats::load(
            roster.clone(),
            store.clone(),
            news.clone(),
            notices.clone(),
            channels.clone(),
            toolbox.clone(),
            launcher,
        )
        .await?;

        // A link is a secret, so one goes to a log only when nobody could get in without it.
        let sign_in_link = match sign_in {
            SignIn::Accounts => {
                people
                    .start_with_accounts(origins.public(), std::io::stdout().is_terminal())
                    .await?
            }
            SignIn::Proxy { .. } => people.start_behind_proxy().await.map(|()| None)?,
        };
        let local_hosts = LocalHosts::start(
            hosts.clone(),
            hosting,
            premises,
            arguments.host_grace,
            roster.clone(),
        )
        .await?;
        let courier = Courier::new(push_hosts, origins.clone(), store.clone());
        let push = Arc::new(Push::new(
            courier,
            notices.clone(),
            terminals.clone(),
            chats.clone(),
            roster.clone(),
            store.clone(),
        ));
        let chores = [
            tokio::spawn(roster.clone().follow_outside_changes()),
            tokio::spawn(notices.clone().keep_saved()),
            tokio::spawn(push.clone().dispatch()),
        ];
        let previews = Arc::new(Previews::new(
            Addresses::new(origins.clone(), arguments.preview_origin.clone()),
            roster.clone(),
            terminals.clone(),
        ));
        let app = Arc::new(App {
            previews,
            reach,
            notices,
            push,
            origins,
            sign_in,
            sign_in_attempts: web::Attempts::new(),
            metrics_token,
            store,
            news,
            roster,
            people,
            channels,
            machines,
            terminals,
            hosts,
            rooms,
            sharings,
            toolbox,
            chats,
            shutdown: Default::default(),
            connections: Default::default(),
        });
        Ok(Self {
            entrance: Entrance::new(app.clone()).into(),
            app,
            local_hosts,
            sign_in_link,
            _chores: chores.map(AbortOnDropHandle::new),
            _claim: claim,
        })
    }

    /// A link for the first administrator, if nobody could get in without one.
    pub fn sign_in_link(&self) -> Option<&str> {
        self.sign_in_link.as_deref()
    }

    /// Has links and pages follow a change in how the server is reached.
    pub(crate) async fn take_up_reach(&self) {
        if let SignIn::Accounts = self.app.sign_in {
            self.app.people.move_links(self.app.origins.public()).await;
        }
        self.app.news.tell_each(|_| true, Topic::Reach);
    }

    /// Its code signs a phone in if it `is_private`, or if nobody could get in otherwise.
    pub(crate) async fn announcement(
        &self,
        reach: &Reach,
        is_private: bool,
    ) -> Option<Announcement> {
        reach.announcement(None)?;
        let link = match self.app.sign_in {
            SignIn::Accounts => self
                .app
                .people
                .start_with_accounts(reach.origins.public(), is_private)
                .await
                .ok()
                .flatten(),
            SignIn::Proxy { .. } => None,
        };
        reach.announcement(link)
    }

    /// Serves one connection, in the background.
    pub fn accept(
        &self,
        stream: impl AsyncRead + AsyncWrite + Unpin + Send + 'static,
        peer: SocketAddr,
    ) {
        self.entrance.accept(stream, peer);
    }

    /// Closes its connections, and waits until every process that is not to be kept is gone.
    pub async fn stop(self, on_stop: OnStop) {
        self.app.hosts.expect_return(0).await;
        self.close_connections(DRAIN).await;
        tokio::join!(self.app.terminals.close(), self.app.chats.shut_down());
        tokio::join!(self.app.notices.save(), self.local_hosts.stop(on_stop));
    }

    /// Fails if a restart would lose a terminal.
    pub(crate) async fn check_stored(&self) -> Result<()> {
        self.app
            .terminals
            .save_all()
            .await
            .context("cannot store the list of terminals")
    }

    /// Stops in haste, and keeps the shells. What it leaves undone is as after a crash.
    pub(crate) async fn make_way(self) {
        self.app.hosts.expect_return(RESTART_SECONDS).await;
        self.close_connections(BRIEF_DRAIN).await;
        let _ = tokio::join!(
            self.app.terminals.close(),
            timeout(BRIEF_DRAIN, self.app.chats.shut_down())
        );
        tokio::join!(self.app.notices.save(), self.local_hosts.stop(OnStop::Keep));
    }

    async fn close_connections(&self, patience: Duration) {
        self.app.shutdown.cancel();
        self.app.connections.close();
        let _ = timeout(patience, self.app.connections.wait()).await;
    }
}
