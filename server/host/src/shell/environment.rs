//! The environment that shells get: an allowlist, so that the server's secrets stay out of it.

use std::ffi::OsString;
use std::path::PathBuf;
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
/// What tools need in order to get out of a company's network.
const CERTIFICATES: [&str; 12] = [
    "AWS_CA_BUNDLE",
    "CARGO_HTTP_CAINFO",
    "CODEX_CA_CERTIFICATE",
    "CURL_CA_BUNDLE",
    "DENO_CERT",
    "GIT_SSL_CAINFO",
    "NODE_EXTRA_CA_CERTS",
    "NODE_USE_SYSTEM_CA",
    "PIP_CERT",
    "REQUESTS_CA_BUNDLE",
    "SSL_CERT_DIR",
    "SSL_CERT_FILE",
];
/// In either letter case, like [`NO_PROXY`].
const PROXIES: [&str; 5] = [
    "all_proxy",
    "ftp_proxy",
    "http_proxy",
    "https_proxy",
    "node_use_env_proxy",
];
const NO_PROXY: [&str; 2] = ["no_proxy", "NO_PROXY"];
const LOOPBACK: [&str; 3] = ["localhost", "127.0.0.1", "::1"];
/// Where agents keep their settings and sign-ins.
const AGENT_HOMES: [&str; 5] = [
    "CLAUDE_CONFIG_DIR",
    "CODEX_HOME",
    "GEMINI_CLI_HOME",
    "OPENCODE_CONFIG",
    "OPENCODE_CONFIG_DIR",
];
const FIXED: [(&str, &str); 4] = [
    ("TERM", "xterm-256color"),
    ("COLORTERM", "truecolor"),
    ("TERM_PROGRAM", "NeuralTerminal"),
    ("TERM_PROGRAM_VERSION", env!("CARGO_PKG_VERSION")),
];

/// `PATH`, and after it `~/.local/bin`, where an account installs programs without root. A service
/// manager's `PATH` leaves that out.
pub fn search_path() -> OsString {
    let mut path =
        std::env::var_os("PATH").unwrap_or_else(|| "/usr/local/bin:/usr/bin:/bin".into());
    let own = dirs::home_dir().map(|home| home.join(".local/bin"));
    if let Some(own) = own.filter(|own| std::env::split_paths(&path).all(|folder| folder != *own)) {
        path.push(":");
        path.push(own);
    }
    path
}

/// Where this account has a program installed, if it has.
pub fn find_program(name: &str) -> Option<PathBuf> {
    which::which_in(name, Some(search_path()), "/").ok()
}

/// Whether shells get this variable without being named in a setting.
pub fn is_inherited(name: &str) -> bool {
    let lists: [&[&str]; 4] = [&ALLOWED, &CERTIFICATES, &NO_PROXY, &AGENT_HOMES];
    lists.iter().any(|list| list.contains(&name))
        || is_proxy(name)
        || name.starts_with("XDG_")
        || is_locale(name)
}

/// Whether it describes the account that this process runs as, and so must not pass to another.
pub fn is_personal(name: &str) -> bool {
    let own = ["HOME", "LOGNAME", "SSH_AUTH_SOCK", "TMPDIR", "USER"];
    own.contains(&name) || AGENT_HOMES.contains(&name) || name.starts_with("XDG_")
}

fn is_proxy(name: &str) -> bool {
    PROXIES.iter().any(|proxy| proxy.eq_ignore_ascii_case(name))
}

/// An agent calls the server on loopback, which a proxy could not reach, and must not see.
fn keep_loopback_off_proxy(environment: &mut Vec<(OsString, OsString)>) {
    if !environment
        .iter()
        .any(|(name, _)| name.to_str().is_some_and(is_proxy))
    {
        return;
    }
    let given: Vec<_> = environment
        .extract_if(.., |(name, _)| NO_PROXY.iter().any(|own| name == own))
        .map(|(_, hosts)| hosts.to_string_lossy().into_owned())
        .collect();
    let mut hosts = Vec::new();
    for host in given
        .iter()
        .flat_map(|hosts| hosts.split(','))
        .map(str::trim)
        .chain(LOOPBACK)
    {
        if !host.is_empty() && !hosts.contains(&host) {
            hosts.push(host);
        }
    }
    // The wildcard counts only when it stands alone.
    let hosts = if hosts.contains(&"*") {
        "*".into()
    } else {
        hosts.join(",")
    };
    environment.extend(NO_PROXY.map(|name| (name.into(), hosts.clone().into())));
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
    let mut environment = std::env::vars_os()
        .filter(|(name, _)| name.to_str().is_some_and(is_allowed))
        .chain(
            FIXED
                .into_iter()
                .chain(locale)
                .map(|(name, value)| (name.into(), value.into())),
        )
        .collect();
    keep_loopback_off_proxy(&mut environment);
    environment
}

/// A locale can be named and yet not be installed, which only the C library knows.
fn locale_is_utf8() -> bool {
    let output = Command::new("locale").arg("charmap").output();
    output.is_ok_and(|output| output.stdout == b"UTF-8\n" && output.stderr.is_empty())
}
