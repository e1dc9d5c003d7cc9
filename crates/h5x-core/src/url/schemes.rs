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
        "rados" => Ok(RadosFile::open(url, options.mode(access), &ceph()?)?.into_storage()),
        _ => Err(left_out(scheme)),
    }
}

#[cfg_attr(not(feature = "remote"), allow(unused_variables))]
pub(super) fn delete(scheme: &str, url: &str, options: &OpenOptions) -> io::Result<()> {
    match scheme {
        #[cfg(feature = "remote")]
        "http" | "https" | "s3" | "gs" | "az" => h5x_remote::delete(url, options.s3.as_deref()),
        #[cfg(feature = "rados")]
        "rados" => RadosFile::delete(url, &ceph()?),
        _ => Err(left_out(scheme)),
    }
}

#[cfg_attr(not(feature = "rados"), allow(unused_variables))]
pub(super) fn open_as_guest(
    scheme: &str,
    url: &str,
    invitation: &[u8],
) -> io::Result<Box<dyn Storage>> {
    match scheme {
        #[cfg(feature = "rados")]
        "rados" => Ok(Box::new(h5x_rados::Guest::open(url, invitation, &ceph()?)?)),
        _ => Err(left_out(scheme)),
    }
}

pub(super) fn replace(
    scheme: &str,
    url: &str,
    source: &dyn Storage,
    options: &OpenOptions,
) -> io::Result<()> {
    const STEP: u64 = 1 << 20;
    #[cfg(feature = "rados")]
    if scheme == "rados" {
        return RadosFile::replace(url, source, &ceph()?);
    }
    let object = open(scheme, url, Access::Create { replace: true }, options)?;
    let (size, mut bytes) = (source.size()?, Vec::new());
    for offset in (0..size).step_by(STEP as usize) {
        bytes.resize(STEP.min(size - offset) as usize, 0);
        source.read_at(offset, &mut bytes)?;
        object.write_at(offset, &bytes)?;
    }
    object.publish()
}

#[cfg(feature = "rados")]
fn ceph() -> io::Result<Config> {
    // librados works with a plugin's newer libcrypto, but the plugin would not with the system's.
    static PLUGINS_FIRST: std::sync::Once = std::sync::Once::new();
    PLUGINS_FIRST.call_once(h5x_filters::plugin::load_all);
    Config::from_env()
}

fn left_out(scheme: &str) -> io::Error {
    io::Error::new(io::ErrorKind::Unsupported, format!("this build has no back end for {scheme}"))
}
