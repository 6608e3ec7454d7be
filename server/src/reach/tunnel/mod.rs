//! `--expose tailscale` and `--expose cloudflare`: running those programs, and learning the address.

mod cloudflare;
mod running;
mod tailscale;

use std::convert::Infallible;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use tokio::time::{Instant, sleep, timeout};
use url::Url;

use super::Reach;
pub use running::Running;

const TIME_TO_OPEN: Duration = Duration::from_secs(30);
/// Between tries. A program that ran for the longest of these starts over from the shortest.
const SHORTEST_REST: Duration = Duration::from_secs(1);
const LONGEST_REST: Duration = Duration::from_secs(60);

enum Service {
    Tailscale,
    /// With its origin, if it is a named tunnel and not a quick one.
    Cloudflare(Option<Url>),
}

pub struct Tunnel {
    service: Service,
    words: Vec<String>,
    pub running: Option<Running>,
}

impl Tunnel {
    pub fn tailscale(local: &str) -> Result<Self> {
        Self::new(
            Service::Tailscale,
            "tailscale",
            tailscale::INSTALL,
            tailscale::arguments(local),
        )
    }

    pub fn cloudflare(local: &str, given: Option<Url>) -> Result<Self> {
        let is_named = cloudflare::has_token();
        ensure!(
            !is_named || given.is_some(),
            "TUNNEL_TOKEN is set, so give that tunnel's public hostname as --public-origin"
        );
        let service = Service::Cloudflare(given.filter(|_| is_named));
        Self::new(
            service,
            "cloudflared",
            cloudflare::INSTALL,
            cloudflare::arguments(local, is_named),
        )
    }

    fn new(service: Service, name: &str, install: &str, mut words: Vec<String>) -> Result<Self> {
        which::which(name)
            .ok()
            .with_context(|| format!("{name} is not on the server's PATH; {install}"))?;
        words.insert(0, name.into());
        Ok(Self {
            service,
            words,
            running: None,
        })
    }

    /// All that can be told without opening it.
    pub async fn check(&self) -> Result<()> {
        self.known_origin().await.map(drop)
    }

    pub fn would_start(&self, running: &Running) -> bool {
        running.facts.words == self.words && running.facts.origin.is_some()
    }

    pub fn adopt(&mut self, running: Running, reach: &Reach) {
        let named = match &self.service {
            Service::Cloudflare(origin) => origin.clone(),
            Service::Tailscale => None,
        };
        if let Some(origin) = named.or_else(|| Url::parse(running.facts.origin.as_ref()?).ok()) {
            reach.open_at(origin);
        }
        self.running = Some(running);
    }

    /// Starts it again whenever it ends.
    pub async fn supervise(&mut self, reach: &Reach) -> Infallible {
        let mut rest = SHORTEST_REST;
        loop {
            let started = Instant::now();
            let Err(problem) = self.run_once(reach).await;
            if let Some(running) = self.running.take() {
                running.end().await;
            }
            reach.fail(problem);
            if started.elapsed() >= LONGEST_REST {
                rest = SHORTEST_REST;
            }
            sleep(rest).await;
            rest = (rest * 2).min(LONGEST_REST);
        }
    }

    async fn known_origin(&self) -> Result<Option<Url>> {
        match &self.service {
            Service::Tailscale => tailscale::origin(&self.words[0]).await.map(Some),
            Service::Cloudflare(origin) => Ok(origin.clone()),
        }
    }

    async fn run_once(&mut self, reach: &Reach) -> Result<Infallible> {
        let origin = match &self.running {
            Some(_) => None,
            None => self.known_origin().await?,
        };
        let running = match &mut self.running {
            Some(running) => running,
            absent => absent.insert(Running::start(self.words.clone())?),
        };
        let name = &self.words[0];
        let remedy = match self.service {
            Service::Tailscale => "see: tailscale status",
            Service::Cloudflare(_) => cloudflare::REMEDY,
        };
        let mut last_words = String::from("nothing");
        if running.facts.origin.is_none() {
            let opened = timeout(
                TIME_TO_OPEN,
                self.service.opened(running, origin, &mut last_words),
            )
            .await;
            let opened = opened.map_err(|_| anyhow!("{name} did not connect within 30 seconds (it last said: {last_words}); {remedy}"))?;
            if let Some(origin) = opened? {
                running.facts.origin = Some(origin.to_string());
                reach.open_at(origin);
            }
        }
        // Its lines name the paths of failed requests, which can hold a sign-in link. None is kept.
        while running.line().await.is_some() {}
        Err(match running.facts.origin {
            Some(_) => anyhow!("{name} has ended, and is being started again"),
            None => anyhow!("{name} ended (it last said: {last_words}); {remedy}"),
        })
    }
}

impl Service {
    /// Returns the origin once traffic flows, or `None` if the program ends first.
    async fn opened(
        &self,
        running: &mut Running,
        mut origin: Option<Url>,
        last_words: &mut String,
    ) -> Result<Option<Url>> {
        while let Some(line) = running.line().await {
            let is_open = match (self, &origin) {
                (Self::Tailscale, Some(origin)) => tailscale::is_serving(&line, origin)?,
                (_, Some(_)) => cloudflare::is_connected(&line),
                (_, None) => {
                    origin = cloudflare::origin_in(&line);
                    false
                }
            };
            if is_open {
                return Ok(origin);
            }
            if !line.is_empty() {
                *last_words = line.chars().take(300).collect();
            }
        }
        Ok(None)
    }
}
