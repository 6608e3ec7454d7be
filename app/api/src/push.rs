//! `push/*`.

use leptos::prelude::*;
use leptos::server_fn::codec::Json;
use protocol::{Done, NtfyAddress, PushKey, PushTest};

use crate::CallError;
#[cfg(feature = "ssr")]
use {
    crate::{Caller, context},
    protocol::ApiError,
};

/// What the server does for this module's functions.
#[cfg(feature = "ssr")]
#[async_trait::async_trait]
pub trait PushService: Send + Sync {
    async fn key(&self) -> Result<PushKey, ApiError>;
    async fn subscribe(
        &self,
        caller: &Caller,
        endpoint: &str,
        p256dh: &str,
        auth: &str,
    ) -> Result<(), ApiError>;
    async fn unsubscribe(&self, caller: &Caller, endpoint: &str) -> Result<(), ApiError>;
    async fn ntfy(&self, caller: &Caller) -> Result<NtfyAddress, ApiError>;
    async fn set_ntfy(&self, caller: &Caller, address: &str) -> Result<NtfyAddress, ApiError>;
    async fn test(&self, caller: &Caller) -> Result<PushTest, ApiError>;
}

/// What a browser needs in order to subscribe.
#[server(name = GetPushKey, prefix = "/api/v1", endpoint = "push/key", input = Json)]
pub async fn key() -> Result<PushKey, CallError> {
    let (push, _) = context::<dyn PushService>();
    Ok(push.key().await?)
}

/// Has the caller's notices sent to this browser, for as long as it is signed in.
#[server(prefix = "/api/v1", endpoint = "push/subscribe", input = Json)]
pub async fn subscribe(endpoint: String, p256dh: String, auth: String) -> Result<Done, CallError> {
    let (push, caller) = context::<dyn PushService>();
    push.subscribe(&caller, &endpoint, &p256dh, &auth).await?;
    Ok(Done {})
}

/// Forgets one of the caller's subscriptions, if it is there.
#[server(prefix = "/api/v1", endpoint = "push/unsubscribe", input = Json)]
pub async fn unsubscribe(endpoint: String) -> Result<Done, CallError> {
    let (push, caller) = context::<dyn PushService>();
    push.unsubscribe(&caller, &endpoint).await?;
    Ok(Done {})
}

/// The caller's ntfy address.
#[server(prefix = "/api/v1", endpoint = "push/ntfy", input = Json)]
pub async fn ntfy() -> Result<NtfyAddress, CallError> {
    let (push, caller) = context::<dyn PushService>();
    Ok(push.ntfy(&caller).await?)
}

/// Replaces the caller's ntfy address. A blank one removes it.
#[server(prefix = "/api/v1", endpoint = "push/set_ntfy", input = Json)]
pub async fn set_ntfy(address: String) -> Result<NtfyAddress, CallError> {
    let (push, caller) = context::<dyn PushService>();
    Ok(push.set_ntfy(&caller, &address).await?)
}

/// Sends a notice everywhere that the caller's go, and waits for the services' answers.
#[server(name = TestPush, prefix = "/api/v1", endpoint = "push/test", input = Json)]
pub async fn test() -> Result<PushTest, CallError> {
    let (push, caller) = context::<dyn PushService>();
    Ok(push.test(&caller).await?)
}
