//! What the binary can do beside serving.

use std::ffi::OsString;
use std::net::SocketAddr;
use std::path::PathBuf;

use clap::Subcommand;
use url::Url;

use super::values::origin;

#[derive(Subcommand)]
pub enum Command {
    /// Print a new one-use sign-in link
    Link {
        /// The name or id of the person to sign in [default: the first administrator]
        user: Option<String>,
    },
    /// Add a person and print their sign-in link
    Invite {
        /// The name that teammates will see
        name: String,
        /// Make them an administrator
        #[arg(long)]
        admin: bool,
    },
    /// Check the settings and this machine, and say how to fix what is wrong
    Doctor,
    /// Have the running server run its binary afresh, with these flags over its own. Shells live
    Restart,
    /// Offer this machine to a server, for terminals. The first time, set NEURAL_LABS_HOST_TOKEN
    Host {
        /// The server's address, such as https://terminal.example.com
        #[arg(long, value_name = "URL", env = "NEURAL_LABS_SERVER", value_parser = origin)]
        server: Url,
    },
    /// Inside a terminal: call its person, with this message
    Notify {
        #[arg(
            value_name = "TEXT",
            required = true,
            trailing_var_arg = true,
            allow_hyphen_values = true
        )]
        words: Vec<String>,
    },
    /// Inside a terminal: show its person a file, or offer them a web address
    Open {
        #[arg(value_name = "PATH|URL")]
        target: String,
    },
    /// What a server runs before a restart, to learn whether this binary could take its place.
    #[command(hide = true)]
    CheckRestart {
        /// Where the server listens, with its `--listen` first.
        held: Vec<SocketAddr>,
    },
    /// What a server runs as the host of its own machine.
    #[command(hide = true)]
    LocalHost {
        /// Present if the host has an account to itself.
        #[arg(long)]
        server_uid: Option<u32>,
        id: String,
        data: PathBuf,
        workspace: PathBuf,
        program: PathBuf,
        arguments: Vec<OsString>,
    },
    /// What stays root under `--run-as person`.
    #[command(hide = true)]
    Launcher { charter: String },
    /// What the launcher runs for each of the server's errands.
    #[command(hide = true)]
    Usher { account: String, team_gid: u32 },
}
