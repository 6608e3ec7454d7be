//! Server functions, one module a feature. Each hands its arguments to a trait that the server
//! implements, so the rules live in one place and editing them does not rebuild this crate.

pub mod alshival;
pub mod channels;
pub mod files;
pub mod machines;
pub mod messages;
pub mod people;
pub mod push;
pub mod rooms;
pub mod sharing;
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
    pub user_id: protocol::UserId,
    /// The signed-in browser. There is none behind a proxy.
    pub device_id: Option<protocol::DeviceId>,
}

#[cfg(feature = "ssr")]
impl Caller {
    /// A person, with no browser in particular.
    pub fn person(user_id: protocol::UserId) -> Self {
        Self {
            user_id,
            device_id: None,
        }
    }
}

/// The service of one feature, and the caller, as the server provided them for this request.
#[cfg(feature = "ssr")]
fn context<Service>() -> (std::sync::Arc<Service>, Caller)
where
    Service: ?Sized + 'static,
{
    (expect_context(), expect_context())
}
