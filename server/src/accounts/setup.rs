//! What root does before the server starts.

use std::convert::Infallible;
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixListener;
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use host::local::{Fate, Folder};

use super::launcher::Charter;
use super::link::{LauncherLink, VARIABLE};
use super::register::{self, Register};
use super::{Layout, check_layout, folders};
use crate::config::Arguments;
use crate::secret;
use crate::store::data_dir;

/// Prepares the machine, starts the launcher, and runs this same command as the server's account.
pub fn hand_over(arguments: &Arguments) -> Result<Infallible> {
    let Layout {
        binary,
        data_dir,
        workspace,
        team_group,
    } = check_layout(arguments)?;
    ensure!(
        !data_dir::is_claimed(&data_dir),
        "another server is using {}",
        data_dir.display()
    );
    ensure!(
        !Folder::existing(&data_dir)?
            .iter()
            .any(|folder| matches!(folder.fate(), Ok(Fate::Held))),
        "shells of the one-account server are still running; start it once more as it was, and stop it with --on-stop end"
    );
    Register::read(&arguments.server_account)?.restore();
    let server = register::server_account(&arguments.server_account)?;
    let team_gid = register::team_group(&team_group)?;
    std::fs::create_dir_all(&data_dir)
        .with_context(|| format!("cannot make {}", data_dir.display()))?;
    for (folder, changed) in [
        (&data_dir, folders::give(&data_dir, &server)),
        (&workspace, folders::share(&workspace, team_gid)),
    ] {
        let failures =
            changed.with_context(|| format!("cannot change who may use {}", folder.display()))?;
        if failures > 0 {
            eprintln!(
                "neural-terminal: {failures} things in {} keep their owner and mode",
                folder.display()
            );
        }
    }

    let name = secret::random();
    let listener = UnixListener::bind_addr(&LauncherLink::address(&name)?)?;
    let charter = Charter {
        binary: binary.clone(),
        server_pid: std::process::id(),
        server_account: arguments.server_account.clone(),
        team_gid,
        mapped: arguments.map_account.clone(),
    };
    let mut launcher = Command::new(&binary);
    launcher
        .args(["launcher", &serde_json::to_string(&charter)?])
        .env_clear()
        .current_dir("/");
    // A Ctrl+C is for the server, which still needs the launcher while it stops.
    launcher
        .stdin(OwnedFd::from(listener))
        .stdout(Stdio::null())
        .process_group(0);
    launcher.spawn().context("cannot start the launcher")?;
    drop(launcher);

    server.assume_with_low_ports()?;
    let mut command = Command::new(&binary);
    command
        .args(std::env::args_os().skip(1))
        .env(VARIABLE, LauncherLink::describe(&name, arguments)?);
    command
        .env("HOME", &data_dir)
        .env("USER", server.name())
        .env("LOGNAME", server.name());
    Err(command.exec())
        .with_context(|| format!("cannot run {} as {}", binary.display(), server.name()))
}
