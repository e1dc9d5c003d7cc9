//! Opens the files that external links and references name.

use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use super::lifecycle::open;
use super::{H5F_ACC_DEFAULT, Opening};
use crate::prelude::*;

impl Opening {
    /// Opens the file that this one calls `name`, looking where libhdf5 looks and under `prefix`.
    ///
    /// Without `access`, and with `flags` of `H5F_ACC_DEFAULT`, it is opened as this one was.
    pub(crate) fn open_linked(
        &self,
        name: &[u8],
        prefix: Option<&[u8]>,
        access: Option<&List>,
        flags: c_uint,
    ) -> Result<Arc<Self>> {
        let flags = if flags == H5F_ACC_DEFAULT { self.intent() } else { flags };
        let as_path = |name| Path::new(std::ffi::OsStr::from_bytes(name));
        let prefix = prefix.map(as_path);
        let mut failure = None;
        for path in self.file().link_candidates(as_path(name), prefix) {
            match open(path.as_os_str().as_bytes(), flags, access.unwrap_or(self.access()).clone())
            {
                Ok(opening) => return Ok(opening),
                Err(error) if path.exists() => failure = failure.or(Some(error)),
                Err(_) => {}
            }
        }
        let name = h5x_core::printable(name);
        Err(failure.unwrap_or_else(|| error!(FILE, CANTOPENFILE, "can't open file '{name}'")))
    }
}
