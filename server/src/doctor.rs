//! `neural-terminal doctor`: checks the settings and the machine, and changes nothing.

use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use rustix::fs::Access;

use crate::accounts::{Tenant, check_layout, layout_warning, made_accounts};
use crate::alshival::find_agent;
use crate::config::{Arguments, RunAs, SignIn, find_shell};
use crate::directory::Directory;
use crate::push::PushHosts;
use crate::reach::Plan;
use crate::rooms::RelayIssuer;
use crate::store;

/// The same as `server/host/profile/zshrc` searches.
const PLUGIN_FOLDERS: [&str; 4] = [
    "/usr/share",
    "/usr/share/zsh/plugins",
    "/usr/local/share",
    "/home/linuxbrew/.linuxbrew/share",
];
const PLUGINS: [&str; 2] = ["zsh-autosuggestions", "zsh-syntax-highlighting"];

/// A check that fails is an error, which says how to fix it.
enum Finding {
    Good(String),
    Warning(String),
}

use Finding::{Good, Warning};

pub fn run(arguments: &Arguments) -> Result<()> {
    let mut findings = vec![
        ("shell", shell(arguments)),
        ("plugins", Ok(plugins())),
        (
            "workspace",
            arguments
                .workspace_root()
                .map(|folder| Good(folder.display().to_string())),
        ),
        ("origin", origin(arguments)),
        ("sign-in", sign_in(arguments)),
        ("data folder", data_folder(arguments)),
        ("relay", relay(arguments)),
        ("agent", agent(arguments)),
    ];
    if arguments.run_as == RunAs::Person {
        findings.push(("accounts", accounts(arguments)));
    }
    for (name, finding) in &findings {
        match finding {
            Ok(Good(detail)) => println!("ok    {name}: {detail}"),
            Ok(Warning(advice)) => println!("warn  {name}: {advice}"),
            Err(error) => println!("FAIL  {name}: {error:#}"),
        }
    }
    ensure!(
        findings.iter().all(|(_, finding)| finding.is_ok()),
        "a check failed"
    );
    Ok(())
}

fn shell(arguments: &Arguments) -> Result<Finding> {
    let (program, _) = find_shell(arguments.shell.as_deref())?;
    Ok(
        match arguments.shell.is_none() && !program.ends_with("zsh") {
            true => Warning(
                "zsh is not on PATH, so terminals run Bash; install it: apt-get install zsh".into(),
            ),
            false => Good(program.display().to_string()),
        },
    )
}

fn plugins() -> Finding {
    let is_installed = |name: &str| {
        PLUGIN_FOLDERS
            .iter()
            .any(|folder| Path::new(&format!("{folder}/{name}/{name}.zsh")).exists())
    };
    let missing: Vec<_> = PLUGINS
        .into_iter()
        .filter(|name| !is_installed(name))
        .collect();
    match missing.is_empty() {
        true => Good(PLUGINS.join(", ")),
        false => Warning(format!(
            "Zsh runs without some; install them: apt-get install {}",
            missing.join(" ")
        )),
    }
}

fn origin(arguments: &Arguments) -> Result<Finding> {
    PushHosts::new(&arguments.push_hosts)?;
    let plan = Plan::read(arguments, arguments.listen)?;
    if plan.reach.is_managed() {
        return own_https(arguments, plan);
    }
    let origins = plan.reach.origins;
    Ok(match origins.is_https() || origins.is_loopback() {
        true => Good(origins.public()),
        false => Warning(format!(
            "{} is plain HTTP, which exposes every keystroke and has no clipboard or microphone; \
             use --expose, or put an HTTPS proxy in front and give its address as --public-origin",
            origins.public()
        )),
    })
}

/// It opens no tunnel, and orders no certificate.
fn own_https(arguments: &Arguments, plan: Plan) -> Result<Finding> {
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()?;
    // The ports of a server that runs on this folder may well be its own.
    let is_running = store::data_dir::is_claimed(&arguments.data_dir()?);
    let second = plan.second_port.filter(|address| {
        std::net::TcpListener::bind(address)
            .is_err_and(|error| error.kind() == std::io::ErrorKind::AddrInUse)
    });
    let held: Vec<_> = [arguments.listen]
        .into_iter()
        .chain(second)
        .filter(|_| is_running)
        .collect();
    runtime.block_on(async {
        if !is_running {
            crate::reach::Ports::open(arguments.listen, None, None)?;
        }
        plan.probe(&held).await
    })?;
    Ok(match plan.warning {
        Some(warning) => Warning(warning),
        None => Good(format!(
            "HTTPS. {}",
            plan.reach.audience.unwrap_or_default()
        )),
    })
}

fn sign_in(arguments: &Arguments) -> Result<Finding> {
    crate::config::metrics_token()?;
    Ok(Good(match SignIn::new(arguments.auth)? {
        SignIn::Accounts => "accounts, with one-use links".into(),
        SignIn::Proxy { .. } => "a proxy's headers".into(),
    }))
}

fn data_folder(arguments: &Arguments) -> Result<Finding> {
    let folder = arguments.data_dir()?;
    let nearest = folder
        .ancestors()
        .find(|path| path.exists())
        .unwrap_or(&folder);
    let remedy = || {
        format!(
            "cannot write to {}; fix its owner, or set --data-dir",
            nearest.display()
        )
    };
    ensure!(
        nearest.is_dir(),
        "{} is not a folder; set --data-dir",
        nearest.display()
    );
    rustix::fs::access(nearest, Access::WRITE_OK | Access::EXEC_OK).with_context(remedy)?;
    ensure!(
        rustix::fs::statvfs(nearest)?.f_bavail > 0,
        "the disk that holds {} is full; free some space, or set --data-dir",
        folder.display()
    );
    if nearest != folder {
        return Ok(Good(format!("{} will be created", folder.display())));
    }
    store::check(&folder)?;
    Ok(match folder.metadata()?.permissions().mode() & 0o077 {
        0 => Good(folder.display().to_string()),
        _ => Warning(format!(
            "other users can open it; run: chmod 700 {}",
            folder.display()
        )),
    })
}

/// It lists people's ids, which `--map-account` takes.
fn accounts(arguments: &Arguments) -> Result<Finding> {
    let layout = check_layout(arguments)?;
    let shell = find_shell(arguments.shell.as_deref())
        .ok()
        .map(|(program, _)| program);
    let agent = find_agent(arguments.agent_settings()?.command.as_deref()).ok();
    if let Some(warning) =
        layout_warning(arguments, &Vec::from_iter(shell.into_iter().chain(agent)))
    {
        return Ok(Warning(warning));
    }
    let mut detail = format!(
        "one for each person; the server runs as {}, and the group {} shares the workspace",
        arguments.server_account, layout.team_group
    );
    let made = made_accounts(&arguments.server_account)?;
    let database = layout.data_dir.join(store::DATABASE);
    let db =
        rusqlite::Connection::open_with_flags(database, rusqlite::OpenFlags::SQLITE_OPEN_READ_ONLY);
    // There is none yet, or it is of an older format.
    let Ok(directory) = db.and_then(|db| Directory::of_people(&db)) else {
        return Ok(Good(detail));
    };
    for protocol::User { id, name, .. } in directory.people().map(|person| &person.user) {
        let mapped = arguments
            .map_account
            .iter()
            .find(|(mapped, _)| mapped == id)
            .map(|(_, account)| account);
        let own = made
            .iter()
            .find(|(tenant, _)| *tenant == Tenant::Person(id.clone()))
            .map(|(_, account)| account);
        detail += &format!(
            "\n        {name} ({id}): {}",
            mapped.or(own).map_or("no account yet", String::as_str)
        );
    }
    Ok(
        match arguments
            .map_account
            .iter()
            .find(|(id, _)| directory.person(id).is_none())
        {
            Some((id, _)) => Warning(format!(
                "--map-account names {id}, which is nobody's id; {detail}"
            )),
            None => Good(detail),
        },
    )
}

fn relay(arguments: &Arguments) -> Result<Finding> {
    Ok(match RelayIssuer::from_settings(&arguments.turn_urls)? {
        Some(_) => Good(format!("{} (not contacted)", arguments.turn_urls.join(", "))),
        None => Warning(
            "none, so voice fails between some networks; set --turn-urls and NEURAL_LABS_TURN_SECRET".into(),
        ),
    })
}

fn agent(arguments: &Arguments) -> Result<Finding> {
    let settings = arguments.agent_settings()?;
    let is_unset = |name: &&String| !name.is_empty() && std::env::var_os(name).is_none();
    Ok(
        match (
            find_agent(settings.command.as_deref()),
            arguments.agent_env.iter().find(is_unset),
        ) {
            (Err(advice), _) if settings.command.is_some() => anyhow::bail!(advice),
            (Err(advice), _) => Warning(advice),
            (Ok(_), Some(name)) => Warning(format!(
                "--agent-env names {name}, which is not set; set it for the server"
            )),
            (Ok(path), None) => Good(format!("{} (not started)", path.display())),
        },
    )
}
