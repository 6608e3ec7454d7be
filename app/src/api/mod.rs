//! Server functions, one file an area. Each hands its arguments to a trait that the server
//! implements, so the rules live in one place and editing them does not rebuild this crate.

pub mod agent;
pub mod channels;
pub mod chats;
pub mod people;
pub mod terminals;

use leptos::prelude::*;
use leptos::server_fn::codec::JsonEncoding;
use protocol::{ApiError, ErrorCode};
use serde::{Deserialize, Serialize};

/// An [`ApiError`], as Leptos carries it.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(transparent)]
pub struct CallError(pub ApiError);

impl From<ApiError> for CallError {
    fn from(error: ApiError) -> Self {
        Self(error)
    }
}

impl FromServerFnError for CallError {
    type Encoder = JsonEncoding;

    fn from_server_fn_error(error: ServerFnErrorErr) -> Self {
        Self(match error {
            ServerFnErrorErr::Deserialization(cause) if cfg!(feature = "ssr") => {
                ErrorCode::BadInput.with(format!("The request is not valid: {cause}."))
            }
            // In a browser, an answer that is not ours comes from a proxy with no server behind it.
            ServerFnErrorErr::Request(_) | ServerFnErrorErr::Deserialization(_) => {
                ErrorCode::Unreachable.with("The server cannot be reached.")
            }
            other => ErrorCode::Internal.with(other.to_string()),
        })
    }
}

/// Who is calling, as sign-in established.
#[cfg(feature = "ssr")]
#[derive(Clone, Debug)]
pub struct Caller {
    pub user_id: String,
    /// The signed-in browser. There is none behind a proxy.
    pub device_id: Option<String>,
}

/// The service of one area, and the caller, as the server provided them for this request.
#[cfg(feature = "ssr")]
fn context<Service>() -> (std::sync::Arc<Service>, Caller)
where
    Service: ?Sized + 'static,
{
    (expect_context(), expect_context())
}
