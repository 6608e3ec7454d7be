//! The addresses that the server answers to. Comparing `Origin` with `Host` instead would let a
//! hostile page in through DNS rebinding.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::sync::Arc;

use anyhow::{Result, ensure};
use parking_lot::RwLock;
use url::{Host, Url};

const LOOPBACK_NAMES: [&str; 3] = ["127.0.0.1", "localhost", "[::1]"];

/// Clones share the public origin, which a tunnel can change.
#[derive(Clone)]
pub struct Origins {
    public: Arc<RwLock<Url>>,
    /// The loopback names of the listening port, and any others that lead here.
    others: Vec<Url>,
    /// Where a process on this machine connects.
    listening: SocketAddr,
}

pub fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        name => name == Some(Host::Domain("localhost")),
    }
}

/// `None` if the address is only one of the machine's others.
pub fn loopback_origin(listening: SocketAddr) -> Option<String> {
    let name = match listening.ip() {
        IpAddr::V4(Ipv4Addr::LOCALHOST | Ipv4Addr::UNSPECIFIED) => "127.0.0.1",
        IpAddr::V6(Ipv6Addr::LOCALHOST | Ipv6Addr::UNSPECIFIED) => "[::1]",
        _ => return None,
    };
    Some(format!("http://{name}:{}", listening.port()))
}

fn is_named(url: &Url, host: &str) -> bool {
    Url::parse(&format!("{}://{host}", url.scheme())).as_ref() == Ok(url)
}

impl Origins {
    pub fn new(public: Option<Url>, listening: SocketAddr) -> Result<Self> {
        ensure!(
            public.is_some() || listening.ip().is_loopback(),
            "--listen is not a loopback address, so --public-origin must give the address that \
             people will type, such as https://terminal.example.com"
        );
        let public = public.map_or_else(|| Url::parse(&format!("http://{listening}")), Ok)?;
        let mut origins = Self {
            others: vec![public.clone()],
            public: Arc::new(public.into()),
            listening,
        };
        origins.accept_loopback("http")?;
        Ok(origins)
    }

    pub fn accept_loopback(&mut self, scheme: &str) -> Result<()> {
        for name in LOOPBACK_NAMES {
            self.accept(Url::parse(&format!(
                "{scheme}://{name}:{}",
                self.listening.port()
            ))?);
        }
        Ok(())
    }

    pub fn accept(&mut self, origin: Url) {
        self.others.push(origin);
    }

    pub fn set_public(&self, origin: Url) {
        *self.public.write() = origin;
    }

    /// Without a trailing slash.
    pub fn public(&self) -> String {
        self.public.read().origin().ascii_serialization()
    }

    /// Where a process on this machine reaches the server, past any proxy if it can.
    pub fn local(&self) -> String {
        loopback_origin(self.listening).unwrap_or_else(|| self.public())
    }

    /// That of [`Self::local`], if it leads straight here.
    pub fn local_port(&self) -> Option<u16> {
        loopback_origin(self.listening).map(|_| self.listening.port())
    }

    pub fn is_https(&self) -> bool {
        self.public.read().scheme() == "https"
    }

    pub fn is_loopback(&self) -> bool {
        is_loopback(&self.public.read())
    }

    /// Whether the public origin can mean this server to another device.
    pub fn is_shared(&self) -> bool {
        let public = self.public.read();
        !is_loopback(&public)
            && !public
                .domain()
                .is_some_and(|name| name.ends_with(".localhost"))
    }

    pub fn accepts_origin(&self, origin: &str) -> bool {
        self.any(|url| url.origin().ascii_serialization() == origin)
    }

    pub fn accepts_host(&self, host: &str) -> bool {
        self.any(|url| is_named(url, host))
    }

    pub fn is_loopback_host(&self, host: &str) -> bool {
        self.others
            .iter()
            .any(|url| is_loopback(url) && is_named(url, host))
    }

    fn any(&self, test: impl Fn(&Url) -> bool) -> bool {
        test(&self.public.read()) || self.others.iter().any(test)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn origins() -> Origins {
        let public = Url::parse("https://Terminal.Example.com/").ok();
        Origins::new(public, "0.0.0.0:8000".parse().unwrap()).unwrap()
    }

    #[test]
    fn hosts_match_whatever_their_case_or_default_port() {
        for host in [
            "terminal.example.com",
            "TERMINAL.example.com:443",
            "localhost:8000",
        ] {
            assert!(origins().accepts_host(host), "{host}");
        }
        for host in [
            "",
            "example.com",
            "localhost:8001",
            "x@localhost:8000",
            "localhost:8000/a",
        ] {
            assert!(!origins().accepts_host(host), "{host}");
        }
    }

    #[test]
    fn origins_match_exactly() {
        assert!(origins().accepts_origin("https://terminal.example.com"));
        for origin in [
            "http://terminal.example.com",
            "https://terminal.example.com.test",
            "null",
        ] {
            assert!(!origins().accepts_origin(origin), "{origin}");
        }
    }
}
