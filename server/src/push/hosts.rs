//! Where the server may post. Anyone signed in can give an address, so it is never just anywhere.

use anyhow::{Context, Result};
use protocol::{ApiError, ErrorCode};
use url::{Host, Url};

/// Chrome's, Chromium's, Firefox's, Safari's and Edge's. A dot in front stands for any name under it.
const BROWSERS: [&str; 5] = [
    "fcm.googleapis.com",
    "jmt17.google.com",
    ".push.services.mozilla.com",
    ".push.apple.com",
    ".notify.windows.com",
];
const NTFY: &str = "ntfy.sh";
const URL_BYTES: usize = 2048;

/// From `--push-hosts`. One with no port allows any.
pub struct PushHosts(Vec<(Host, Option<u16>)>);

impl PushHosts {
    pub fn new(entries: &[String]) -> Result<Self> {
        let parse = |entry: &String| {
            // A scheme with no usual port, so that `:443` is kept.
            let bare = entry.split_once("://").map_or(&**entry, |(_, rest)| rest);
            let url = Url::parse(&format!("push://{bare}")).ok();
            let parsed = url.and_then(|url| Some((Host::parse(url.host_str()?).ok()?, url.port())));
            parsed.with_context(|| {
                format!("--push-hosts has {entry}, which is not HOST or HOST:PORT")
            })
        };
        entries
            .iter()
            .filter(|entry| !entry.is_empty())
            .map(parse)
            .collect::<Result<_>>()
            .map(Self)
    }

    pub fn check(&self, address: &str) -> Result<Url, ApiError> {
        let url = Url::parse(address)
            .ok()
            .filter(|url| url.as_str().len() <= URL_BYTES);
        let url = url.ok_or_else(|| {
            ErrorCode::BadInput.with("The address is not a URL of at most 2,048 bytes.")
        })?;
        let is_listed = self.0.iter().any(|(host, port)| {
            url.host().is_some_and(|own| own == *host)
                && port.is_none_or(|port| url.port_or_known_default() == Some(port))
        });
        let name = url.host_str().unwrap_or_default();
        let is_known =
            |known: &str| name == known || known.starts_with('.') && name.ends_with(known);
        let is_usual = url.port().is_none() && (name == NTFY || BROWSERS.into_iter().any(is_known));
        if !is_listed && !is_usual {
            return Err(ErrorCode::BadInput.with(format!("This server does not send notices to {name}. Whoever runs it can allow that with --push-hosts.")));
        }
        match url.scheme() {
            "https" => Ok(url),
            "http" if crate::config::is_loopback(&url) => Ok(url),
            _ => Err(ErrorCode::BadInput.with("The address must start with https://.")),
        }
    }

    /// A topic's address, as people copy or type it, with or without its scheme.
    pub fn check_ntfy(&self, typed: &str) -> Result<Url, ApiError> {
        let whole = || {
            ErrorCode::BadInput.with("Give the whole address, which ends with a topic of up to 64 letters, digits, - and _, as in https://ntfy.sh/my-topic.")
        };
        let mut url = match typed {
            _ if typed.contains("://") => self.check(typed)?,
            _ if typed.contains('/') => self.check(&format!("https://{typed}"))?,
            _ => return Err(whole()),
        };
        let path = url.path().trim_end_matches('/').to_owned();
        let topic = path.rsplit('/').next().unwrap_or_default();
        let is_allowed = |letter: char| letter.is_ascii_alphanumeric() || "-_".contains(letter);
        if !(1..=64).contains(&topic.len()) || !topic.chars().all(is_allowed) {
            return Err(whole());
        }
        url.set_path(&path);
        url.set_fragment(None);
        Ok(url)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn hosts() -> PushHosts {
        PushHosts::new(&["https://Ntfy.Example.com/", "127.0.0.1:8080", ""].map(Into::into))
            .unwrap()
    }

    #[test]
    fn only_push_services_and_listed_hosts_are_posted_to() {
        for address in [
            "https://fcm.googleapis.com/fcm/send/a",
            "https://web.push.apple.com/a",
            "https://updates.push.services.mozilla.com/wpush/v2/a",
            "https://ntfy.example.com:8443/a",
            "http://127.0.0.1:8080/a",
        ] {
            assert!(hosts().check(address).is_ok(), "{address}");
        }
        for address in [
            "http://fcm.googleapis.com/a",
            "https://fcm.googleapis.com:22/a",
            "https://fcm.googleapis.com.example/a",
            "https://fcm.googleapis.com@other.example/a",
            "https://notpush.apple.com/a",
            "http://ntfy.example.com/a",
            "http://127.0.0.1:8081/a",
            "file:///a",
            "",
        ] {
            assert!(hosts().check(address).is_err(), "{address}");
        }
    }

    #[test]
    fn a_topic_is_taken_as_people_type_it() {
        for typed in ["ntfy.sh/builds/", "HTTPS://NTFY.SH/builds#a"] {
            assert_eq!(
                hosts().check_ntfy(typed).unwrap().as_str(),
                "https://ntfy.sh/builds"
            );
        }
        for typed in ["builds", "ntfy.sh/", "ntfy.sh/my builds"] {
            assert!(hosts().check_ntfy(typed).is_err(), "{typed}");
        }
    }
}
