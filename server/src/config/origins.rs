//! The addresses that the server answers to. Comparing `Origin` with `Host` instead would let a
//! hostile page in through DNS rebinding.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};

use anyhow::{Result, ensure};
use url::{Host, Url};

pub struct Origins {
    /// The public origin first, then the loopback names of the listening port.
    accepted: Vec<Url>,
    listening: SocketAddr,
}

impl Origins {
    pub fn new(public: Option<Url>, listening: SocketAddr) -> Result<Self> {
        ensure!(
            public.is_some() || listening.ip().is_loopback(),
            "--listen is not a loopback address, so --public-origin must give the address that \
             people will type, such as https://terminal.example.com"
        );
        let mut accepted =
            vec![public.map_or_else(|| Url::parse(&format!("http://{listening}")), Ok)?];
        for name in ["127.0.0.1", "localhost", "[::1]"] {
            accepted.push(Url::parse(&format!("http://{name}:{}", listening.port()))?);
        }
        Ok(Self {
            accepted,
            listening,
        })
    }

    /// Without a trailing slash.
    pub fn public(&self) -> String {
        self.accepted[0].origin().ascii_serialization()
    }

    /// Where a process on this machine reaches the server, past any proxy if it can.
    pub fn local(&self) -> String {
        let name = match self.listening.ip() {
            IpAddr::V4(Ipv4Addr::LOCALHOST | Ipv4Addr::UNSPECIFIED) => "127.0.0.1",
            IpAddr::V6(Ipv6Addr::LOCALHOST | Ipv6Addr::UNSPECIFIED) => "[::1]",
            _ => return self.public(),
        };
        format!("http://{name}:{}", self.listening.port())
    }

    pub fn is_https(&self) -> bool {
        self.accepted[0].scheme() == "https"
    }

    pub fn is_loopback(&self) -> bool {
        match self.accepted[0].host() {
            Some(Host::Ipv4(address)) => address.is_loopback(),
            Some(Host::Ipv6(address)) => address.is_loopback(),
            name => name == Some(Host::Domain("localhost")),
        }
    }

    pub fn accepts_origin(&self, origin: &str) -> bool {
        self.accepted
            .iter()
            .any(|url| url.origin().ascii_serialization() == origin)
    }

    pub fn accepts_host(&self, host: &str) -> bool {
        let is = |url: &Url| Url::parse(&format!("{}://{host}", url.scheme())).as_ref() == Ok(url);
        self.accepted.iter().any(is)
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
