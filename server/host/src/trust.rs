//! Whom this machine trusts when it dials out.

use std::path::Path;

use anyhow::{Result, bail};
use rustls::crypto::CryptoProvider;
use rustls::{ClientConfig, RootCertStore};
use rustls_native_certs::{load_certs_from_paths, load_native_certs};

/// With `SSL_CERT_FILE` set, the library no longer looks here by itself.
const SYSTEM_AUTHORITIES: &str = "/etc/ssl/certs";

/// For both ends of TLS.
#[allow(
    deprecated,
    reason = "ring is built for reqwest anyway, and the other provider adds minutes to a build"
)]
pub fn provider() -> CryptoProvider {
    rustls::crypto::ring::default_provider()
}

/// Trusts the system's authorities, and those in `SSL_CERT_FILE`.
pub fn client_config() -> Result<ClientConfig> {
    if let Some(file) = std::env::var_os("SSL_CERT_FILE").filter(|file| !file.is_empty())
        && load_certs_from_paths(Some(file.as_ref()), None)
            .certs
            .is_empty()
    {
        bail!(
            "SSL_CERT_FILE, {}, is missing or holds no PEM certificate",
            file.display()
        );
    }
    let mut authorities = RootCertStore::empty();
    authorities.add_parsable_certificates(load_native_certs().certs);
    authorities.add_parsable_certificates(
        load_certs_from_paths(None, Some(Path::new(SYSTEM_AUTHORITIES))).certs,
    );
    Ok(ClientConfig::builder_with_provider(provider().into())
        .with_safe_default_protocol_versions()?
        .with_root_certificates(authorities)
        .with_no_client_auth())
}
