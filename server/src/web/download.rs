//! The download route. A file is only ever saved or drawn as an image, and never runs.

use std::sync::Arc;

use axum::body::Body;
use axum::extract::rejection::QueryRejection;
use axum::extract::{Query, State};
use axum::http::{HeaderMap, HeaderName, StatusCode, header};
use axum::response::{AppendHeaders, IntoResponse, Response};
use futures::{FutureExt, Stream, StreamExt, stream};
use host::link::Span;
use http_range_header::{ParsedRanges, StartPosition};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use protocol::{ApiError, ErrorCode, FileInfo, FileKind, TerminalId};
use serde::Deserialize;

use super::{App, Refusal, guard, identity};
use crate::access::Right;
use crate::files::check_path;

const WHOLE: Span = Span {
    start: 0,
    length: u64::MAX,
};

#[derive(Deserialize)]
pub struct Download {
    terminal_id: TerminalId,
    path: String,
}

pub async fn send(
    State(app): State<Arc<App>>,
    query: Result<Query<Download>, QueryRejection>,
    request: HeaderMap,
) -> Result<Response, Refusal> {
    if guard::is_embedded_elsewhere(&request) {
        return Err(ErrorCode::WrongOrigin
            .with("Another site's page cannot load a terminal's files.")
            .into());
    }
    let caller = identity::identify(&app, &request).await?;
    let Query(Download { terminal_id, path }) =
        query.map_err(|problem| ErrorCode::BadInput.with(problem.body_text()))?;
    let entry = app.terminals.find(&caller, &terminal_id, Right::Join)?;
    check_path(&path)?;
    let opened = entry.terminal()?.open_file(path).await?;
    let file = &opened.info;
    let mut headers = describe(file);
    let mut status = StatusCode::OK;
    let mut span = WHOLE;
    // The files of /proc say that they are empty.
    if file.kind == FileKind::File && file.size > 0 {
        let size = file.size;
        let tag = format!("\"{size:x}-{:x}\"", file.modified_ms);
        span.length = size;
        if let Some(range) = asked_range(&request, &tag, size) {
            let Some(range) = range
                .validate(size)
                .ok()
                .and_then(|mut ranges| ranges.pop())
            else {
                return Ok((
                    StatusCode::RANGE_NOT_SATISFIABLE,
                    [(header::CONTENT_RANGE, format!("bytes */{size}"))],
                )
                    .into_response());
            };
            let (start, last) = range.into_inner();
            (status, span) = (
                StatusCode::PARTIAL_CONTENT,
                Span {
                    start,
                    length: last - start + 1,
                },
            );
            headers.push((
                header::CONTENT_RANGE,
                format!("bytes {start}-{last}/{size}"),
            ));
        }
        headers.extend([
            (header::CONTENT_LENGTH, span.length.to_string()),
            (header::ACCEPT_RANGES, "bytes".into()),
            (header::ETAG, tag),
        ]);
    }
    let ended = app.stream_must_end(caller, entry);
    Ok((
        status,
        AppendHeaders(headers),
        Body::from_stream(cut_off_by(opened.read(span), ended)),
    )
        .into_response())
}

/// `None` means the whole file, as for a range that is not one, or of a file that has since changed.
fn asked_range(request: &HeaderMap, tag: &str, size: u64) -> Option<ParsedRanges> {
    let is_same_file = request
        .get(header::IF_RANGE)
        .is_none_or(|known| known == tag);
    let ranges =
        http_range_header::parse_range_header(request.get(header::RANGE)?.to_str().ok()?).ok()?;
    let [range] = ranges.ranges[..] else {
        return None;
    };
    let is_all = matches!(range.start, StartPosition::FromLast(count) if count > size);
    (is_same_file && !is_all).then_some(ranges)
}

fn describe(file: &FileInfo) -> Vec<(HeaderName, String)> {
    let mut name = file.path.rsplit('/').next().unwrap_or_default().to_owned();
    if file.kind == FileKind::Folder {
        name += ".tar.gz";
    }
    // Any other true type would let a script or a stylesheet pass for one of ours.
    let kind = mime_guess::from_path(&name)
        .first()
        .filter(|kind| kind.type_() == "image");
    let plain = |letter: char| {
        if letter.is_ascii_alphanumeric() || " ._-".contains(letter) {
            letter
        } else {
            '_'
        }
    };
    let fallback: String = name.chars().map(plain).collect();
    let encoded = utf8_percent_encode(&name, NON_ALPHANUMERIC);
    vec![
        (
            header::CONTENT_TYPE,
            kind.map_or("application/octet-stream".into(), |kind| kind.to_string()),
        ),
        (
            header::CONTENT_DISPOSITION,
            format!("attachment; filename=\"{fallback}\"; filename*=UTF-8''{encoded}"),
        ),
        (
            header::CONTENT_SECURITY_POLICY,
            "sandbox; default-src 'none'; style-src 'unsafe-inline'".into(),
        ),
        (
            HeaderName::from_static("cross-origin-resource-policy"),
            "same-origin".into(),
        ),
    ]
}

/// With an error, so that what has arrived is not taken for the whole.
fn cut_off_by<T>(
    chunks: impl Stream<Item = Result<T, ApiError>> + Unpin,
    ended: impl Future<Output = ()> + Send + 'static,
) -> impl Stream<Item = Result<T, ApiError>> {
    stream::try_unfold(
        (chunks, ended.boxed()),
        |(mut chunks, mut ended)| async move {
            let chunk = tokio::select! {
                biased;
                () = &mut ended => return Err(ErrorCode::NotAllowed.with("The download was cut off.")),
                chunk = chunks.next() => chunk.transpose()?,
            };
            Ok(chunk.map(|chunk| (chunk, (chunks, ended))))
        },
    )
}
