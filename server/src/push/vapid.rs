//! The key with which the server proves itself to push services (RFC 8292).

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use p256::ecdsa::signature::Signer;
use p256::ecdsa::{Signature, SigningKey};
use p256::elliptic_curve::rand_core::OsRng;
use protocol::{ApiError, ErrorCode};
use serde_json::json;
use url::Url;

use crate::store::{Store, Timestamp, push};

/// Services refuse more than a day, and clocks differ.
const LIFETIME: Timestamp = 12 * 60 * 60;

pub struct Vapid(SigningKey);

impl Vapid {
    /// Makes one the first time. Every subscription is bound to it, so it never changes.
    pub async fn load(store: &Store) -> Result<Self, ApiError> {
        let fresh = hex::encode(SigningKey::random(&mut OsRng).to_bytes());
        let stored = store.write(|db| Ok(push::key_or(db, fresh)?)).await?;
        let key = hex::decode(stored)
            .ok()
            .and_then(|bytes| SigningKey::from_slice(&bytes).ok());
        key.map(Self)
            .ok_or_else(|| ErrorCode::Internal.with("The database's push key is damaged."))
    }

    pub fn public_key(&self) -> String {
        URL_SAFE_NO_PAD.encode(self.0.verifying_key().to_encoded_point(false))
    }

    /// An `Authorization` header.
    pub fn authorization(&self, endpoint: &Url, contact: &str, now: Timestamp) -> String {
        let header = json!({ "typ": "JWT", "alg": "ES256" });
        let claims = json!({ "aud": endpoint.origin().ascii_serialization(), "exp": now + LIFETIME, "sub": contact });
        let signed = [header, claims]
            .map(|part| URL_SAFE_NO_PAD.encode(part.to_string()))
            .join(".");
        let signature: Signature = self.0.sign(signed.as_bytes());
        format!(
            "vapid t={signed}.{}, k={}",
            URL_SAFE_NO_PAD.encode(signature.to_bytes()),
            self.public_key()
        )
    }
}
