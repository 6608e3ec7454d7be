//! The log, on standard error.

use std::io::IsTerminal;

use tracing::level_filters::LevelFilter;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

use crate::config::{Arguments, LogFormat};

pub fn start(arguments: &Arguments) {
    // These libraries log whole messages, which hold terminal output, or a line for each key.
    let quiet = ["agent_client_protocol", "h2", "rmcp"].map(|target| (target, LevelFilter::OFF));
    let filter = Targets::new()
        .with_default(arguments.log_level)
        .with_targets(quiet);
    let logs = tracing_subscriber::fmt::layer().with_writer(std::io::stderr);
    let logs = match arguments.log_format {
        LogFormat::Text => logs
            .with_target(false)
            .with_ansi(std::io::stderr().is_terminal())
            .boxed(),
        LogFormat::Json => logs.json().boxed(),
    };
    tracing_subscriber::registry()
        .with(logs)
        .with(filter)
        .init();
}
