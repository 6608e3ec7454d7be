//! The files that the build embedded, under a path that changes with their content.

use axum::extract::Path;
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{AppendHeaders, IntoResponse, Response};

/// A compressed form is empty when it is not offered.
struct Asset {
    name: &'static str,
    plain: &'static [u8],
    gzip: &'static [u8],
    brotli: &'static [u8],
}

include!(concat!(env!("OUT_DIR"), "/assets.rs"));

/// In place of the hash, for files whose address must outlast a release: the manifest and icons.
const CURRENT: &str = "current";

pub const ROUTE: &str = "/assets/{hash}/{*name}";
const SERVICE_WORKER: &str = "service-worker.js";

/// Names this build of the page.
pub const BUILD: &str = HASH;

pub fn folder() -> String {
    format!("/assets/{HASH}")
}

pub async fn serve(Path((hash, name)): Path<(String, String)>, headers: HeaderMap) -> Response {
    let content_type = (
        header::CONTENT_TYPE,
        mime_guess::from_path(&name)
            .first_or_octet_stream()
            .to_string(),
    );
    #[cfg(not(feature = "embed"))]
    if let Some(bytes) = built_by_cargo_leptos(&name).await {
        return ([content_type], bytes).into_response();
    }
    let Some(asset) = ASSETS
        .iter()
        .find(|asset| asset.name == name && [HASH, CURRENT].contains(&&*hash))
    else {
        return StatusCode::NOT_FOUND.into_response();
    };
    let (encoding, bytes) = [("br", asset.brotli), ("gzip", asset.gzip)]
        .into_iter()
        .find(|(encoding, bytes)| !bytes.is_empty() && accepts(&headers, encoding))
        .unzip();
    let caching = [
        (
            header::CACHE_CONTROL,
            if hash == HASH {
                "public, max-age=31536000, immutable"
            } else {
                "no-cache"
            },
        ),
        (header::VARY, "accept-encoding"),
    ];
    let encoding = AppendHeaders(encoding.map(|encoding| (header::CONTENT_ENCODING, encoding)));
    // Its scope would otherwise be its own folder, which holds no page.
    let scope = AppendHeaders((name == SERVICE_WORKER).then_some(("service-worker-allowed", "/")));
    (
        [content_type],
        caching,
        encoding,
        scope,
        bytes.unwrap_or(asset.plain),
    )
        .into_response()
}

fn accepts(headers: &HeaderMap, encoding: &str) -> bool {
    let offers = headers
        .get(header::ACCEPT_ENCODING)
        .and_then(|value| value.to_str().ok());
    offers.unwrap_or_default().split(',').any(|offer| {
        let (name, weight) = offer.split_once(';').unwrap_or((offer, "q=1"));
        name.trim() == encoding && weight.trim().trim_start_matches("q=").parse() != Ok(0.0)
    })
}

#[cfg(not(feature = "embed"))]
async fn built_by_cargo_leptos(name: &str) -> Option<Vec<u8>> {
    let name = ["frontend.js", "frontend.wasm"]
        .into_iter()
        .find(|built| *built == name)?;
    let site = std::env::var("LEPTOS_SITE_ROOT").ok()?;
    tokio::fs::read(format!("{site}/pkg/{name}")).await.ok()
}
