//! Starting the server, and stopping it cleanly.

use std::io::{IsTerminal, Write};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use axum::serve::ListenerExt;
use rustix::process::{self, DumpableBehavior, Resource, Rlimit};
use tokio::net::TcpListener;
use tokio::signal::unix::{SignalKind, signal};

use crate::agent::Agents;
use crate::channels::Channels;
use crate::config::{Arguments, LogFormat, Origins, SignIn};
use crate::gifs::Gifs;
use crate::people::People;
use crate::relay::RelayIssuer;
use crate::shell::Shell;
use crate::store::{self, data_dir};
use crate::terminals::{self, Terminals};
use crate::web::{self, App};

/// Each terminal and socket takes one, and the usual soft limit is 1024.
const OPEN_FILES: u64 = 16_384;
/// How long requests and sockets get to finish at shutdown.
const DRAIN: Duration = Duration::from_secs(2);

pub async fn serve(arguments: Arguments) -> Result<()> {
    start_logging(&arguments);
    prepare_process()?;
    let sign_in = SignIn::new(arguments.auth)?;
    let workspace_root = arguments.workspace_root()?;
    let gifs = Gifs::from_settings(arguments.klipy_url.clone())?;
    let relay = RelayIssuer::from_settings(&arguments.turn_urls)?;
    let listener = TcpListener::bind(arguments.listen)
        .await
        .with_context(|| format!("cannot listen on {} (--listen)", arguments.listen))?;
    let address = listener.local_addr()?;
    let origins = Origins::new(arguments.public_origin.clone(), address)?;

    let data_dir = arguments.data_dir()?;
    let _claim = data_dir::claim(&data_dir)?;
    let db = store::open(&data_dir)?;
    let positions = store::messages::positions(&db)?;
    let people = Arc::new(People::new(db)?);
    let channels = Arc::new(Channels::new(people.clone(), positions));
    let shell = Shell::prepare(arguments.shell.as_deref(), &arguments.pass_env, &data_dir)?;
    tracing::info!(
        version = env!("CARGO_PKG_VERSION"),
        origin = origins.public(),
        shell = %shell.program().display(),
        workspace = %workspace_root.display(),
        data = %data_dir.display(),
        "starting"
    );
    // A link is a secret, so one goes to a log only when nobody could get in without it.
    let link = match sign_in {
        SignIn::Accounts => {
            people.start_with_accounts(origins.public(), std::io::stdout().is_terminal()).await?
        }
        SignIn::Proxy { .. } => people.start_behind_proxy().await.map(|()| None)?,
    };

    let (max_personal, max_total) = (arguments.max_personal_terminals, arguments.max_terminals);
    let settings =
        terminals::Settings { shell, workspace_root, max_personal, max_total, gifs, relay };
    let terminals = Arc::new(Terminals::new(settings, people.clone()));
    let app = Arc::new(App {
        agents: Arc::new(Agents::new(people.clone(), terminals.clone())),
        origins,
        sign_in,
        people,
        channels,
        terminals,
        shutdown: Default::default(),
        sockets: Default::default(),
    });

    let stop_requested = stop_signal()?;
    // Nagle's algorithm would hold an echo back.
    let listener = listener.tap_io(|stream| drop(stream.set_nodelay(true)));
    let server = axum::serve(listener, web::router(app.clone()));
    let server = tokio::spawn(
        server.with_graceful_shutdown(app.shutdown.clone().cancelled_owned()).into_future(),
    );
    let link = link.map(|link| format!("Sign in: {link}\n")).unwrap_or_default();
    std::io::stdout().write_all(format!("Listening on http://{address}\n{link}").as_bytes())?;

    stop_requested.await;
    tracing::info!("stopping");
    app.shutdown.cancel();
    app.sockets.close();
    let _ = tokio::time::timeout(DRAIN, futures::future::join(server, app.sockets.wait())).await;
    app.terminals.shut_down().await;
    Ok(())
}

fn start_logging(arguments: &Arguments) {
    let logs =
        tracing_subscriber::fmt().with_writer(std::io::stderr).with_max_level(arguments.log_level);
    match arguments.log_format {
        LogFormat::Text => {
            logs.with_target(false).with_ansi(std::io::stderr().is_terminal()).init()
        }
        LogFormat::Json => logs.json().init(),
    }
}

fn prepare_process() -> Result<()> {
    // Keeps shells, which run as the same user, out of this process's memory and environment.
    process::set_dumpable_behavior(DumpableBehavior::NotDumpable)?;
    let Rlimit { current, maximum } = process::getrlimit(Resource::Nofile);
    let current = current.map(|current| current.max(OPEN_FILES.min(maximum.unwrap_or(u64::MAX))));
    Ok(process::setrlimit(Resource::Nofile, Rlimit { current, maximum })?)
}

fn stop_signal() -> Result<impl Future<Output = ()>> {
    let (mut terminate, mut interrupt) =
        (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    Ok(async move {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
    })
}
