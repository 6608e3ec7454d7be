//! Handing one notice to one service.

use std::time::Duration;

use protocol::ApiError;
use reqwest::{Client, RequestBuilder, StatusCode, header, redirect};
use serde::Serialize;
use tokio::sync::OnceCell;
use url::Url;

use super::PushHosts;
use super::vapid::Vapid;
use crate::config::Origins;
use crate::secret;
use crate::store::push::{BrowserKeys, Target};
use crate::store::{Store, now};

/// Within the time that a page waits for its test.
const PATIENCE: Duration = Duration::from_secs(8);
const CONNECT_TIME: Duration = Duration::from_secs(5);
/// How long a service keeps a notice for a phone that is off.
const KEEP_SECONDS: u32 = 12 * 60 * 60;
/// Apple refuses a contact that names no public host.
const NO_CONTACT: &str = "mailto:nobody@example.com";

/// What `public/service-worker.js` is given.
#[derive(Clone, Serialize)]
pub struct Message {
    pub title: String,
    pub body: String,
    /// What a tap opens. A later message for the same path replaces this one.
    pub path: String,
    /// How many things need the person, for the app's badge.
    pub count: usize,
}

pub struct Undelivered {
    pub problem: String,
    pub outlook: Outlook,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Outlook {
    /// It certainly did not arrive, and might the next time.
    Passing,
    /// It was refused, or it may have arrived after all.
    Final,
    /// The browser's subscription no longer exists.
    Gone,
}

/// Its client and its key are made when first needed: most servers never push.
pub struct Courier {
    pub hosts: PushHosts,
    origins: Origins,
    store: Store,
    client: OnceCell<Client>,
    vapid: OnceCell<Vapid>,
}

impl Courier {
    pub fn new(hosts: PushHosts, origins: Origins, store: Store) -> Self {
        Self {
            hosts,
            origins,
            store,
            client: OnceCell::new(),
            vapid: OnceCell::new(),
        }
    }

    pub async fn vapid(&self) -> Result<&Vapid, ApiError> {
        self.vapid
            .get_or_try_init(|| Vapid::load(&self.store))
            .await
    }

    /// A problem names the service's host and no more: the rest of its address is a secret.
    pub async fn send(&self, target: &Target, message: &Message) -> Result<(), Undelivered> {
        let unsendable = |problem: String| Undelivered {
            problem,
            outlook: Outlook::Final,
        };
        let url = self
            .hosts
            .check(&target.url)
            .map_err(|error| unsendable(error.message))?;
        let name = url.host_str().unwrap_or_default().to_owned();
        let request = self.request(url, target.keys.as_ref(), message).await;
        let request = request
            .map_err(|error| unsendable(format!("Nothing can be sent to {name}: {error:#}.")))?;
        let (what, outlook) = match request.send().await.map(|response| response.status()) {
            Ok(status) if status.is_success() => return Ok(()),
            Ok(StatusCode::NOT_FOUND | StatusCode::GONE) if target.keys.is_some() => {
                ("no longer knows one of your browsers".into(), Outlook::Gone)
            }
            Ok(status) if status.is_server_error() || status == StatusCode::TOO_MANY_REQUESTS => {
                (format!("answered {status}"), Outlook::Passing)
            }
            Ok(status) => (format!("answered {status}"), Outlook::Final),
            Err(error) if error.is_connect() => (
                format!(
                    "cannot be reached ({})",
                    anyhow::Error::from(error.without_url()).root_cause()
                ),
                Outlook::Passing,
            ),
            Err(_) => ("did not answer".into(), Outlook::Final),
        };
        Err(Undelivered {
            problem: format!("{name} {what}."),
            outlook,
        })
    }

    async fn request(
        &self,
        url: Url,
        keys: Option<&BrowserKeys>,
        message: &Message,
    ) -> anyhow::Result<RequestBuilder> {
        let client = self
            .client
            .get_or_try_init(|| async { tokio::task::spawn_blocking(new_client).await? })
            .await?;
        let origin = self.origins.public();
        let Some(keys) = keys else {
            // In the query, since a header cannot hold every name.
            let options = [
                ("title", &message.title),
                ("click", &format!("{origin}{}", message.path)),
            ];
            return Ok(client.post(url).query(&options).body(message.body.clone()));
        };
        let browser = p256::PublicKey::from_sec1_bytes(&keys.p256dh)?;
        let sealed =
            web_push_native::encrypt(serde_json::to_vec(message)?, &browser, &keys.auth.into());
        let sealed = sealed.map_err(|error| anyhow::anyhow!("{error}"))?;
        let contact = if self.origins.is_https() && self.origins.is_shared() {
            &origin
        } else {
            NO_CONTACT
        };
        let authorization = self.vapid().await?.authorization(&url, contact, now());
        Ok(client
            .post(url)
            .header(header::AUTHORIZATION, authorization)
            .header(header::CONTENT_ENCODING, "aes128gcm")
            .header(header::CONTENT_TYPE, "application/octet-stream")
            .header("TTL", KEEP_SECONDS)
            .header("Urgency", "high")
            // A phone that comes back gets only the last for each subject.
            .header("Topic", secret::derived(&[&message.path]))
            .body(sealed))
    }
}

fn new_client() -> anyhow::Result<Client> {
    let builder = Client::builder().use_preconfigured_tls(host::trust::client_config()?);
    Ok(builder
        .redirect(redirect::Policy::none())
        .connect_timeout(CONNECT_TIME)
        .timeout(PATIENCE)
        .build()?)
}
