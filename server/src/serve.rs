//! Starting the server, and stopping it cleanly.

use std::io::{IsTerminal, Write};
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use axum::serve::ListenerExt;
use rustix::process::{self, DumpableBehavior, Resource, Rlimit};
use tokio::net::TcpListener;
use tokio::signal::unix::{SignalKind, signal};
use tracing::level_filters::LevelFilter;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

use crate::agent::Agents;
use crate::channels::Channels;
use crate::chats::{Chats, Launcher};
use crate::config::{self, Arguments, LogFormat, Origins, SignIn};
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
    let (metrics_token, agent_settings) = (config::metrics_token()?, arguments.agent_settings()?);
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
    let (positions, private_chats) =
        (store::messages::positions(&db)?, store::chats::all_private(&db)?);
    let people = Arc::new(People::new(db)?);
    let channels = Arc::new(Channels::new(people.clone(), positions));
    let shell =
        Arc::new(Shell::prepare(arguments.shell.as_deref(), &arguments.pass_env, &data_dir)?);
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

    let mcp_url = format!("{}/mcp", origins.local());
    let launcher = Launcher::new(agent_settings, shell.clone(), workspace_root.clone(), mcp_url);
    let (max_personal, max_total) = (arguments.max_personal_terminals, arguments.max_terminals);
    let settings =
        terminals::Settings { shell, workspace_root, max_personal, max_total, gifs, relay };
    let terminals = Arc::new(Terminals::new(settings, people.clone()));
    let agents = Arc::new(Agents::new(people.clone(), terminals.clone()));
    let app = Arc::new(App {
        chats: Chats::new(
            people.clone(),
            channels.clone(),
            agents.clone(),
            launcher,
            private_chats,
        ),
        agents,
        sign_in_attempts: web::Attempts::new(),
        metrics_token,
        origins,
        sign_in,
        people,
        channels,
        terminals,
        shutdown: Default::default(),
        sockets: Default::default(),
    });

    tokio::spawn(app.people.clone().follow_outside_changes());
    let stop_requested = stop_signal()?;
    // Nagle's algorithm would hold an echo back.
    let listener = listener.tap_io(|stream| drop(stream.set_nodelay(true)));
    let routes = web::router(app.clone()).into_make_service_with_connect_info::<SocketAddr>();
    let server = axum::serve(listener, routes);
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
    tokio::join!(app.terminals.shut_down(), app.chats.shut_down());
    Ok(())
}

fn start_logging(arguments: &Arguments) {
    // The agents' libraries log whole messages, which hold terminal output.
    let quiet = ["agent_client_protocol", "rmcp"].map(|target| (target, LevelFilter::OFF));
    let filter = Targets::new().with_default(arguments.log_level).with_targets(quiet);
    let logs = tracing_subscriber::fmt::layer().with_writer(std::io::stderr);
    let logs = match arguments.log_format {
        LogFormat::Text => {
            logs.with_target(false).with_ansi(std::io::stderr().is_terminal()).boxed()
        }
        LogFormat::Json => logs.json().boxed(),
    };
    tracing_subscriber::registry().with(logs).with(filter).init();
}

fn prepare_process() -> Result<()> {
    // Keeps shells, which run as the same user, out of this process's memory and environment.
    process::set_dumpable_behavior(DumpableBehavior::NotDumpable)?;
    let Rlimit { current, maximum } = process::getrlimit(Resource::Nofile);
    let current = current.map(|current| current.max(OPEN_FILES.min(maximum.unwrap_or(u64::MAX))));
    Ok(process::setrlimit(Resource::Nofile, Rlimit { current, maximum })?)
}

fn stop_signal() -> Result<impl Future<Output = ()>> {
    let mut kinds = vec![SignalKind::terminate(), SignalKind::interrupt()];
    kinds.extend((!ignores_hang_up()).then(SignalKind::hangup));
    let mut signals = kinds.into_iter().map(signal).collect::<Result<Vec<_>, _>>()?;
    Ok(async move {
        futures::future::select_all(signals.iter_mut().map(|signal| Box::pin(signal.recv()))).await;
    })
}

/// As it does under `nohup`, which a handler would undo.
fn ignores_hang_up() -> bool {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let mask = status
        .lines()
        .find_map(|line| u64::from_str_radix(line.strip_prefix("SigIgn:")?.trim(), 16).ok());
    mask.is_some_and(|mask| mask & 1 == 1)
}
