//! Short-lived credentials for a coturn relay that runs with `use-auth-secret`.

use std::time::Duration;

use anyhow::{Result, bail};
use base64::prelude::{BASE64_STANDARD, Engine};
use hmac::{Hmac, Mac};
use protocol::{Relay, UserId};
use sha1::Sha1;

use crate::config;
use crate::store::Timestamp;

const SECRET: &str = "NEURAL_LABS_TURN_SECRET";
const LIFETIME: Timestamp = 60 * 60;
pub const RENEW_AFTER: Duration = Duration::from_secs(45 * 60);

pub struct RelayIssuer {
    urls: Vec<String>,
    secret: String,
}

impl RelayIssuer {
    /// `None` when no relay is configured.
    pub fn from_settings(urls: &[String]) -> Result<Option<Self>> {
        let urls: Vec<_> = urls
            .iter()
            .filter(|url| !url.is_empty())
            .map(|url| clean(url))
            .collect::<Result<_>>()?;
        match (urls.is_empty(), config::secret(SECRET)?) {
            (true, _) => Ok(None),
            (false, None) => bail!("--turn-urls needs {SECRET}, the relay's static-auth-secret"),
            (false, Some(secret)) => Ok(Some(Self { urls, secret })),
        }
    }

    pub fn issue(&self, user_id: &UserId, now: Timestamp) -> Relay {
        // The relay logs user names, and counts its quota by the part after the colon.
        let pseudonym = hex::encode(&self.sign(&format!("user {user_id}"))[..12]);
        let username = format!("{}:{pseudonym}", now + LIFETIME);
        Relay {
            urls: self.urls.clone(),
            credential: BASE64_STANDARD.encode(self.sign(&username)),
            username,
        }
    }

    fn sign(&self, text: &str) -> Vec<u8> {
        let mac = Hmac::<Sha1>::new_from_slice(self.secret.as_bytes())
            .expect("HMAC takes a key of any length");
        mac.chain_update(text).finalize().into_bytes().to_vec()
    }
}

/// A browser refuses to make any connection if one URL is malformed.
fn clean(given: &str) -> Result<String> {
    let url = given
        .to_lowercase()
        .replacen("://", ":", 1)
        .replace('/', "");
    let (scheme, rest) = url.split_once(':').unwrap_or_default();
    let (address, transport) = rest.split_once('?').unwrap_or((rest, "transport=udp"));
    let is_valid = matches!(scheme, "turn" | "turns")
        && matches!(transport, "transport=udp" | "transport=tcp")
        && !address.contains('@')
        && url::Url::parse(&format!("http://{address}")).is_ok();
    if !is_valid {
        bail!(
            "--turn-urls has {given}; write URLs such as turn:relay.example.com:3478?transport=udp"
        );
    }
    Ok(url)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_user_name_holds_the_expiry_and_a_pseudonym_that_depends_on_the_secret() {
        let name = |secret: &str, now| {
            RelayIssuer {
                urls: Vec::new(),
                secret: secret.into(),
            }
            .issue(&"ada".into(), now)
            .username
        };
        assert_eq!(
            name("one", 5).strip_prefix("3605:"),
            name("one", 0).strip_prefix("3600:")
        );
        assert_ne!(name("one", 0), name("two", 0));
        assert!(RENEW_AFTER.as_secs() < LIFETIME as u64);
    }

    #[test]
    fn urls_are_cleaned_or_refused() {
        assert_eq!(
            clean("TURN://Relay.example.com:3478/").unwrap(),
            "turn:relay.example.com:3478"
        );
        for url in [
            "relay.example.com:3478",
            "turn:",
            "turn:relay:port",
            "turn:relay?transport=sctp",
        ] {
            assert!(clean(url).is_err(), "{url}");
        }
    }
}
