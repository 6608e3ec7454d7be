//! Random ids and tokens.

use sha2::{Digest, Sha256};

/// 128 random bits in hex, which is safe in a URL, a cookie and a WebSocket subprotocol.
pub fn random() -> String {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes).expect("Linux always has random bytes");
    hex::encode(bytes)
}

/// What is stored in place of a token.
pub fn digest(token: &str) -> String {
    hex::encode(Sha256::digest(token))
}
