//! The objects of one file.

use std::ffi::CString;
use std::io;
use std::sync::Arc;

use crate::Config;
use crate::librados::{Pool, Write, c_string};

/// The first object, whose attributes describe the file.
pub(crate) const HEAD: u64 = 0;

#[derive(Clone, Debug)]
pub(crate) struct Objects {
    pub(crate) pool: Arc<Pool>,
    name: String,
}

impl Objects {
    pub(crate) fn connect(url: &str, config: &Config) -> io::Result<Self> {
        let (pool, name) = split(url).ok_or_else(|| {
            io::Error::new(io::ErrorKind::InvalidInput, "a RADOS URL is rados://POOL/NAME")
        })?;
        Ok(Self { pool: Arc::new(Pool::open(config, pool)?), name: name.into() })
    }

    pub(crate) fn name(&self, object: u64) -> CString {
        // `split` has refused zero bytes.
        c_string(format!("{}.{object:016x}", self.name)).unwrap_or_default()
    }

    pub(crate) fn request(&self) -> Write {
        Write::new(&self.pool)
    }
}

/// A URL's pool and name, as they are typed.
fn split(url: &str) -> Option<(&str, &str)> {
    let (scheme, rest) = url.split_once("://")?;
    let (pool, name) = rest.split_once('/')?;
    let is_whole = !pool.is_empty() && !name.is_empty() && !rest.contains('\0');
    (scheme.eq_ignore_ascii_case("rados") && is_whole).then_some((pool, name))
}

#[cfg(test)]
mod tests {
    use super::split;

    #[test]
    fn a_url_has_a_pool_and_a_literal_name() {
        assert_eq!(split("RADOS://lab/run 1/50%?.h5"), Some(("lab", "run 1/50%?.h5")));
        for url in ["rados://lab", "rados://lab/", "rados:///a", "s3://lab/a", "rados://lab/a\0"] {
            assert_eq!(split(url), None);
        }
    }
}
