//! Opens the files that external links and references name.

use std::ffi::CString;
use std::os::unix::ffi::OsStringExt;

use h5x_core::Url;

use super::request::Request;
use super::{H5F_ACC_DEFAULT, Opening, as_path};
use crate::driver::{Config, Setting};
use crate::plist::file_access::DRIVER;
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
        let access = access.unwrap_or(self.access());
        let mut failure = None;
        for path in self.file().link_candidates(as_path(name), prefix.map(as_path))? {
            // Opening a pipe or a device could hang.
            let is_url = Url::of(&path).is_some();
            let is_file = path.metadata().map(|metadata| metadata.is_file()).ok();
            let keeps_driver = match Config::of(access) {
                Config::Ros3(_) => is_url && self.file().lends_keys_to(&path),
                Config::Parallel { .. } => Url::of(&path).is_none_or(Url::is_editable),
                // A remote file reaches no local one, whatever a driver would make of the name.
                _ => !is_url,
            };
            let mut access = access.clone();
            if !keeps_driver {
                access.set(&DRIVER, Setting { config: Config::Sec2, text: None });
            }
            let (Ok(name), None | Some(true)) =
                (CString::new(path.into_os_string().into_vec()), is_file)
            else {
                continue;
            };
            match Request::new(&name, flags, &access).fulfil(None) {
                Ok(opening) => return Ok(opening),
                Err(error) if is_url || is_file.is_some() => failure = failure.or(Some(error)),
                Err(_) => {}
            }
        }
        let name = h5x_core::printable(Url::shown(as_path(name)).as_os_str().as_encoded_bytes());
        Err(failure.unwrap_or_else(|| error!(FILE, CANTOPENFILE, "can't open file '{name}'")))
    }
}
