//! `--expose lan`: a local authority that can vouch for this machine, and for nothing else.

use std::convert::Infallible;
use std::fs;
use std::net::IpAddr;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use rcgen::{
    BasicConstraints, CertificateParams, CidrSubnet, DistinguishedName, DnType,
    ExtendedKeyUsagePurpose, GeneralSubtree, IsCa, KeyPair, KeyUsagePurpose, NameConstraints,
};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::sign::CertifiedKey;
use time::OffsetDateTime;
use url::Url;

use super::Reach;
use super::certificate::Current;
use crate::secret;

const AUTHORITY_DAYS: i64 = 3650;
/// Apple's devices refuse more than 825.
const CERTIFICATE_DAYS: i64 = 90;
const BETWEEN_RENEWALS: Duration = Duration::from_secs(24 * 60 * 60);
/// Interfaces that lead to containers and virtual machines, and not to a phone.
const VIRTUAL: [&str; 7] = ["docker", "br-", "veth", "virbr", "lxc", "cni", "podman"];

pub struct Lan {
    pub origin: Url,
    /// The origin's host, this machine's name by mDNS, and with `--preview-origin` a wildcard.
    pub names: Vec<String>,
    folder: PathBuf,
    pub current: Arc<Current>,
}

/// A private address on a real interface, if there is one.
pub fn own_address() -> Result<IpAddr> {
    let interfaces = if_addrs::get_if_addrs().context("cannot list this machine's addresses")?;
    let usable = interfaces.iter().filter(|interface| {
        interface.ip().is_ipv4() && !interface.ip().is_loopback() && !interface.is_link_local()
    });
    let best = usable.min_by_key(|interface| {
        let is_virtual = interface.is_p2p
            || VIRTUAL
                .iter()
                .any(|start| interface.name.starts_with(start));
        (
            is_virtual,
            !matches!(interface.ip(), IpAddr::V4(address) if address.is_private()),
        )
    });
    best.map(|interface| interface.ip()).context(
        "--expose lan found no network; connect this machine to the one that your phone is on",
    )
}

fn mdns_name() -> String {
    let system = rustix::system::uname();
    let name = system.nodename().to_string_lossy().to_lowercase();
    let label: String = name
        .chars()
        .take_while(|letter| letter.is_ascii_alphanumeric() || *letter == '-')
        .collect();
    format!(
        "{}.local",
        Some(label.trim_matches('-'))
            .filter(|label| !label.is_empty())
            .unwrap_or("neural-terminal")
    )
}

impl Lan {
    pub fn new(origin: Url, previews: Option<&Url>, data_dir: &Path) -> Self {
        let host = origin
            .host_str()
            .unwrap_or_default()
            .trim_matches(['[', ']']);
        Self {
            names: [host.into(), mdns_name()]
                .into_iter()
                .chain(
                    previews
                        .and_then(Url::domain)
                        .map(|name| format!("*.{name}")),
                )
                .collect(),
            origin,
            folder: data_dir.join("tls"),
            current: Arc::default(),
        }
    }

    pub async fn keep_certified(&self, reach: &Reach) -> Infallible {
        loop {
            match self.certify().with_context(|| {
                format!(
                    "cannot keep the local authority in {}",
                    self.folder.display()
                )
            }) {
                Ok(authority) => {
                    let _ = reach.authority.set(authority);
                    reach.open_at(self.origin.clone());
                }
                Err(error) => reach.fail(error),
            }
            tokio::time::sleep(BETWEEN_RENEWALS).await;
        }
    }

    /// Returns the authority's certificate.
    fn certify(&self) -> Result<Vec<u8>> {
        let stored = self.stored_authority()?;
        let authority_key = KeyPair::try_from(&PrivateKeyDer::from_pem_slice(&stored)?)?;
        // Only its name and its key sign, so one that is made afresh stands for the stored one.
        let issuer = self.authority(&authority_key).self_signed(&authority_key)?;
        let mut own = lasting(CERTIFICATE_DAYS, "Neural Terminal server".into());
        own.subject_alt_names = CertificateParams::new(self.names.clone())?.subject_alt_names;
        own.key_usages = vec![KeyUsagePurpose::DigitalSignature];
        own.use_authority_key_identifier_extension = true;
        let key = KeyPair::generate()?;
        let chain = vec![own.signed_by(&key, &issuer, &authority_key)?.into()];
        let key = PrivateKeyDer::Pkcs8(key.serialize_der().into());
        self.current.replace(CertifiedKey::from_der(
            chain,
            key,
            &host::trust::provider(),
        )?);
        Ok(CertificateDer::from_pem_slice(&stored)?.to_vec())
    }

    /// Its key and certificate, in PEM. There is one for each set of names, so a laptop that comes
    /// home is still trusted there.
    fn stored_authority(&self) -> Result<Vec<u8>> {
        let path = self.folder.join(format!(
            "authority-{}.pem",
            &secret::digest(&self.names.join(" "))[..16]
        ));
        if !path.exists() {
            let key = KeyPair::generate()?;
            let certificate = self.authority(&key).self_signed(&key)?;
            host::private::create_folder(&self.folder)?;
            let fresh = path.with_added_extension("new");
            fs::write(&fresh, key.serialize_pem() + &certificate.pem())?;
            fs::set_permissions(&fresh, std::os::unix::fs::PermissionsExt::from_mode(0o600))?;
            fs::rename(fresh, &path)?;
        }
        Ok(fs::read(path)?)
    }

    fn authority(&self, key: &KeyPair) -> CertificateParams {
        // Browsers take two authorities of one name for the same.
        let mark = secret::digest(&hex::encode(key.public_key_raw()));
        let mut authority = lasting(AUTHORITY_DAYS, format!("Neural Terminal {}", &mark[..8]));
        authority.is_ca = IsCa::Ca(BasicConstraints::Constrained(0));
        authority.key_usages = vec![KeyUsagePurpose::KeyCertSign];
        authority.name_constraints = Some(constraints(&self.names));
        authority
    }
}

fn lasting(days: i64, name: String) -> CertificateParams {
    let now = OffsetDateTime::now_utc();
    let mut params = CertificateParams::default();
    // A phone's clock may be behind.
    params.not_before = now - time::Duration::days(1);
    params.not_after = now + time::Duration::days(days);
    params.distinguished_name = DistinguishedName::new();
    params.distinguished_name.push(DnType::CommonName, name);
    params.extended_key_usages = vec![ExtendedKeyUsagePurpose::ServerAuth];
    params
}

/// A kind of name that no constraint mentions is not constrained at all.
fn constraints(names: &[String]) -> NameConstraints {
    let subnet =
        |address, bits| GeneralSubtree::IpAddress(CidrSubnet::from_addr_prefix(address, bits));
    let permit = |name: &String| match name.parse::<IpAddr>() {
        Ok(address) => subnet(address, if address.is_ipv4() { 32 } else { 128 }),
        Err(_) => GeneralSubtree::DnsName(name.trim_start_matches("*.").into()),
    };
    let has_address = names.iter().any(|name| name.parse::<IpAddr>().is_ok());
    let all_addresses = [subnet([0u8; 4].into(), 0), subnet([0u8; 16].into(), 0)];
    NameConstraints {
        permitted_subtrees: names.iter().map(permit).collect(),
        excluded_subtrees: if has_address {
            Vec::new()
        } else {
            all_addresses.into()
        },
    }
}
