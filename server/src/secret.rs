//! Random ids and tokens.

pub use host::secret::{digest, random};

/// An id in the form of [`random`]'s that is the same for the same parts. It is no secret.
pub fn derived(parts: &[&str]) -> String {
    digest(&serde_json::json!(parts).to_string())[..32].into()
}
