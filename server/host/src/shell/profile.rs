//! The maintained profile, and how each shell is made to read it.

use std::ffi::OsString;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use crate::private::create_folder;

/// They are written to the data folder, never over anyone's dotfiles.
const FILES: [(&str, &str); 15] = [
    ("pause.sh", include_str!("../../profile/pause.sh")),
    ("history.sh", include_str!("../../profile/history.sh")),
    ("tidy.sh", include_str!("../../profile/tidy.sh")),
    (".zshenv", include_str!("../../profile/zshenv")),
    (".zshrc", include_str!("../../profile/zshrc")),
    ("dotfiles.zsh", include_str!("../../profile/dotfiles.zsh")),
    ("once.zsh", include_str!("../../profile/once.zsh")),
    ("job.zsh", include_str!("../../profile/job.zsh")),
    ("nested.zsh", include_str!("../../profile/nested.zsh")),
    ("keys.zsh", include_str!("../../profile/keys.zsh")),
    ("prompt.zsh", include_str!("../../profile/prompt.zsh")),
    ("marks.zsh", include_str!("../../profile/marks.zsh")),
    ("bashrc", include_str!("../../profile/bashrc")),
    ("bashenv", include_str!("../../profile/bashenv")),
    ("marks.fish", include_str!("../../profile/marks.fish")),
];

pub const BROWSER: &str = "browser";
const PROGRAMS: [(&str, &str); 2] = [
    ("launchers/tmux", include_str!("../../profile/launcher.sh")),
    (BROWSER, include_str!("../../profile/browser.sh")),
];

/// What a shell is started with.
#[derive(Clone, Default)]
pub struct Launch {
    pub arguments: Vec<OsString>,
    pub variables: Vec<(OsString, OsString)>,
}

pub struct Launches {
    pub terminal: Launch,
    /// For running one command with no terminal.
    pub job: Launch,
    /// Fish keeps its history itself, by a name.
    pub names_history: bool,
}

fn launch(arguments: &[&str], variables: &[(&str, &Path)]) -> Launch {
    Launch {
        arguments: arguments.iter().map(Into::into).collect(),
        variables: variables
            .iter()
            .map(|(name, value)| (name.into(), value.into()))
            .collect(),
    }
}

impl Launches {
    /// For a shell with no profile, which is run as it was given.
    pub fn as_given(arguments: Vec<OsString>) -> Self {
        let terminal = Launch {
            arguments,
            variables: Vec::new(),
        };
        let job = if terminal.arguments.is_empty() {
            launch(&["-l"], &[])
        } else {
            terminal.clone()
        };
        Self {
            terminal,
            job,
            names_history: false,
        }
    }

    /// `is_plain` leaves out `~/.zprofile` and `~/.zshrc`, and leaves Fish alone.
    pub fn with_profile(program: &Path, folder: &Path, is_plain: bool) -> Self {
        let (terminal, job) = match program.file_name().and_then(|name| name.to_str()) {
            Some("zsh") => {
                let plain = is_plain.then_some(("NEURAL_TERMINAL_PLAIN", Path::new("1")));
                let variables: Vec<_> = [("ZDOTDIR", folder)].into_iter().chain(plain).collect();
                (
                    launch(&["-i"], &variables),
                    launch(&["-l", "-i"], &variables),
                )
            }
            Some("bash") => {
                let arguments = vec!["--rcfile".into(), folder.join("bashrc").into(), "-i".into()];
                // Terminals do not read /etc/profile either, and on Debian it replaces PATH.
                let job = launch(
                    &["--noprofile", "-l"],
                    &[("BASH_ENV", &folder.join("bashenv"))],
                );
                (
                    Launch {
                        arguments,
                        variables: Vec::new(),
                    },
                    job,
                )
            }
            Some("fish") if !is_plain => {
                let read = "source $NEURAL_TERMINAL_MARKS; set --erase NEURAL_TERMINAL_MARKS";
                let terminal = launch(
                    &["-i", "--init-command", read],
                    &[("NEURAL_TERMINAL_MARKS", &folder.join("marks.fish"))],
                );
                return Self {
                    terminal,
                    job: launch(&["-l"], &[]),
                    names_history: true,
                };
            }
            _ => return Self::as_given(Vec::new()),
        };
        Self {
            terminal,
            job,
            names_history: false,
        }
    }
}

pub fn install(folder: &Path) -> std::io::Result<()> {
    create_folder(&folder.join("launchers"))?;
    for (name, text) in PROGRAMS {
        write(&folder.join(name), text)?;
        fs::set_permissions(folder.join(name), fs::Permissions::from_mode(0o700))?;
    }
    FILES
        .iter()
        .try_for_each(|(name, text)| write(&folder.join(name), text))
}

/// An older host's shells may be reading the file, and a full disk must not empty it.
fn write(path: &Path, text: &str) -> std::io::Result<()> {
    if fs::read(path).is_ok_and(|present| present == text.as_bytes()) {
        return Ok(());
    }
    let fresh = path.with_added_extension("new");
    fs::write(&fresh, text)?;
    fs::rename(fresh, path)
}
