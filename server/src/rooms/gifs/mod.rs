//! GIF search, with the provider's key kept on the server.

mod klipy;
mod offers;

use std::sync::Arc;
use std::time::Duration;

use tokio::time::Instant;

use parking_lot::Mutex;
use protocol::{ApiError, ErrorCode, GifPage, OfferedGif, TerminalId, UserId};
use url::Url;

use crate::rate_limit::RateLimit;
use crate::{config, secret};
use klipy::Klipy;
use offers::{Offer, Offers};

const QUERY_CHARS: usize = 200;
const CURSOR_BYTES: usize = 1024;
/// Searches that a person may make at once, and then how often.
const BURST: u32 = 30;
const SEARCH_INTERVAL: Duration = Duration::from_secs(1);

pub struct Gifs {
    klipy: Option<Arc<Klipy>>,
    offers: Mutex<Offers>,
    searching: Mutex<RateLimit<UserId>>,
}

impl Gifs {
    pub fn from_settings(url: Url) -> anyhow::Result<Self> {
        let klipy = config::secret("KLIPY_API_KEY")?.map(|key| Arc::new(Klipy::new(url, key)));
        Ok(Self {
            klipy,
            offers: Mutex::default(),
            searching: RateLimit::new(BURST, SEARCH_INTERVAL).into(),
        })
    }

    pub fn is_configured(&self) -> bool {
        self.klipy.is_some()
    }

    pub async fn search(
        &self,
        user_id: &UserId,
        terminal_id: &TerminalId,
        query: &str,
        cursor: &str,
    ) -> Result<GifPage, ApiError> {
        let klipy = self.klipy.as_ref().ok_or_else(|| {
            ErrorCode::NotConfigured
                .with("GIF search is off, because the server has no KLIPY_API_KEY.")
        })?;
        let query = query.trim();
        if query.chars().count() > QUERY_CHARS || cursor.len() > CURSOR_BYTES {
            return Err(ErrorCode::BadInput.with("The search or its cursor is too long."));
        }
        if !self.searching.lock().allows(user_id, Instant::now()) {
            return Err(ErrorCode::OverLimit.with("You are searching too quickly. Wait a moment."));
        }
        let found = klipy.search(query, cursor).await?;
        let gifs = found.gifs.into_iter().map(|(klipy_id, gif)| {
            let offered = OfferedGif {
                token: secret::random(),
                gif: gif.clone(),
            };
            let offer = Offer {
                token: offered.token.clone(),
                user_id: user_id.clone(),
                terminal_id: terminal_id.clone(),
                gif,
                klipy_id,
                query: query.into(),
            };
            self.offers.lock().add(offer, Instant::now());
            offered
        });
        Ok(GifPage {
            gifs: gifs.collect(),
            next_cursor: found.next,
        })
    }

    pub fn offer(
        &self,
        token: &str,
        user_id: &UserId,
        terminal_id: &TerminalId,
    ) -> Result<Offer, ApiError> {
        let offer = self
            .offers
            .lock()
            .find(token, user_id, terminal_id, Instant::now());
        offer.ok_or_else(|| {
            ErrorCode::BadInput.with("That GIF's token is unknown or has expired. Search again.")
        })
    }

    pub fn note_shared(&self, offer: Offer) {
        if let Some(klipy) = self.klipy.clone() {
            tokio::spawn(async move { klipy.register_share(&offer.klipy_id, &offer.query).await });
        }
    }
}
