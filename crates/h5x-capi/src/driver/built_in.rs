//! The built-in drivers as `H5FDopen` gives them, for clients' drivers to build on.
//!
//! The library's own files do not go this way: the engine has their storages directly.

use std::ffi::CStr;
use std::{io, slice};

use h5x_core::FileId;
use h5x_core::storage::{LocalFile, Locking, Mode, Storage};

use super::{
    Config, H5FD_CLASS_VERSION, H5FD_class_t, H5FD_class_value_t, H5FD_mem_t, H5FD_t, MemoryFile,
};
use crate::file::{H5F_CLOSE_WEAK, access_of, as_path, explain};
use crate::plist::file_access::IMAGE;
use crate::prelude::*;

#[repr(C)]
struct Opened {
    head: H5FD_t,
    storage: Box<dyn Storage>,
    identity: Option<FileId>,
    descriptor: c_int,
    /// That of the core driver.
    handle: Option<*mut c_void>,
    end: haddr_t,
}

/// It has no `open`, which is how [`open`] comes to be called.
pub(super) fn class(value: H5FD_class_value_t) -> H5FD_class_t {
    H5FD_class_t {
        version: H5FD_CLASS_VERSION,
        value,
        maxaddr: i64::MAX as haddr_t,
        fc_degree: H5F_CLOSE_WEAK,
        close: Some(close),
        cmp: Some(compare),
        get_eoa: Some(end),
        set_eoa: Some(set_end),
        get_eof: Some(size),
        get_handle: Some(handle),
        read: Some(read),
        write: Some(write),
        truncate: Some(truncate),
        lock: Some(lock),
        unlock: Some(unlock),
        ..H5FD_class_t::default()
    }
}

pub(super) fn open(name: &CStr, flags: c_uint, access: &List) -> Result<*mut H5FD_t> {
    let (path, mode) =
        (as_path(name.to_bytes()), Mode { access: access_of(flags), locking: Locking::Off });
    let (storage, handle): (Box<dyn Storage>, _) = match Config::of(access) {
        Config::Sec2 | Config::Stdio | Config::Log | Config::Direct(_) => {
            let file = LocalFile::open(path, mode).map_err(|error| explain(error.into(), path))?;
            (Box::new(file), None)
        }
        &Config::Core(config) => {
            let file = MemoryFile::open(path, mode, config, &access.get(&IMAGE))?;
            (Box::new(file.clone()), Some(file.handle()))
        }
        _ => bail!(VFL, UNSUPPORTED, "only single local files and memory open as plain bytes"),
    };
    let descriptor = storage.descriptor(0);
    let identity = descriptor.and_then(|_| FileId::of(path).ok());
    let (head, descriptor) = (H5FD_t::default(), descriptor.unwrap_or(-1));
    Ok(Box::into_raw(Box::new(Opened { head, storage, identity, descriptor, handle, end: 0 }))
        .cast())
}

// Each function below is called only with a file from `open` that has not been closed.

fn opened<'a>(file: *const H5FD_t) -> &'a Opened {
    // SAFETY: see above.
    unsafe { &*file.cast() }
}

fn status(result: io::Result<()>) -> herr_t {
    result.map_or(-1, |()| 0)
}

unsafe extern "C" fn close(file: *mut H5FD_t) -> herr_t {
    // SAFETY: see above.
    drop(unsafe { Box::from_raw(file.cast::<Opened>()) });
    0
}

unsafe extern "C" fn compare(first: *const H5FD_t, second: *const H5FD_t) -> c_int {
    let [first, second] = [first, second].map(|file| opened(file).identity.ok_or(file));
    first.cmp(&second) as c_int
}

unsafe extern "C" fn end(file: *const H5FD_t, _: H5FD_mem_t) -> haddr_t {
    opened(file).end
}

unsafe extern "C" fn set_end(file: *mut H5FD_t, _: H5FD_mem_t, end: haddr_t) -> herr_t {
    // SAFETY: see above.
    unsafe { (*file.cast::<Opened>()).end = end };
    0
}

unsafe extern "C" fn size(file: *const H5FD_t, _: H5FD_mem_t) -> haddr_t {
    opened(file).storage.size().unwrap_or(HADDR_UNDEF)
}

unsafe extern "C" fn handle(file: *mut H5FD_t, _: hid_t, handle: *mut *mut c_void) -> herr_t {
    let file = opened(file);
    // SAFETY: the caller passes a place for the result.
    unsafe { *handle = file.handle.unwrap_or((&raw const file.descriptor).cast_mut().cast()) };
    0
}

/// What lies past the end of the file reads as zeros.
unsafe extern "C" fn read(
    file: *mut H5FD_t,
    _: H5FD_mem_t,
    _: hid_t,
    address: haddr_t,
    size: usize,
    buffer: *mut c_void,
) -> herr_t {
    // SAFETY: the caller passes room for `size` bytes.
    let buffer = unsafe { slice::from_raw_parts_mut(buffer.cast::<u8>(), size) };
    let storage = &opened(file).storage;
    status(storage.size().and_then(|end| {
        let (stored, beyond) = buffer.split_at_mut(size.min(end.saturating_sub(address) as usize));
        beyond.fill(0);
        if stored.is_empty() { Ok(()) } else { storage.read_at(address, stored) }
    }))
}

unsafe extern "C" fn write(
    file: *mut H5FD_t,
    _: H5FD_mem_t,
    _: hid_t,
    address: haddr_t,
    size: usize,
    bytes: *const c_void,
) -> herr_t {
    // SAFETY: the caller passes `size` bytes.
    status(
        opened(file)
            .storage
            .write_at(address, unsafe { slice::from_raw_parts(bytes.cast(), size) }),
    )
}

unsafe extern "C" fn truncate(file: *mut H5FD_t, _: hid_t, _closing: bool) -> herr_t {
    let Opened { storage, end, .. } = opened(file);
    status(
        storage.size().and_then(|size| if size == *end { Ok(()) } else { storage.set_size(*end) }),
    )
}

fn flock(file: *const H5FD_t, operation: c_int) -> herr_t {
    let descriptor = opened(file).descriptor;
    // SAFETY: the descriptor is open.
    let has_failed = descriptor >= 0 && unsafe { libc::flock(descriptor, operation) } < 0;
    let is_refused = has_failed && io::Error::last_os_error().kind() != io::ErrorKind::Unsupported;
    -herr_t::from(is_refused)
}

unsafe extern "C" fn lock(file: *mut H5FD_t, writes: bool) -> herr_t {
    flock(file, libc::LOCK_NB | if writes { libc::LOCK_EX } else { libc::LOCK_SH })
}

unsafe extern "C" fn unlock(file: *mut H5FD_t) -> herr_t {
    flock(file, libc::LOCK_UN)
}
