//! Reads from a web server.
//!
//! `object_store`'s own HTTP client fails on a server that ignores ranges, and puts the URL's query
//! into its errors and logs.

use std::io::{self, ErrorKind, Write};
use std::ops::Range;

use async_trait::async_trait;
use bytes::Bytes;
use h5x_storage::{Access, LocalFile, ReadOnlyMemory, Storage};
use http::header::{CONTENT_RANGE, ETAG, HeaderName, LAST_MODIFIED, LOCATION, RANGE};
use http::{HeaderValue, Method, StatusCode};
use reqwest::{Request, Response};
use url::Url;

use crate::network::{self, FIRST_PAUSE, Network, RETRIES};
use crate::reader::{HEAD_SIZE, Source, reader};
use crate::{changed, invalid};

const MOST_REDIRECTS: usize = 10;

/// A failed attempt.
enum Failure {
    /// Another may succeed.
    Passing(io::Error),
    Lasting(io::Error),
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::Passing(error)
    }
}

/// What tells one version of a file from the next.
#[derive(Clone, PartialEq)]
struct Version {
    size: u64,
    /// The entity tag, or else the time of the last change.
    mark: HeaderValue,
}

struct WebFile {
    url: Url,
    version: Version,
}

pub(crate) fn read(url: &str) -> io::Result<Box<dyn Storage>> {
    let url = Url::parse(url).map_err(|error| invalid(format!("the URL is not valid: {error}")))?;
    network::wait_for(async move { with_retries(|| open(&url)).await })
}

async fn open(url: &Url) -> Result<Box<dyn Storage>, Failure> {
    let mut response = get(url, Some(0..HEAD_SIZE)).await?;
    match (response.status(), part_of(&response)) {
        (StatusCode::RANGE_NOT_SATISFIABLE, _) => Ok(Box::new(ReadOnlyMemory(Bytes::new()))),
        (StatusCode::OK, _) => download(response).await,
        (_, Some((range, version))) if range == (0..version.size.min(HEAD_SIZE)) => {
            let (head, size) = (exact_body(&mut response, range.end).await?, version.size);
            Ok(Box::new(reader(WebFile { url: url.clone(), version }, size, head)))
        }
        // Without a version, only one request is sure to get bytes that belong together.
        _ => download(get(url, None).await?).await,
    }
}

async fn download(mut response: Response) -> Result<Box<dyn Storage>, Failure> {
    if response.status() != StatusCode::OK {
        return Err(refusal(response.status()));
    }
    let copy = tempfile::NamedTempFile::new().map_err(Failure::Lasting)?;
    let reader = LocalFile::open_unlocked(copy.path(), Access::Read).map_err(Failure::Lasting)?;
    // Without its name, nothing is left of it if the process is killed.
    let mut copy = copy.into_file();
    while let Some(bytes) = network::next_bytes(&mut response).await? {
        copy.write_all(&bytes).map_err(Failure::Lasting)?;
    }
    Ok(Box::new(reader))
}

#[async_trait]
impl Source for WebFile {
    async fn fetch(&self, range: Range<u64>) -> io::Result<Bytes> {
        with_retries(|| self.fetch_once(range.clone())).await
    }
}

impl WebFile {
    async fn fetch_once(&self, mut range: Range<u64>) -> Result<Bytes, Failure> {
        let mut parts = Vec::new();
        // A server may send less than was asked for, and say so.
        while !range.is_empty() {
            let mut response = match get(&self.url, Some(range.clone())).await {
                Err(Failure::Lasting(error)) if error.kind() == ErrorKind::NotFound => {
                    return Err(Failure::Lasting(changed()));
                }
                response => response?,
            };
            let sent = match (response.status(), part_of(&response)) {
                (StatusCode::OK, _) => None,
                (_, Some((sent, version))) if version == self.version => Some(sent),
                _ => return Err(Failure::Lasting(changed())),
            };
            let sent = sent.filter(|sent| sent.start == range.start && sent.end <= range.end);
            let sent = sent.ok_or_else(|| io::Error::other("the server sent another range"))?;
            parts.push(exact_body(&mut response, sent.end - sent.start).await?);
            range.start = sent.end;
        }
        Ok(if let [whole] = &parts[..] { whole.clone() } else { parts.concat().into() })
    }
}

async fn exact_body(response: &mut Response, size: u64) -> io::Result<Bytes> {
    let body = network::body(response, size).await?;
    (body.len() as u64 == size)
        .then_some(body)
        .ok_or_else(|| io::Error::other("the reply is cut short"))
}

/// The range that a partial response holds, which is not empty, and what it is a part of.
fn part_of(response: &Response) -> Option<(Range<u64>, Version)> {
    let header = |name: HeaderName| response.headers().get(name);
    let (range, size) =
        header(CONTENT_RANGE)?.to_str().ok()?.strip_prefix("bytes ")?.split_once('/')?;
    let (first, last) = range.split_once('-')?;
    let range = first.parse().ok()?..last.parse::<u64>().ok()?.checked_add(1)?;
    let mark = header(ETAG).or(header(LAST_MODIFIED))?.clone();
    (!range.is_empty()).then_some((range, Version { size: size.parse().ok()?, mark }))
}

/// Follows redirects. The user and password go only to the server of `first`.
async fn get(first: &Url, range: Option<Range<u64>>) -> Result<Response, Failure> {
    let lasting = |message| Failure::Lasting(io::Error::other(message));
    let mut url = first.clone();
    for _ in 0..=MOST_REDIRECTS {
        let mut request = Request::new(Method::GET, url.clone());
        let _ = (request.url_mut().set_username(""), request.url_mut().set_password(None));
        let mut request =
            reqwest::RequestBuilder::from_parts(Network::get()?.client(&url)?.clone(), request);
        if let Some(range) = &range {
            request = request.header(RANGE, format!("bytes={}-{}", range.start, range.end - 1));
        }
        if url.origin() == first.origin() && first.authority().contains('@') {
            let decoded = |text| percent_encoding::percent_decode_str(text).decode_utf8_lossy();
            request = request.basic_auth(decoded(first.username()), first.password().map(decoded));
        }
        let request = request.build().map_err(|_| lasting("the URL is not valid"))?;
        let response = network::send(request, 0).await?;
        let status = response.status();
        if status.is_success() || status == StatusCode::RANGE_NOT_SATISFIABLE {
            return Ok(response);
        }
        let place = response.headers().get(LOCATION).filter(|_| status.is_redirection());
        let next = place.and_then(|place| url.join(place.to_str().ok()?).ok());
        let next = next.ok_or_else(|| refusal(status))?;
        if next.scheme() != "https" && next.scheme() != url.scheme() {
            return Err(lasting("the server redirects to a URL that is not https"));
        }
        url = next;
    }
    Err(lasting("the server redirects too often"))
}

fn refusal(status: StatusCode) -> Failure {
    let error = |kind| io::Error::new(kind, format!("the server answered {status}"));
    match status.as_u16() {
        404 | 410 => Failure::Lasting(error(ErrorKind::NotFound)),
        401 | 403 => Failure::Lasting(error(ErrorKind::PermissionDenied)),
        408 | 429 | 500 | 502.. => Failure::Passing(error(ErrorKind::Other)),
        _ => Failure::Lasting(error(ErrorKind::Other)),
    }
}

async fn with_retries<T, F>(attempt: impl Fn() -> F) -> io::Result<T>
where
    F: Future<Output = Result<T, Failure>>,
{
    let mut failures = 0;
    loop {
        match attempt().await {
            Ok(value) => return Ok(value),
            Err(Failure::Passing(_)) if failures < RETRIES => {}
            Err(Failure::Passing(error) | Failure::Lasting(error)) => return Err(error),
        }
        // Requests that failed together should not return together.
        let pause = FIRST_PAUSE.mul_f64((0.5 + fastrand::f64() / 2.0) * f64::from(1 << failures));
        tokio::time::sleep(pause).await;
        failures += 1;
    }
}
