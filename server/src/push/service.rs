//! What people can ask about pushes.

use api::Caller;
use api::push::PushService;
use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use futures::future::join_all;
use protocol::{ApiError, ErrorCode, NtfyAddress, PushKey, PushTest};
use tokio::time::Instant;
use url::Url;

use super::Push;
use super::courier::Message;
use crate::access;
use crate::store::push::{self, BrowserKeys, Target};

fn browser_keys(p256dh: &str, auth: &str) -> Result<BrowserKeys, ApiError> {
    let decode = |text: &str| {
        URL_SAFE_NO_PAD
            .decode(text.trim().trim_end_matches('='))
            .ok()
    };
    let p256dh = decode(p256dh).filter(|bytes| p256::PublicKey::from_sec1_bytes(bytes).is_ok());
    let auth = decode(auth).and_then(|bytes| bytes.try_into().ok());
    Ok(BrowserKeys {
        p256dh: p256dh.ok_or_else(|| {
            ErrorCode::BadInput.with("p256dh is not a P-256 public key in URL-safe Base64.")
        })?,
        auth: auth
            .ok_or_else(|| ErrorCode::BadInput.with("auth is not 16 bytes in URL-safe Base64."))?,
    })
}

fn target(caller: &Caller, url: Url, keys: Option<BrowserKeys>) -> Target {
    Target {
        user_id: caller.user_id.clone(),
        device_id: caller.device_id.clone(),
        url: url.into(),
        keys,
    }
}

#[async_trait::async_trait]
impl PushService for Push {
    async fn key(&self) -> Result<PushKey, ApiError> {
        Ok(PushKey {
            key: self.courier.vapid().await?.public_key(),
        })
    }

    async fn subscribe(
        &self,
        caller: &Caller,
        endpoint: &str,
        p256dh: &str,
        auth: &str,
    ) -> Result<(), ApiError> {
        let target = target(
            caller,
            self.courier.hosts.check(endpoint)?,
            Some(browser_keys(p256dh, auth)?),
        );
        let caller = caller.clone();
        self.roster
            .change(move |db, directory| {
                access::require_signed_in(directory, &caller)?;
                // A page subscribes at each load.
                if !push::targets(db, &caller.user_id)?.contains(&target) {
                    push::add(db, &target)?;
                }
                Ok(())
            })
            .await
    }

    async fn unsubscribe(&self, caller: &Caller, endpoint: &str) -> Result<(), ApiError> {
        let user_id = caller.user_id.clone();
        let url = Url::parse(endpoint).map(String::from).unwrap_or_default();
        self.store
            .write(move |db| Ok(push::remove(db, &user_id, &url)?))
            .await
    }

    async fn ntfy(&self, caller: &Caller) -> Result<NtfyAddress, ApiError> {
        let targets = self.live_targets(&caller.user_id).await?;
        Ok(NtfyAddress {
            address: targets
                .into_iter()
                .find(|target| target.keys.is_none())
                .map(|target| target.url),
        })
    }

    async fn set_ntfy(&self, caller: &Caller, address: &str) -> Result<NtfyAddress, ApiError> {
        let address = Some(address.trim()).filter(|address| !address.is_empty());
        let url = address
            .map(|address| self.courier.hosts.check_ntfy(address))
            .transpose()?;
        let target = url.map(|url| target(caller, url, None));
        let caller = caller.clone();
        self.roster
            .change(move |db, directory| {
                access::require_signed_in(directory, &caller)?;
                push::remove_ntfy(db, &caller.user_id)?;
                target.iter().try_for_each(|target| push::add(db, target))?;
                Ok(NtfyAddress {
                    address: target.map(|target| target.url),
                })
            })
            .await
    }

    async fn test(&self, caller: &Caller) -> Result<PushTest, ApiError> {
        if !self.tests.lock().allows(&caller.user_id, Instant::now()) {
            return Err(
                ErrorCode::OverLimit.with("You are sending tests too quickly. Wait a moment.")
            );
        }
        let message = Message {
            title: "Neural Terminal".into(),
            body: "This is how you will be called.".into(),
            path: "/".into(),
            count: self.count(&caller.user_id),
        };
        let targets = self.live_targets(&caller.user_id).await?;
        let outcomes = join_all(targets.iter().map(|target| self.send(target, &message))).await;
        let problems: Vec<_> = outcomes
            .into_iter()
            .filter_map(|outcome| Some(outcome.err()?.problem))
            .collect();
        Ok(PushTest {
            sent: targets.len() - problems.len(),
            problems,
        })
    }
}
