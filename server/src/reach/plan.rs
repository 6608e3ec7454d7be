//! From the settings to what must be done. Making a plan changes nothing.

use std::convert::Infallible;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use protocol::Exposure;
use tokio::sync::watch;
use url::{Host, Url};

use super::acme::Acme;
use super::files::Files;
use super::lan::{self, Lan};
use super::tunnel::{Running, Tunnel};
use super::{Reach, Standing, certificate, ports};
use crate::config::{Arguments, Expose, Origins, loopback_origin};

const OWN_CERTIFICATE: &str = "Anyone who can reach that port can reach the sign-in page. Nobody on the way can read the traffic.";
const OWN_CERTIFICATE_ON_LOOPBACK: &str = "It listens on loopback, so others reach it only if something forwards to it. To let them in, start it with --listen 0.0.0.0:PORT.";

pub struct Plan {
    pub reach: Reach,
    /// Where to listen beside `--listen`.
    pub second_port: Option<SocketAddr>,
    pub upkeep: Upkeep,
    /// What will trouble people, though the server can run.
    pub warning: Option<String>,
}

/// What keeps the server reachable.
pub enum Upkeep {
    None,
    Files(Files),
    Lan(Lan),
    Acme(Box<Acme>),
    Tunnel(Tunnel),
}

impl Plan {
    /// `listening` is where `--listen` has led.
    pub fn read(arguments: &Arguments, listening: SocketAddr) -> Result<Self> {
        let given = arguments.public_origin.clone();
        let files = certificate_files(arguments)?;
        let is_managed = files.is_some() || arguments.expose != Expose::None;
        // So that this machine's own programs need trust no certificate.
        let loopback = (is_managed && loopback_origin(listening).is_none())
            .then(|| SocketAddr::from((Ipv4Addr::LOCALHOST, listening.port())));
        let local = loopback.unwrap_or(listening);
        let mut second_port = loopback;
        let mut warning = None;
        let mut origins = match arguments.expose {
            Expose::None => {
                let own = (files.is_some() && listening.ip().is_loopback())
                    .then(|| Url::parse(&format!("https://{listening}")));
                let public = given.clone().or(own.transpose()?);
                // This refuses an address off loopback that has no origin.
                Origins::new(public.clone(), listening)?;
                Origins::new(public, local)?
            }
            // Links point to this machine until the way from outside is open.
            _ => Origins::new(
                loopback_origin(local)
                    .map(|origin| Url::parse(&origin))
                    .transpose()?,
                local,
            )?,
        };
        given
            .iter()
            .for_each(|origin| origins.accept(origin.clone()));
        let (upkeep, audience) = match (arguments.expose, files) {
            (Expose::None, None) => (Upkeep::None, None),
            (Expose::None, Some(files)) => {
                warning = files.objection(&https(Url::parse(&origins.public())?, "--tls-cert")?);
                let audience = if listening.ip().is_loopback() {
                    OWN_CERTIFICATE_ON_LOOPBACK
                } else {
                    OWN_CERTIFICATE
                };
                (Upkeep::Files(files), Some(audience))
            }
            (_, Some(_)) => bail!(
                "--expose finds its own certificate, so it cannot go with --tls-cert; give --expose none, or --tls-cert= --tls-key="
            ),
            (Expose::Lan, None) => {
                let origin = https(
                    given.map_or_else(|| lan_origin(listening), Ok)?,
                    "--expose lan",
                )?;
                second_port = second_port.or(outer_port(&origin, listening, false)?);
                let lan = Lan::new(
                    origin.clone(),
                    arguments.preview_origin.as_ref(),
                    &arguments.data_dir()?,
                );
                let is_public = matches!(origin.host(), Some(Host::Ipv4(address)) if !address.is_private() && !address.is_loopback());
                let mut by_name = origin.clone();
                by_name.set_host(Some(&lan.names[1]))?;
                origins.accept(origin);
                origins.accept(by_name);
                (
                    Upkeep::Lan(lan),
                    Some(if is_public {
                        OWN_CERTIFICATE
                    } else {
                        Exposure::LAN.audience
                    }),
                )
            }
            (Expose::Acme, None) => {
                let origin = given.context("--expose acme needs the name to certify, as in --public-origin https://terminal.example.com")?;
                let origin = https(origin, "--expose acme")?;
                let acme = Acme::new(
                    origin.clone(),
                    arguments.acme_directory.clone(),
                    &arguments.data_dir()?,
                )?;
                second_port = second_port.or(outer_port(&origin, listening, true)?);
                (Upkeep::Acme(acme.into()), Some(Exposure::ACME.audience))
            }
            (Expose::Tailscale, None) => (
                Upkeep::Tunnel(Tunnel::tailscale(&origins.local())?),
                Some(Exposure::TAILSCALE.audience),
            ),
            (Expose::Cloudflare, None) => (
                Upkeep::Tunnel(Tunnel::cloudflare(&origins.local(), given)?),
                Some(Exposure::CLOUDFLARE.audience),
            ),
        };
        let tls = upkeep.server_config()?.map(Arc::new);
        if tls.is_some() {
            origins.accept_loopback("https")?;
        }
        let audience = audience.map(|audience| match tls.is_none() && !listening.ip().is_loopback() {
            true => format!("{audience} But --listen also lets in whoever can reach {listening}, over plain HTTP."),
            false => audience.into(),
        });
        let standing = match arguments.expose {
            Expose::None => Standing::Open(origins.public()),
            _ => Standing::Opening,
        };
        let reach = Reach {
            origins,
            tls,
            audience,
            authority: Arc::default(),
            standing: watch::Sender::new(standing),
            restart_command: arguments.restart_command()?,
        };
        Ok(Self {
            reach,
            second_port,
            upkeep,
            warning,
        })
    }

    /// Fails where carrying it out would, as far as can be told beside a server that has `held`.
    pub async fn probe(&self, held: &[SocketAddr]) -> Result<()> {
        // The server would first give up its second port, so a clash with that one tells nothing.
        let clash = |one: &SocketAddr, other: &SocketAddr| {
            one == other
                || one.port() == other.port()
                    && (one.ip().is_unspecified() || other.ip().is_unspecified())
        };
        let is_held = |wanted: &SocketAddr| held.iter().skip(1).any(|own| clash(own, wanted));
        if let Some(wanted) = self.second_port.filter(|wanted| !is_held(wanted)) {
            ports::listen_beside(wanted)?;
        }
        match &self.upkeep {
            Upkeep::Tunnel(tunnel) => tunnel.check().await,
            _ => Ok(()),
        }
    }
}

impl Upkeep {
    /// Poll it on the main thread, which a tunnel's program is to die with.
    pub async fn run(&mut self, reach: &Reach) -> Infallible {
        match self {
            Self::None => std::future::pending().await,
            Self::Files(files) => files.follow().await,
            Self::Lan(lan) => lan.keep_certified(reach).await,
            Self::Acme(acme) => acme.keep_certified(reach).await,
            Self::Tunnel(tunnel) => tunnel.supervise(reach).await,
        }
    }

    /// Whether its first outcome must wait for the server to serve.
    pub fn needs_serving(&self) -> bool {
        matches!(self, Self::Acme(_))
    }

    /// Keeps the tunnel from before a restart, and so its address, unless the settings have changed.
    pub async fn inherit(&mut self, running: Running, reach: &Reach) {
        match self {
            Self::Tunnel(tunnel) if tunnel.would_start(&running) => tunnel.adopt(running, reach),
            _ => running.end().await,
        }
    }

    pub fn tunnel(&self) -> Option<&Running> {
        match self {
            Self::Tunnel(tunnel) => tunnel.running.as_ref(),
            _ => None,
        }
    }

    pub async fn end(self) {
        if let Self::Tunnel(Tunnel {
            running: Some(running),
            ..
        }) = self
        {
            running.end().await;
        }
    }

    fn server_config(&self) -> Result<Option<rustls::ServerConfig>> {
        match self {
            Self::None | Self::Tunnel(_) => Ok(None),
            Self::Files(Files { current, .. }) | Self::Lan(Lan { current, .. }) => {
                certificate::server_config(current.clone()).map(Some)
            }
            Self::Acme(acme) => acme.server_config().map(Some),
        }
    }
}

/// A blank one is none, so that a restart can take it back.
fn certificate_files(arguments: &Arguments) -> Result<Option<Files>> {
    match [&arguments.tls_cert, &arguments.tls_key]
        .map(|path| path.as_ref().filter(|path| !path.as_os_str().is_empty()))
    {
        [Some(certificate), Some(key)] => Files::load(certificate, key).map(Some),
        [None, None] => Ok(None),
        _ => bail!("--tls-cert and --tls-key go together; give both"),
    }
}

fn https(origin: Url, flag: &str) -> Result<Url> {
    ensure!(
        origin.scheme() == "https",
        "{flag} serves HTTPS, so --public-origin must start with https://"
    );
    Ok(origin)
}

fn lan_origin(listening: SocketAddr) -> Result<Url> {
    let is_chosen = !listening.ip().is_loopback() && !listening.ip().is_unspecified();
    let address = if is_chosen {
        listening.ip()
    } else {
        lan::own_address()?
    };
    Ok(Url::parse(&format!(
        "https://{}",
        SocketAddr::new(address, listening.port())
    ))?)
}

/// Where a server on loopback must also listen, to be reached at this origin. A public name
/// `may_be_routed` here from an address that is not this machine's.
fn outer_port(
    origin: &Url,
    listening: SocketAddr,
    may_be_routed: bool,
) -> Result<Option<SocketAddr>> {
    let name = origin.host_str().unwrap_or_default();
    let addresses = origin.socket_addrs(|| None).unwrap_or_default();
    let address = addresses.iter().copied().min_by_key(SocketAddr::is_ipv6);
    let address = address.with_context(|| format!("{name} does not resolve; add a DNS record that points it at this machine, or correct --public-origin"))?;
    if !listening.ip().is_loopback() || address == listening {
        return Ok(None);
    }
    // Linux refuses a wildcard beside loopback on the same port.
    if !may_be_routed || address.ip().is_loopback() || address.port() == listening.port() {
        return Ok(Some(address));
    }
    Ok(Some(match addresses.iter().any(SocketAddr::is_ipv6) {
        true => (Ipv6Addr::UNSPECIFIED, address.port()).into(),
        false => (Ipv4Addr::UNSPECIFIED, address.port()).into(),
    }))
}
