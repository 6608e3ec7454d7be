//! Neural Terminal's server. The binary only calls [`run`]; tests start a [`Server`] in their own
//! process. `docs/architecture.md` gives the order in which these modules may import each other.

mod access;
mod accounts;
mod alshival;
mod attention;
mod channels;
mod commands;
mod config;
mod directory;
mod doctor;
mod files;
mod hosts;
mod logging;
mod machines;
mod markdown;
mod metrics;
mod names;
mod news;
mod people;
mod previews;
mod push;
mod qr;
mod rate_limit;
mod reach;
mod requests;
mod restart;
mod rooms;
mod secret;
mod serve;
mod server;
mod sharing;
mod store;
mod terminals;
mod text;
mod web;

use config::Command;
pub use config::{Arguments, OnStop};
pub use hosts::Hosting;
pub use server::Server;

/// Does what the command line asks, and returns when that is done.
pub fn run(arguments: Arguments) -> anyhow::Result<()> {
    match &arguments.command {
        Some(Command::Link { user }) => commands::link(&arguments.data_dir()?, user.as_deref()),
        Some(Command::Invite { name, admin }) => {
            commands::invite(&arguments.data_dir()?, name, *admin)
        }
        Some(Command::Doctor) => doctor::run(&arguments),
        Some(Command::Restart) => restart::request(&arguments),
        Some(Command::CheckRestart { held }) => restart::check(&arguments, held),
        Some(Command::Notify { words }) => host::notify::notify(&words.join(" ")),
        Some(Command::Open { target }) => host::notify::open(target),
        Some(Command::Host { server }) => {
            logging::start(&arguments);
            let token = config::secret(host::remote::TOKEN_VARIABLE)?;
            host::remote::run(server, token, arguments.host_settings()?)
        }
        Some(Command::LocalHost {
            id,
            data,
            workspace,
            program,
            arguments: words,
            server_uid,
        }) => {
            let shell = host::ShellSettings {
                program: program.clone(),
                arguments: words.clone(),
                is_plain: arguments.shell_profile == config::ShellProfile::Plain,
                pass_env: arguments.pass_env.clone(),
                job_env: arguments.agent_env.clone(),
            };
            let settings = host::Settings {
                data_dir: data.clone(),
                workspace_root: workspace.clone(),
                shell,
                tenancy: server_uid
                    .zip(dirs::home_dir())
                    .map(|(server_uid, home)| host::Tenancy { server_uid, home }),
            };
            host::local::run(id.as_str().into(), settings)
        }
        Some(Command::Launcher { charter }) => accounts::launcher::run(charter),
        Some(Command::Usher { account, team_gid }) => hosts::usher::run(account, *team_gid),
        None if arguments.run_as == config::RunAs::Person
            && !accounts::LauncherLink::is_inherited() =>
        {
            match accounts::setup::hand_over(&arguments)? {}
        }
        None => serve::run(&arguments),
    }
}
