//! `--tls-cert` and `--tls-key`.

use std::convert::Infallible;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer, ServerName};
use rustls::server::ParsedCertificate;
use rustls::sign::CertifiedKey;
use url::Url;

use super::certificate::Current;
use crate::config::read_text;

/// Renewals swap links as often as they write files, so the contents are compared.
const BETWEEN_READINGS: Duration = Duration::from_secs(2);

#[derive(Clone)]
pub struct Files {
    certificate: PathBuf,
    key: PathBuf,
    pub current: Arc<Current>,
    /// What they held when they were last read.
    texts: [String; 2],
}

impl Files {
    pub fn load(certificate: &Path, key: &Path) -> Result<Self> {
        let mut files = Self {
            certificate: certificate.into(),
            key: key.into(),
            current: Arc::default(),
            texts: Default::default(),
        };
        files.texts = files.read()?;
        files.current.replace(files.parse()?);
        Ok(files)
    }

    /// What browsers at this origin would object to.
    pub fn objection(&self, origin: &Url) -> Option<String> {
        let certified = self.parse().ok()?;
        let certificate = certified.end_entity_cert().ok()?;
        let validity = x509_parser::parse_x509_certificate(certificate)
            .ok()?
            .1
            .validity()
            .clone();
        if !validity.is_valid() {
            return Some(format!(
                "the certificate is valid only from {} to {}; renew it",
                validity.not_before, validity.not_after
            ));
        }
        let host = origin.host_str()?.trim_matches(['[', ']']);
        let named = rustls::client::verify_server_name(
            &ParsedCertificate::try_from(certificate).ok()?,
            &ServerName::try_from(host).ok()?,
        );
        named.is_err().then(|| format!("the certificate is not for {host}; give the address that it is for as --public-origin"))
    }

    /// A pair that is half replaced, or wrong, leaves the last good one in use.
    pub async fn follow(&mut self) -> Infallible {
        loop {
            tokio::time::sleep(BETWEEN_READINGS).await;
            let files = self.clone();
            let texts = tokio::task::spawn_blocking(move || files.read()).await;
            let Ok(Ok(texts)) = texts else { continue };
            if std::mem::replace(&mut self.texts, texts) == self.texts {
                continue;
            }
            match self.parse() {
                Ok(certificate) => {
                    self.current.replace(certificate);
                    tracing::info!("the certificate was renewed");
                }
                Err(error) => tracing::warn!(
                    problem = format!("{error:#}"),
                    "keeping the last certificate"
                ),
            }
        }
    }

    fn read(&self) -> Result<[String; 2]> {
        let read = |flag, path: &Path| {
            read_text(path).with_context(|| {
                format!(
                    "cannot read {flag}, {}; it must be a PEM file that the server's user can read",
                    path.display()
                )
            })
        };
        Ok([
            read("--tls-cert", &self.certificate)?,
            read("--tls-key", &self.key)?,
        ])
    }

    fn parse(&self) -> Result<CertifiedKey> {
        let [certificate, key] = [&self.certificate, &self.key].map(|path| path.display());
        let chain: Vec<_> = CertificateDer::pem_slice_iter(self.texts[0].as_bytes())
            .collect::<Result<_, _>>()
            .unwrap_or_default();
        ensure!(
            !chain.is_empty(),
            "--tls-cert, {certificate}, holds no whole PEM certificate; give the chain, such as fullchain.pem"
        );
        let private = PrivateKeyDer::from_pem_slice(self.texts[1].as_bytes()).ok();
        let private = private.with_context(|| format!("--tls-key, {key}, holds no PEM private key; give one with no passphrase, such as privkey.pem"))?;
        CertifiedKey::from_der(chain, private, &host::trust::provider()).map_err(|error| match error {
            rustls::Error::InconsistentKeys(_) => {
                anyhow!("--tls-key, {key}, does not match --tls-cert, {certificate}; give the key that the certificate was made for, and put the server's own certificate first in the chain")
            }
            other => anyhow!("cannot use {certificate} with {key}: {other}; use an X.509 v3 certificate with an RSA, P-256 or P-384 key"),
        })
    }
}
