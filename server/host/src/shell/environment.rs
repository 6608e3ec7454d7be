//! The environment that shells get: an allowlist, so that the server's secrets stay out of it.

use std::ffi::OsString;
use std::process::Command;

const ALLOWED: [&str; 12] = [
    "EDITOR",
    "HOME",
    "HOSTNAME",
    "LANGUAGE",
    "LOGNAME",
    "PAGER",
    "PATH",
    "SSH_AUTH_SOCK",
    "TMPDIR",
    "TZ",
    "USER",
    "VISUAL",
];
const FIXED: [(&str, &str); 4] = [
    ("TERM", "xterm-256color"),
    ("COLORTERM", "truecolor"),
    ("TERM_PROGRAM", "NeuralTerminal"),
    ("TERM_PROGRAM_VERSION", env!("CARGO_PKG_VERSION")),
];

/// Whether shells get this variable without being named in a setting.
pub fn is_inherited(name: &str) -> bool {
    ALLOWED.contains(&name) || name.starts_with("XDG_") || is_locale(name)
}

fn is_locale(name: &str) -> bool {
    name == "LANG" || name.starts_with("LC_")
}

pub fn inherited(also: &[String]) -> Vec<(OsString, OsString)> {
    let keeps_locale = locale_is_utf8();
    let is_allowed = |name: &str| {
        is_inherited(name) && (keeps_locale || !is_locale(name))
            || also.iter().any(|allowed| allowed == name)
    };
    let locale = (!keeps_locale).then_some(("LANG", "C.UTF-8"));
    std::env::vars_os()
        .filter(|(name, _)| name.to_str().is_some_and(is_allowed))
        .chain(
            FIXED
                .into_iter()
                .chain(locale)
                .map(|(name, value)| (name.into(), value.into())),
        )
        .collect()
}

/// A locale can be named and yet not be installed, which only the C library knows.
fn locale_is_utf8() -> bool {
    let output = Command::new("locale").arg("charmap").output();
    output.is_ok_and(|output| output.stdout == b"UTF-8\n" && output.stderr.is_empty())
}
