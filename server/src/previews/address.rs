//! Which origin a web app has. Browsers send a cookie to every port of a host, so it is a name.

use protocol::{ApiError, ErrorCode, TerminalId};
use url::Url;

use crate::config::Origins;

const LOCALHOST: &str = "localhost";
const NO_ORIGIN: &str = "A web app needs an address of its own, and this server has none to give. Start it with --preview-origin, \
    such as https://preview.example.com, where every name under that one leads here. Or forward the server's port with ssh -L, and use localhost.";

#[derive(Clone, Debug, PartialEq)]
pub struct WebApp {
    pub terminal_id: TerminalId,
    pub port: u16,
}

pub struct Addresses {
    origins: Origins,
    /// Previews are at the names under it.
    parent: Option<Url>,
}

fn is_local(url: &Url) -> bool {
    crate::config::is_loopback(url)
        || url
            .domain()
            .is_some_and(|name| name.ends_with(".localhost"))
}

impl Addresses {
    pub fn new(origins: Origins, parent: Option<Url>) -> Self {
        Self { origins, parent }
    }

    /// For someone who reaches the server by this `Host`.
    pub fn origin_for(&self, app: &WebApp, host: &str) -> Result<Url, ApiError> {
        let came_by = Url::parse(&format!("http://{host}")).ok().filter(is_local);
        let mut url = match (came_by, &self.parent) {
            (Some(local), _) => {
                let mut url = local;
                let _ = url.set_host(Some(LOCALHOST));
                url
            }
            // Without its prefix, our cookie could be replaced from a neighbouring name.
            (None, Some(_)) if !self.origins.is_https() => {
                return Err(ErrorCode::WrongState
                    .with("Web apps open only when the server's own address is HTTPS."));
            }
            (None, Some(parent)) => parent.clone(),
            (None, None) => return Err(ErrorCode::WrongState.with(NO_ORIGIN)),
        };
        let name = format!(
            "{}-{}.{}",
            app.port,
            app.terminal_id,
            url.host_str().unwrap_or_default()
        );
        url.set_host(Some(&name))
            .map_err(|_| ErrorCode::WrongState.with(NO_ORIGIN))?;
        Ok(url)
    }

    /// The app that a `Host` names, and its origin.
    pub fn app_at(&self, host: &str) -> Option<(WebApp, Url)> {
        let (label, rest) = host.split_once('.')?;
        let (port, id) = label.split_once('-')?;
        let is_id = id.len() == 32 && id.bytes().all(|byte| byte.is_ascii_hexdigit());
        let app = WebApp {
            port: port.parse().ok().filter(|_| is_id)?,
            terminal_id: id.to_ascii_lowercase().into(),
        };
        let under = |scheme| Url::parse(&format!("{scheme}://{rest}")).ok();
        let scheme = match &self.parent {
            Some(parent) if under(parent.scheme()).as_ref() == Some(parent) => parent.scheme(),
            _ => under("http")
                .filter(|url| url.domain() == Some(LOCALHOST))
                .map(|_| "http")?,
        };
        Some((app, Url::parse(&format!("{scheme}://{host}")).ok()?))
    }

    /// Where someone at a preview's origin is signed in.
    pub fn home_of(&self, preview: &Url) -> String {
        let is_public_local =
            Url::parse(&self.origins.public()).is_ok_and(|public| is_local(&public));
        match is_local(preview) && !is_public_local {
            true => self.origins.local(),
            false => self.origins.public(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn addresses(public: &str, parent: Option<&str>) -> Addresses {
        let origins = Origins::new(public.parse().ok(), "0.0.0.0:8000".parse().unwrap()).unwrap();
        Addresses::new(origins, parent.map(|parent| parent.parse().unwrap()))
    }

    #[test]
    fn an_apps_origin_names_it_and_no_other_host_does() {
        let id = "0123456789abcdef".repeat(2);
        let app = WebApp {
            terminal_id: id.as_str().into(),
            port: 5173,
        };
        let named = addresses("https://terminal.example.com", Some("https://example.com"));
        for (host, origin) in [
            ("[::1]:8000", format!("http://5173-{id}.localhost:8000/")),
            (
                "terminal.example.com",
                format!("https://5173-{id}.example.com/"),
            ),
        ] {
            let url = named.origin_for(&app, host).unwrap();
            assert_eq!(url.as_str(), origin);
            assert_eq!(named.app_at(url.authority()), Some((app.clone(), url)));
        }
        for host in [
            "terminal.example.com".into(),
            "1-2.example.com".into(),
            format!("5173-{id}.example.com.test"),
            format!("99999-{id}.localhost"),
        ] {
            assert_eq!(named.app_at(&host), None, "{host}");
        }
        assert!(
            addresses("https://terminal.example.com", None)
                .origin_for(&app, "terminal.example.com")
                .is_err()
        );
        assert!(
            addresses("http://terminal.example.com", Some("https://example.com"))
                .origin_for(&app, "terminal.example.com")
                .is_err()
        );
    }
}
