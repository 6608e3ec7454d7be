//! Uploading a file to the workspace.

use serde::{Deserialize, Serialize};

/// Takes the file as the body of a POST, and its name as `?name=`. With `&terminal_id=` it goes to
/// that terminal's machine.
pub const UPLOAD_PATH: &str = "/api/v1/upload";

/// The answer to a POST to [`UPLOAD_PATH`], once the file is stored.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Uploaded {
    /// Where the file is, as an absolute path.
    pub path: String,
}

/// The refusal of a file over [`crate::limits::UPLOAD_BYTES`].
pub fn upload_too_large() -> crate::ApiError {
    crate::ErrorCode::TooLarge.with("A file can have at most 100 MiB.")
}
