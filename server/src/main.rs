//! `neural-terminal`: real shells in the browser.

use std::process::ExitCode;

fn main() -> ExitCode {
    match server::run(server::Arguments::from_process()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("neural-terminal: {error:#}");
            ExitCode::FAILURE
        }
    }
}
