//! The one error shape of server functions and sockets.

use serde::{Deserialize, Serialize};

/// What went wrong, for programs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum ErrorCode {
    BadInput,
    NotSignedIn,
    NotAllowed,
    WrongOrigin,
    /// Unknown, or not the caller's to see.
    NotFound,
    WrongMethod,
    WrongState,
    TooLarge,
    /// A stalled link held it up.
    TooLate,
    OverLimit,
    /// A reaction too soon after the last.
    Cooldown,
    /// The sender or the receiver of a voice message is not in the room.
    NotInVoice,
    OutsideFailure,
    NotConfigured,
    /// Made by a client whose request got no answer.
    Unreachable,
    #[serde(other)]
    Internal,
}

impl ErrorCode {
    /// The HTTP status that goes with this code.
    pub fn status(self) -> u16 {
        match self {
            Self::BadInput => 400,
            Self::NotSignedIn => 401,
            Self::NotAllowed | Self::WrongOrigin => 403,
            Self::NotFound => 404,
            Self::WrongMethod => 405,
            Self::TooLate => 408,
            Self::WrongState | Self::NotInVoice => 409,
            Self::TooLarge => 413,
            Self::OverLimit | Self::Cooldown => 429,
            Self::Internal => 500,
            Self::OutsideFailure => 502,
            Self::NotConfigured | Self::Unreachable => 503,
        }
    }

    /// An error with this code.
    pub fn with(self, message: impl Into<String>) -> ApiError {
        ApiError {
            code: self,
            message: message.into(),
        }
    }
}

/// A refusal or failure, with a message that is fit to show to a person.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ApiError {
    pub code: ErrorCode,
    pub message: String,
}

impl std::fmt::Display for ApiError {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl std::error::Error for ApiError {}
