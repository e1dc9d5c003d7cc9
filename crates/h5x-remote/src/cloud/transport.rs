//! Carries the requests of `object_store`.
//!
//! Its own transport would follow redirects with the session token, quote a server's error with the
//! keys in it, limit the time of a whole upload, and keep its connections across a fork.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use async_trait::async_trait;
use bytes::Bytes;
use http::header::IF_NONE_MATCH;
use http::{HeaderValue, Method, StatusCode};
use object_store::ClientOptions;
use object_store::client::{
    HttpClient, HttpConnector, HttpError, HttpErrorKind, HttpRequest, HttpResponse, HttpService,
};
use parking_lot::Mutex;

use crate::network;
use crate::reader::LARGEST_REQUEST;

/// Clones share what the replies have shown.
#[derive(Clone, Debug, Default)]
pub(super) struct Transport {
    /// Whether an S3 upload may end only while its object does not exist.
    pub is_exclusive: bool,
    /// Where S3 has said the bucket is.
    pub region: Arc<Mutex<Option<String>>>,
    /// Whether a range was refused, as any is of an empty object.
    pub refused_range: Arc<AtomicBool>,
}

impl HttpConnector for Transport {
    fn connect(&self, _: &ClientOptions) -> object_store::Result<HttpClient> {
        Ok(HttpClient::new(self.clone()))
    }
}

#[async_trait]
impl HttpService for Transport {
    async fn call(&self, request: HttpRequest) -> Result<HttpResponse, HttpError> {
        let size = request.body().content_length() as u64;
        let mut request = reqwest::Request::try_from(request.map(reqwest::Body::wrap))
            .map_err(|error| HttpError::new(HttpErrorKind::InvalidRequest, error.without_url()))?;
        let is_of_upload = request.url().query().is_some_and(|it| it.starts_with("uploadId="));
        if self.is_exclusive && is_of_upload && request.method() == Method::POST {
            request.headers_mut().insert(IF_NONE_MATCH, HeaderValue::from_static("*"));
        }
        // This kind is always retried, and no request of ours does harm when it is repeated.
        let retried = |error| HttpError::new(HttpErrorKind::Request, error);
        self.exchange(request, size).await.map_err(retried)
    }
}

impl Transport {
    async fn exchange(&self, request: reqwest::Request, size: u64) -> io::Result<HttpResponse> {
        let mut response = network::send(request, size).await?;
        let (status, mut body) =
            (response.status(), network::body(&mut response, LARGEST_REQUEST).await?);
        if !status.is_success() {
            let region = response.headers().get("x-amz-bucket-region").map(HeaderValue::as_bytes);
            *self.region.lock() = region.and_then(as_word).map(String::from);
            self.refused_range
                .store(status == StatusCode::RANGE_NOT_SATISFIABLE, Ordering::Relaxed);
            body = Bytes::copy_from_slice(error_code(&body).unwrap_or_default().as_bytes());
        }
        let mut reply = HttpResponse::new(body.into());
        (*reply.status_mut(), *reply.headers_mut()) =
            (status, std::mem::take(response.headers_mut()));
        Ok(reply)
    }
}

/// The code in an error's XML, such as `NoSuchBucket`. The rest may repeat the request's keys.
fn error_code(body: &[u8]) -> Option<&str> {
    let (_, rest) = str::from_utf8(body).ok()?.split_once("<Code>")?;
    as_word(rest.split_once("</Code>")?.0.as_bytes())
}

/// `text`, if it is safe in a message and in the name of a host.
fn as_word(text: &[u8]) -> Option<&str> {
    let is_word =
        text.len() <= 64 && text.iter().all(|it| it.is_ascii_alphanumeric() || *it == b'-');
    str::from_utf8(text).ok().filter(|_| is_word)
}
