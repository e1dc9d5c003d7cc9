//! HDF5 files over HTTP(S), S3, Google Cloud Storage and Azure.
//!
//! Every call blocks, while requests run on threads of this crate's own. It is therefore safe inside
//! a tokio runtime, and goes on working in a forked child.

mod cloud;
mod network;
mod reader;
mod upload;
mod web;

use std::io;

use h5x_storage::{Access, S3Settings, Storage};

use self::cloud::Address;

/// Opens the object at an `http`, `https`, `s3`, `gs` or `az` URL.
///
/// With `s3` keys, an `http` or `https` URL is taken for that of an S3 object. A new object appears
/// at [`Storage::publish`]. No error holds the URL or any key.
pub fn open(url: &str, access: Access, s3: Option<&S3Settings>) -> io::Result<Box<dyn Storage>> {
    match (Address::parse(url, s3)?, access) {
        (Some(address), Access::Read) => Ok(Box::new(cloud::read(&address)?)),
        (Some(address), Access::Create { replace }) => {
            Ok(Box::new(upload::Upload::start(&address, replace)?))
        }
        (Some(address), Access::Edit) => {
            // A caller creates the object if it is missing.
            cloud::read(&address)?;
            Err(unsupported("an existing object cannot be edited; write a new one, or edit a copy"))
        }
        (None, Access::Read) => web::read(url),
        (None, _) => Err(unsupported(ONLY_READ)),
    }
}

/// Deletes the object at an `s3`, `gs` or `az` URL.
pub fn delete(url: &str, s3: Option<&S3Settings>) -> io::Result<()> {
    cloud::delete(&Address::parse(url, s3)?.ok_or_else(|| unsupported(ONLY_READ))?)
}

const ONLY_READ: &str = "a file on a web server can only be read";

fn unsupported(message: &str) -> io::Error {
    io::Error::new(io::ErrorKind::Unsupported, message)
}

fn invalid(message: impl Into<String>) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidInput, message.into())
}

fn changed() -> io::Error {
    io::Error::other("the object has changed since it was opened")
}

/// The innermost cause of `error`. The outer ones repeat the URL, which may hold a secret.
fn cause(error: &(dyn std::error::Error + 'static)) -> String {
    std::iter::successors(Some(error), |error| error.source()).last().unwrap_or(error).to_string()
}
