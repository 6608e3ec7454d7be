//! `--expose acme`: a public certificate, by the TLS-ALPN-01 challenge.

use std::convert::Infallible;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow};
use futures::StreamExt;
use rustls::ServerConfig;
use rustls::pki_types::CertificateDer;
use rustls::pki_types::pem::PemObject;
use rustls_acme::acme::ACME_TLS_ALPN_NAME;
use rustls_acme::caches::DirCache;
use rustls_acme::{AcmeConfig, AcmeState, CertCache, EventError, EventOk, OrderError};
use url::Url;

use super::{Reach, certificate};

/// Let's Encrypt allows a name five in an hour. A restart tries at once.
const AFTER_FAILED_CHALLENGE: std::time::Duration = std::time::Duration::from_secs(15 * 60);

pub struct Acme {
    origin: Url,
    directory: Url,
    folder: PathBuf,
    /// It renews when a third of a certificate's life is left, and backs off after a failure.
    orders: AcmeState<std::io::Error>,
}

impl Acme {
    pub fn new(origin: Url, directory: Url, data_dir: &Path) -> Result<Self> {
        let name = origin.domain().context("--expose acme needs a name in --public-origin, not an IP address; for an address, use --expose lan")?;
        let folder = data_dir.join("tls");
        let config =
            AcmeConfig::new_with_client_config([name], Arc::new(host::trust::client_config()?));
        let orders = config
            .directory(&directory)
            .cache(DirCache::new(folder.clone()))
            .state();
        Ok(Self {
            origin,
            directory,
            folder,
            orders,
        })
    }

    pub fn server_config(&self) -> Result<ServerConfig> {
        let mut config = certificate::server_config(self.orders.resolver())?;
        config.alpn_protocols.push(ACME_TLS_ALPN_NAME.into());
        Ok(config)
    }

    pub async fn keep_certified(&mut self, reach: &Reach) -> Infallible {
        // If this fails, so does storing the certificate, which is reported.
        let _ = host::private::create_folder(&self.folder);
        while let Some(event) = self.orders.next().await {
            match event {
                Ok(EventOk::DeployedNewCert) => {
                    tracing::info!("a new certificate is in use");
                    reach.open_at(self.origin.clone());
                }
                Ok(EventOk::DeployedCachedCert)
                    if is_valid(&self.folder, &self.origin, &self.directory).await =>
                {
                    reach.open_at(self.origin.clone())
                }
                Ok(_) => {}
                Err(EventError::Order(error)) => {
                    let was_unreached = is_unreached(&error);
                    let problem = self.explain(error);
                    match is_valid(&self.folder, &self.origin, &self.directory).await {
                        true => tracing::error!(%problem, "cannot renew the certificate yet"),
                        false => reach.fail(problem),
                    }
                    if was_unreached {
                        tokio::time::sleep(AFTER_FAILED_CHALLENGE).await;
                    }
                }
                Err(error) => {
                    tracing::warn!(%error, folder = %self.folder.display(), "cannot keep the certificate on disk")
                }
            }
        }
        std::future::pending().await
    }

    fn explain(&self, error: OrderError) -> anyhow::Error {
        let name = self.origin.host_str().unwrap_or_default();
        match error {
            _ if is_unreached(&error) => anyhow!(
                "the certificate authority could not reach this server at {name}:443; point the name at this machine, \
                 and let port 443 through any firewall or router, with no proxy between"
            ),
            other => anyhow!(
                "{} gave no certificate for {name} ({other}); check the name, this machine's network and --acme-directory",
                self.directory
            ),
        }
    }
}

fn is_unreached(error: &OrderError) -> bool {
    matches!(
        error,
        OrderError::BadAuth(_) | OrderError::TooManyAttemptsAuth(_)
    )
}

/// Of the stored certificate, which the library serves even once it has expired.
async fn is_valid(folder: &Path, origin: &Url, directory: &Url) -> bool {
    let names = Vec::from_iter(origin.domain().map(String::from));
    let stored = DirCache::new(folder)
        .load_cert(&names, directory.as_str())
        .await;
    let certificate = stored
        .ok()
        .flatten()
        .and_then(|pem| CertificateDer::from_pem_slice(&pem).ok());
    certificate.is_some_and(|der| {
        x509_parser::parse_x509_certificate(&der)
            .is_ok_and(|(_, parsed)| parsed.validity().is_valid())
    })
}
