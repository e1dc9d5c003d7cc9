//! The back end of each scheme.

use std::io;

#[cfg(feature = "rados")]
use h5x_rados::{Config, RadosFile};
use h5x_storage::{Access, Storage};

use crate::OpenOptions;

/// A name that starts with any other is a path.
pub(super) const SCHEMES: &[&str] = &["http", "https", "s3", "gs", "az", "rados"];

#[cfg_attr(not(feature = "remote"), allow(unused_variables))]
pub(super) fn open(
    scheme: &str,
    url: &str,
    access: Access,
    options: &OpenOptions,
) -> io::Result<Box<dyn Storage>> {
    match scheme {
        #[cfg(feature = "remote")]
        "http" | "https" | "s3" | "gs" | "az" => {
            h5x_remote::open(url, access, options.s3.as_deref())
        }
        #[cfg(feature = "rados")]
        "rados" => Ok(Box::new(RadosFile::open(url, options.mode(access), &Config::from_env()?)?)),
        _ => Err(left_out(scheme)),
    }
}

#[cfg_attr(not(feature = "remote"), allow(unused_variables))]
pub(super) fn delete(scheme: &str, url: &str, options: &OpenOptions) -> io::Result<()> {
    match scheme {
        #[cfg(feature = "remote")]
        "http" | "https" | "s3" | "gs" | "az" => h5x_remote::delete(url, options.s3.as_deref()),
        #[cfg(feature = "rados")]
        "rados" => RadosFile::delete(url, &Config::from_env()?),
        _ => Err(left_out(scheme)),
    }
}

fn left_out(scheme: &str) -> io::Error {
    io::Error::new(io::ErrorKind::Unsupported, format!("this build has no back end for {scheme}"))
}
