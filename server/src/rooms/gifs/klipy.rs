//! KLIPY's API. Its URLs hold the key, so no error from the HTTP client is shown or logged.

use std::collections::HashMap;
use std::sync::OnceLock;
use std::time::Duration;

use protocol::limits::TITLE_CHARS;
use protocol::{ApiError, ErrorCode, GIF_ORIGINS, Gif};
use reqwest::{Client, redirect};
use serde::Deserialize;
use url::Url;

const TIMEOUT: Duration = Duration::from_secs(6);
const REPLY_BYTES: usize = 1024 * 1024;
const PAGE: usize = 24;
const URL_BYTES: usize = 1024;

pub struct Klipy {
    base: Url,
    key: String,
    /// Made on first use, to keep its certificates out of an idle server's memory.
    client: OnceLock<reqwest::Result<Client>>,
}

pub struct Found {
    /// Each with KLIPY's id for it.
    pub gifs: Vec<(String, Gif)>,
    pub next: Option<String>,
}

#[derive(Deserialize)]
struct Reply {
    /// Read one by one, so that an odd result does not fail the page.
    results: Vec<serde_json::Value>,
    #[serde(default)]
    next: serde_json::Value,
}

#[derive(Deserialize)]
struct Entry {
    id: serde_json::Value,
    title: Option<String>,
    content_description: Option<String>,
    media_formats: HashMap<String, serde_json::Value>,
}

fn failed(what: &str) -> ApiError {
    tracing::warn!("KLIPY {what}");
    ErrorCode::OutsideFailure.with(format!("KLIPY {what}."))
}

fn refused(status: u16) -> ApiError {
    let meaning = match status {
        401 | 403 => {
            ": it does not accept the server's key. An administrator should check KLIPY_API_KEY"
        }
        429 => ": the server's key has made too many searches. Try again later",
        _ => "",
    };
    failed(&format!("answered with status {status}{meaning}"))
}

impl Klipy {
    pub fn new(base: Url, key: String) -> Self {
        Self {
            base,
            key,
            client: OnceLock::new(),
        }
    }

    /// Featured GIFs for an empty query.
    pub async fn search(&self, query: &str, cursor: &str) -> Result<Found, ApiError> {
        let limit = PAGE.to_string();
        let formats = "gif,tinygif,preview,gifpreview";
        let parameters = [
            ("q", query),
            ("pos", cursor),
            ("limit", &limit),
            ("contentfilter", "off"),
            ("media_filter", formats),
        ];
        let body = self
            .get(
                if query.is_empty() {
                    "featured"
                } else {
                    "search"
                },
                &parameters,
            )
            .await?;
        let reply: Reply = serde_json::from_slice(&body)
            .map_err(|_| failed("sent a reply that could not be read"))?;
        let entries = reply
            .results
            .into_iter()
            .filter_map(|result| serde_json::from_value(result).ok());
        Ok(Found {
            gifs: entries.filter_map(Entry::into_gif).take(PAGE).collect(),
            next: scalar(reply.next),
        })
    }

    pub async fn register_share(&self, id: &str, query: &str) {
        // It is logged if it fails, and the reaction has been shown either way.
        let _ = self.get("registershare", &[("id", id), ("q", query)]).await;
    }

    async fn get(&self, endpoint: &str, parameters: &[(&str, &str)]) -> Result<Vec<u8>, ApiError> {
        let mut url = self.base.clone();
        url.set_path(&format!(
            "{}/v2/{endpoint}",
            self.base.path().trim_end_matches('/')
        ));
        url.query_pairs_mut()
            .append_pair("key", &self.key)
            .extend_pairs(parameters.iter().filter(|(_, value)| !value.is_empty()));
        let client = self.client.get_or_init(|| {
            Client::builder()
                .timeout(TIMEOUT)
                .redirect(redirect::Policy::none())
                .build()
        });
        let unanswered = |error: &reqwest::Error| {
            failed(if error.is_timeout() {
                "did not answer in time"
            } else {
                "could not be reached"
            })
        };

        let mut response = client
            .as_ref()
            .map_err(unanswered)?
            .get(url)
            .send()
            .await
            .map_err(|error| unanswered(&error))?;
        if !response.status().is_success() {
            return Err(refused(response.status().as_u16()));
        }
        let mut body = Vec::new();
        while let Some(chunk) = response.chunk().await.map_err(|error| unanswered(&error))? {
            body.extend_from_slice(&chunk);
            if body.len() > REPLY_BYTES {
                return Err(failed("sent a reply that is too large"));
            }
        }
        Ok(body)
    }
}

/// Ids and cursors come as strings or as numbers.
fn scalar(value: serde_json::Value) -> Option<String> {
    let text = value
        .as_str()
        .map(Into::into)
        .or(value.as_number().map(ToString::to_string));
    text.filter(|text| (1..=URL_BYTES).contains(&text.len()))
}

impl Entry {
    /// The first of these formats that is on one of KLIPY's own hosts.
    fn media(&self, formats: &[&str]) -> Option<String> {
        let urls = formats.iter().filter_map(|format| {
            Url::parse(self.media_formats.get(*format)?["url"].as_str()?).ok()
        });
        let is_klipys = |url: &String| {
            GIF_ORIGINS.iter().any(|origin| {
                url.strip_prefix(origin)
                    .is_some_and(|path| path.starts_with('/'))
            })
        };
        urls.map(String::from)
            .find(|url| is_klipys(url) && url.len() <= URL_BYTES)
    }

    fn into_gif(self) -> Option<(String, Gif)> {
        let title = [&self.title, &self.content_description]
            .into_iter()
            .flatten()
            .map(|title| title.trim())
            .find(|title| !title.is_empty());
        let gif = Gif {
            title: title
                .unwrap_or("GIF")
                .chars()
                .filter(|c| !c.is_control())
                .take(TITLE_CHARS)
                .collect(),
            url: self.media(&["gif", "tinygif"])?,
            preview_url: self.media(&["tinygif", "gif"])?,
            still_url: self.media(&["preview", "gifpreview"]),
        };
        Some((scalar(self.id)?, gif))
    }
}
