//! What a web app and a browser get of each other's headers. The app is to think that it is on
//! localhost, and must learn and change nothing of ours.

use axum::http::{HeaderMap, HeaderName, HeaderValue, header};
use url::{Position, Url};

const PLAIN_COOKIE: &str = "neural_preview";
const SECURE_COOKIE: &str = "__Host-neural_preview";
/// Of one connection, and not of the message.
const HOP_BY_HOP: [&str; 5] = [
    "connection",
    "keep-alive",
    "proxy-connection",
    "te",
    "upgrade",
];
/// What a proxy in front of us says of the person.
const OF_PROXIES: [&str; 6] = [
    "cf-access-",
    "forwarded",
    "tailscale-",
    "x-auth-request-",
    "x-forwarded-",
    "x-neural-labs-",
];
/// These would reach beyond the app's own name.
const OF_WHOLE_SITE: [&str; 2] = ["clear-site-data", "strict-transport-security"];

pub fn cookie_name(origin: &Url) -> &'static str {
    if origin.scheme() == "https" {
        SECURE_COOKIE
    } else {
        PLAIN_COOKIE
    }
}

fn is_ours(cookie: &str) -> bool {
    let name = cookie
        .split('=')
        .next()
        .unwrap_or_default()
        .trim()
        .trim_start_matches("__Host-");
    ["neural_session", PLAIN_COOKIE].contains(&name)
}

fn remove_where(headers: &mut HeaderMap, is_unwanted: impl Fn(&str) -> bool) {
    let unwanted: Vec<_> = headers
        .keys()
        .filter(|name| is_unwanted(name.as_str()))
        .cloned()
        .collect();
    unwanted.iter().for_each(|name| _ = headers.remove(name));
}

/// Each value of a header becomes what `change` returns, or goes.
fn rewrite(headers: &mut HeaderMap, name: HeaderName, change: impl Fn(&str) -> Option<String>) {
    let values = headers
        .get_all(&name)
        .iter()
        .map(|value| String::from_utf8_lossy(value.as_bytes()));
    let changed: Vec<_> = values
        .filter_map(|value| HeaderValue::try_from(change(&value)?).ok())
        .collect();
    headers.remove(&name);
    changed
        .into_iter()
        .for_each(|value| _ = headers.append(&name, value));
}

fn without(parts: &str, is_unwanted: impl Fn(&str) -> bool) -> String {
    parts
        .split(';')
        .map(str::trim)
        .filter(|part| !is_unwanted(part))
        .collect::<Vec<_>>()
        .join("; ")
}

pub struct Translation {
    pub origin: Url,
    pub port: u16,
}

impl Translation {
    pub fn for_app(&self, headers: &mut HeaderMap) {
        let is_upgrade = headers.contains_key(header::UPGRADE);
        remove_where(headers, |name| {
            !is_upgrade && HOP_BY_HOP.contains(&name)
                || OF_PROXIES.iter().any(|start| name.starts_with(start))
        });
        let local = format!("localhost:{}", self.port);
        rewrite(headers, header::HOST, |_| Some(local.clone()));
        let origin = self.origin.origin().ascii_serialization();
        for name in [header::ORIGIN, header::REFERER] {
            rewrite(headers, name, |url| {
                Some(format!("http://{local}{}", url.strip_prefix(&origin)?))
            });
        }
        rewrite(headers, header::COOKIE, |cookies| {
            Some(without(cookies, is_ours)).filter(|rest| !rest.is_empty())
        });
    }

    pub fn for_browser(&self, headers: &mut HeaderMap, is_upgrade: bool) {
        remove_where(headers, |name| {
            !is_upgrade && HOP_BY_HOP.contains(&name) || OF_WHOLE_SITE.contains(&name)
        });
        rewrite(headers, header::SET_COOKIE, |cookie| {
            let (pair, attributes) = cookie.split_once(';').unwrap_or((cookie, ""));
            let attributes = without(attributes, |part| {
                part.to_ascii_lowercase().starts_with("domain")
            });
            (!is_ours(pair)).then(|| format!("{pair}; {attributes}"))
        });
        rewrite(headers, header::LOCATION, |location| {
            let is_own = |url: &Url| {
                url.port_or_known_default() == Some(self.port)
                    && protocol::is_own_machine(url.host_str().unwrap_or_default())
            };
            Some(match Url::parse(location).ok().filter(is_own) {
                Some(url) => {
                    self.origin.origin().ascii_serialization() + &url[Position::BeforePath..]
                }
                None => location.into(),
            })
        });
    }
}
