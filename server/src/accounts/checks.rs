//! What must hold for accounts to be kept apart. Nothing here changes the machine.

use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use nix::unistd::Group;

use super::Account;
use super::register::{self, HOMES};
use crate::config::{Arguments, paths};
use crate::store::DATABASE;

/// Sharing one of these, or a folder above it, would give the machine away.
const SYSTEM_FOLDERS: [&str; 9] = [
    "/opt",
    "/root",
    "/run",
    "/srv",
    "/tmp",
    "/usr/local",
    "/var/lib",
    "/var/tmp",
    HOMES,
];
/// So would sharing anything in these.
const SYSTEM_TREES: [&str; 9] = [
    "/boot",
    "/dev",
    "/etc",
    "/proc",
    "/sys",
    "/usr/bin",
    "/usr/lib",
    "/usr/local/bin",
    "/usr/sbin",
];

/// The places that root acts on, each found safe.
pub struct Layout {
    /// As it was run, so that a symbolic link is followed afresh.
    pub binary: PathBuf,
    pub data_dir: PathBuf,
    pub workspace: PathBuf,
    pub team_group: String,
}

pub fn check_layout(arguments: &Arguments) -> Result<Layout> {
    ensure!(
        nix::unistd::geteuid().is_root(),
        "--run-as person needs root, to make an account for each person and to start their shells under it; the web server itself then gives root up"
    );
    register::tool("useradd")?;
    check_accounts(arguments)?;
    let binary = paths::own_binary().context("cannot find the server's own binary")?;
    let real_binary = binary.canonicalize()?;
    require_roots_alone(&real_binary)
        .and_then(|()| require_roots_alone(&binary.parent().unwrap_or(&binary).canonicalize()?))
        .context("root runs this binary for every account, so install it in a place such as /usr/local/bin")?;
    let data_dir = data_dir(arguments).context(
        "choose a --data-dir such as /var/lib/neural-terminal, and move an existing one there",
    )?;
    let team_group = format!("{}-team", arguments.server_account);
    let workspace = workspace(arguments, &team_group, [&real_binary, &data_dir])
        .context("every member can write to the workspace, so give a --workspace-root of its own, such as /srv/workspace")?;
    Ok(Layout {
        binary,
        data_dir,
        workspace,
        team_group,
    })
}

/// What root's own checks would pass, and yet would fail, or be exposed, under other accounts.
pub fn layout_warning(arguments: &Arguments, programs: &[PathBuf]) -> Option<String> {
    let open_home = arguments
        .map_account
        .iter()
        .filter_map(|(_, name)| Some(Account::named(name).ok()?.home()))
        .find(|home| require_passable(home).is_ok());
    if let Some(home) = open_home {
        return Some(format!(
            "every member can enter {0}; run: chmod o= {0}",
            home.display()
        ));
    }
    let mut real_programs = programs
        .iter()
        .filter_map(|program| program.canonicalize().ok());
    if let Some(error) =
        real_programs.find_map(|program| program.ancestors().try_for_each(require_passable).err())
    {
        return Some(format!(
            "{error}; install the shell and the agent for everyone"
        ));
    }
    let key = arguments.tls_key.as_ref()?.canonicalize().ok()?;
    let is_closed = |path: &&Path| {
        path.metadata().is_ok_and(|file| {
            file.uid() == 0
                && (file.gid() == 0 || file.mode() & 0o070 == 0)
                && file.mode() & 0o007 == 0
        })
    };
    let closed = key.ancestors().find(is_closed)?;
    Some(format!(
        "only root can get at {}, and {} must read --tls-key",
        closed.display(),
        arguments.server_account
    ))
}

fn check_accounts(arguments: &Arguments) -> Result<()> {
    let server =
        Account::find(&arguments.server_account).context("choose another --server-account")?;
    let mut taken: Vec<_> = server.iter().map(Account::uid).collect();
    for (_, name) in &arguments.map_account {
        let uid = Account::named(name).context("correct --map-account")?.uid();
        ensure!(
            !taken.contains(&uid),
            "--map-account gives away {name}, which is the server's account or another person's"
        );
        taken.push(uid);
    }
    Ok(())
}

fn data_dir(arguments: &Arguments) -> Result<PathBuf> {
    let given = arguments.data_dir()?;
    let nearest = given
        .ancestors()
        .find(|path| path.exists())
        .unwrap_or(&given);
    let folder = nearest
        .canonicalize()?
        .join(given.strip_prefix(nearest)?)
        .components()
        .collect::<PathBuf>();
    // The server goes by the name that it was given.
    for path in [&given, &folder] {
        let above = path
            .ancestors()
            .skip(1)
            .find(|path| path.exists())
            .context("it cannot be /")?;
        require_roots_alone(&above.canonicalize()?)?;
    }
    let is_ours = || {
        Ok::<_, anyhow::Error>(
            folder.join(DATABASE).exists()
                || folder
                    .read_dir()?
                    .all(|entry| entry.is_ok_and(|entry| entry.file_name() == "lost+found")),
        )
    };
    ensure!(
        !folder.exists() || is_ours()?,
        "{} holds other things, and would be given to the server's account",
        folder.display()
    );
    Ok(folder)
}

fn workspace(arguments: &Arguments, team_group: &str, private: [&Path; 2]) -> Result<PathBuf> {
    let given = std::path::absolute(arguments.given_workspace().context("none was given")?)?;
    let folder = arguments.workspace_root()?;
    let shown = folder.display();
    if let Some(inner) = SYSTEM_FOLDERS
        .iter()
        .map(Path::new)
        .chain(private)
        .find(|inner| inner.starts_with(&folder))
    {
        bail!("{shown} is, or holds, {}", inner.display());
    }
    if let Some(outer) = SYSTEM_TREES
        .iter()
        .map(Path::new)
        .chain(private)
        .find(|outer| folder.starts_with(outer))
    {
        bail!("{shown} is in {}", outer.display());
    }
    // Once it is shared, a member could otherwise keep the server from starting.
    let is_shared = Group::from_name(team_group)?.is_some_and(|group| {
        folder
            .metadata()
            .is_ok_and(|folder| folder.gid() == group.gid.as_raw())
    });
    let is_home = [".ssh", ".bash_history", ".zsh_history", ".bash_logout"]
        .iter()
        .any(|name| folder.join(name).exists());
    ensure!(is_shared || !is_home, "{shown} looks like someone's home");
    // Or someone could put a link in its place, and have root share what that leads to.
    for above in given.ancestors().skip(1).chain(folder.parent()) {
        require_roots_alone(&above.canonicalize()?)?;
    }
    Ok(folder)
}

/// For a path with no link in it: all accounts can reach it, and none but root can replace it.
fn require_roots_alone(path: &Path) -> Result<()> {
    for step in path.ancestors() {
        let file = step.metadata()?;
        let is_sticky = file.is_dir() && file.mode() & 0o1000 != 0;
        let is_writable = file.mode() & 0o002 != 0 || file.mode() & 0o020 != 0 && file.gid() != 0;
        ensure!(
            file.uid() == 0 && (is_sticky || !is_writable),
            "others than root can change {}",
            step.display()
        );
        require_passable(step)?;
    }
    Ok(())
}

fn require_passable(path: &Path) -> Result<()> {
    ensure!(
        path.metadata()?.mode() & 0o001 != 0,
        "other accounts cannot get at {}",
        path.display()
    );
    Ok(())
}
