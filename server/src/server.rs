//! Putting the services together, and taking them down.

use std::fs::File;
use std::io::IsTerminal;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use engine::Host;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio_util::task::AbortOnDropHandle;

use crate::alshival::{Chats, Launcher, Toolbox};
use crate::channels::Channels;
use crate::config::{self, Arguments, Origins, SignIn};
use crate::directory::Roster;
use crate::news::News;
use crate::people::People;
use crate::rooms::{Gifs, RelayIssuer, Rooms};
use crate::shell::Shell;
use crate::store::{self, Store, data_dir};
use crate::terminals::{self, Terminals};
use crate::uploads;
use crate::web::{self, App, Http};

/// How long requests and sockets get to finish at shutdown.
const DRAIN: Duration = Duration::from_secs(2);

/// A whole server, short of a listening port and the process's signals.
pub struct Server {
    app: Arc<App>,
    http: Http,
    sign_in_link: Option<String>,
    _following: AbortOnDropHandle<()>,
    _claim: File,
}

impl Server {
    /// `address` is where its connections come in.
    pub async fn start(arguments: &Arguments, address: SocketAddr) -> Result<Self> {
        let sign_in = SignIn::new(arguments.auth)?;
        let metrics_token = config::metrics_token()?;
        let agent_settings = arguments.agent_settings()?;
        let workspace_root = arguments.workspace_root()?;
        let gifs = Gifs::from_settings(arguments.klipy_url.clone())?;
        let relay = RelayIssuer::from_settings(&arguments.turn_urls)?;
        let origins = Origins::new(arguments.public_origin.clone(), address)?;

        let data_dir = arguments.data_dir()?;
        let claim = data_dir::claim(&data_dir)?;
        let db = store::open(&data_dir)?;
        let shell = Arc::new(Shell::prepare(
            arguments.shell.as_deref(),
            &arguments.pass_env,
            &data_dir,
        )?);
        let host = Host::open(data_dir.join("sessions"))
            .await
            .with_context(|| format!("cannot use {} as --data-dir", data_dir.display()))?;
        uploads::remove_partial_files(&workspace_root);
        tracing::info!(
            version = env!("CARGO_PKG_VERSION"),
            origin = origins.public(),
            shell = %shell.program().display(),
            workspace = %workspace_root.display(),
            data = %data_dir.display(),
            "starting"
        );

        let store = Store::new(db, &data_dir)?;
        let news = News::default();
        let roster = Roster::load(store.clone(), news.clone()).await?;
        let people = Arc::new(People::new(roster.clone(), store.clone()));
        let channels = Arc::new(Channels::load(roster.clone(), store.clone(), news.clone()).await?);
        let settings = terminals::Settings {
            host: host.clone(),
            shell: shell.clone(),
            workspace_root: workspace_root.clone(),
            limits: arguments.terminal_limits(),
        };
        let terminals = Arc::new(Terminals::new(
            settings,
            roster.clone(),
            store.clone(),
            news.clone(),
        ));
        let rooms = Arc::new(Rooms::new(roster.clone(), terminals.clone(), gifs, relay));
        let toolbox = Arc::new(Toolbox::new(
            roster.clone(),
            terminals.clone(),
            news.clone(),
        ));
        let mcp_url = format!("{}/mcp", origins.local());
        let launcher = Launcher::new(agent_settings, host, shell, workspace_root, mcp_url);
        let chats = Chats::load(
            roster.clone(),
            store.clone(),
            news.clone(),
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
        let following = tokio::spawn(roster.clone().follow_outside_changes());
        let app = Arc::new(App {
            origins,
            sign_in,
            sign_in_attempts: web::Attempts::new(),
            metrics_token,
            store,
            news,
            roster,
            people,
            channels,
            terminals,
            rooms,
            toolbox,
            chats,
            shutdown: Default::default(),
            connections: Default::default(),
        });
        Ok(Self {
            http: Http::new(app.clone()),
            app,
            sign_in_link,
            _following: AbortOnDropHandle::new(following),
            _claim: claim,
        })
    }

    /// A link for the first administrator, if nobody could get in without one.
    pub fn sign_in_link(&self) -> Option<&str> {
        self.sign_in_link.as_deref()
    }

    /// Serves one connection, in the background.
    pub fn accept(
        &self,
        stream: impl AsyncRead + AsyncWrite + Unpin + Send + 'static,
        peer: SocketAddr,
    ) {
        self.http.accept(stream, peer);
    }

    /// Closes its connections, and waits until every process that it started is gone.
    pub async fn stop(self) {
        self.app.shutdown.cancel();
        self.app.connections.close();
        let _ = tokio::time::timeout(DRAIN, self.app.connections.wait()).await;
        tokio::join!(self.app.terminals.shut_down(), self.app.chats.shut_down());
    }
}
