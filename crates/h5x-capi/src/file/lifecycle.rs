//! Creating, opening, flushing and closing files.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;

use h5x_core::{CreateOptions, File, OpenOptions};

use super::{H5F_ACC_RDWR, H5F_ACC_TRUNC, Opening};
use crate::plist::Class;
use crate::prelude::*;

pub(super) fn open(name: &[u8], flags: c_uint, access: List) -> Result<Arc<Opening>> {
    let open = if flags & H5F_ACC_RDWR == 0 { File::open_with } else { File::edit };
    Ok(Opening::new(open(OsStr::from_bytes(name), &OpenOptions::default())?, name, access))
}

/// Creates a file.
#[api(wrap(FILE, CANTCREATE, "unable to synchronously create file"), asynchronous = H5Fcreate_async)]
fn H5Fcreate(name: Str, flags: c_uint, create: hid_t, access: hid_t) -> Result<hid_t> {
    plist::get(create, Class::FileCreate)?;
    let (name, access) = (name.name()?, plist::get(access, Class::FileAccess)?);
    let options = CreateOptions { replace: flags & H5F_ACC_TRUNC != 0, ..CreateOptions::default() };
    Ok(Opening::new(File::create(OsStr::from_bytes(name), &options)?, name, access).id())
}

/// Opens a file.
#[api(wrap(FILE, CANTOPENFILE, "unable to synchronously open file"), asynchronous = H5Fopen_async)]
fn H5Fopen(name: Str, flags: c_uint, access: hid_t) -> Result<hid_t> {
    Ok(open(name.name()?, flags, plist::get(access, Class::FileAccess)?)?.id())
}

/// Gives up a file's id. The file closes once nothing in it is open.
#[api(asynchronous = H5Fclose_async)]
fn H5Fclose(file: hid_t) -> Result<()> {
    id::close::<Opening>(file)
}
