//! What the URL of an object in a bucket means.

use std::io;

use h5x_storage::S3Settings;
use object_store::path::Path;

use crate::invalid;

#[derive(Clone)]
pub(super) enum Service {
    S3 {
        settings: S3Settings,
        /// Whether the endpoint is that of the bucket, or the key starts with the bucket's name.
        is_whole_url: bool,
    },
    Google,
    Azure,
}

#[derive(Clone)]
pub(crate) struct Address {
    pub(super) service: Service,
    pub(super) bucket: String,
    pub(super) key: Path,
}

impl Address {
    /// `None` for the URL of a plain web server.
    pub(crate) fn parse(url: &str, s3: Option<&S3Settings>) -> io::Result<Option<Self>> {
        let (scheme, rest) = url.split_once("://").ok_or_else(|| invalid("it is not a URL"))?;
        let service = match scheme {
            "s3" => Service::S3 { settings: s3.cloned().unwrap_or_default(), is_whole_url: false },
            "gs" => Service::Google,
            "az" => Service::Azure,
            "http" | "https" => return s3.map_or(Ok(None), |s3| Self::of_web_url(url, s3)),
            _ => return Err(invalid("the URL's scheme is not known")),
        };
        let (bucket, key) = rest.split_once('/').unwrap_or((rest, ""));
        // The name may become part of a host's, and must not lead to another.
        let is_plain = |letter: char| letter.is_ascii_alphanumeric() || "-._".contains(letter);
        if !bucket.starts_with(char::is_alphanumeric) || !bucket.chars().all(is_plain) {
            return Err(invalid("the bucket's name is not valid"));
        }
        Ok(Some(Self { service, bucket: bucket.into(), key: checked(Path::parse(key).ok())? }))
    }

    fn of_web_url(url: &str, s3: &S3Settings) -> io::Result<Option<Self>> {
        let Ok(url) = url::Url::parse(url) else { return Ok(None) };
        let is_amazon = url.domain().is_some_and(|host| host.ends_with(".amazonaws.com"));
        // A presigned URL has its signature already.
        if url.query().is_some() || !(s3.keys.is_some() || is_amazon) {
            return Ok(None);
        }
        let settings =
            S3Settings { endpoint: Some(url.origin().ascii_serialization()), ..s3.clone() };
        let (service, key) =
            (Service::S3 { settings, is_whole_url: true }, Path::from_url_path(url.path()));
        Ok(Some(Self { service, bucket: String::new(), key: checked(key.ok())? }))
    }
}

fn checked(key: Option<Path>) -> io::Result<Path> {
    match key {
        Some(key) if key.as_ref().is_empty() => Err(invalid("the URL names no object")),
        Some(key) => Ok(key),
        None => Err(invalid(
            "the object's name has a control character, or a part that is empty, . or ..",
        )),
    }
}
