//! One request to a web app, on a connection of its own.

use axum::body::Body;
use axum::extract::Request;
use axum::http::{StatusCode, Version, header};
use axum::response::Response;
use futures::FutureExt;
use hyper::client::conn::http1;
use hyper_util::rt::TokioIo;
use protocol::{ApiError, ErrorCode};
use tokio::io::DuplexStream;

use super::headers::Translation;

/// Whatever is still streaming is cut off when `ended` returns.
pub async fn pass_on(
    mut request: Request,
    connection: DuplexStream,
    translation: Translation,
    ended: impl Future<Output = ()> + Send + 'static,
) -> Result<Response, ApiError> {
    let port = translation.port;
    let failed = |error| {
        ErrorCode::OutsideFailure.with(format!(
            "The program on port {port} gave no answer in HTTP: {error}."
        ))
    };
    let ended = ended.boxed().shared();
    let (mut sender, connection) = http1::handshake(TokioIo::new(connection))
        .await
        .map_err(failed)?;
    tokio::spawn(futures::future::select(
        Box::pin(connection.with_upgrades()),
        ended.clone(),
    ));

    let browser = hyper::upgrade::on(&mut request);
    if ![header::CONTENT_LENGTH, header::TRANSFER_ENCODING]
        .iter()
        .any(|name| request.headers().contains_key(name))
    {
        *request.body_mut() = Body::empty();
    }
    translation.for_app(request.headers_mut());
    let mut response = sender.send_request(request).await.map_err(failed)?;
    let is_upgrade = response.status() == StatusCode::SWITCHING_PROTOCOLS;
    if is_upgrade {
        let program = hyper::upgrade::on(&mut response);
        let join = async {
            let (browser, program) = tokio::try_join!(browser, program).ok()?;
            tokio::io::copy_bidirectional(&mut TokioIo::new(browser), &mut TokioIo::new(program))
                .await
                .ok()
        };
        tokio::spawn(futures::future::select(Box::pin(join), ended));
    }
    translation.for_browser(response.headers_mut(), is_upgrade);
    *response.version_mut() = Version::HTTP_11;
    Ok(response.map(Body::new))
}
