//! The release of HDF5 that PyPI's h5py was built for, since it warns of any other.

use std::ffi::{CStr, OsStr};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use crate::prelude::*;

/// Stops at one of h5py's modules, and stores where a wheel keeps the libraries for it.
unsafe extern "C" fn find_h5py(
    module: *mut libc::dl_phdr_info,
    _: usize,
    found: *mut c_void,
) -> c_int {
    // SAFETY: the loader describes a module, whose name is a string.
    let name = unsafe { CStr::from_ptr((*module).dlpi_name) };
    let folder = Path::new(OsStr::from_bytes(name.to_bytes())).parent();
    let Some(package) = folder.filter(|folder| folder.ends_with("h5py")) else { return 0 };
    // SAFETY: `h5py_release` passes its own variable.
    unsafe { *found.cast::<Option<PathBuf>>() = Some(package.with_extension("libs")) };
    1
}

/// The minor and patch numbers of the libhdf5 in the wheel of the h5py that is loaded, if one is.
pub(super) fn h5py_release() -> Option<(c_uint, c_uint)> {
    let mut libraries: Option<PathBuf> = None;
    // SAFETY: the function takes a pointer to this type.
    unsafe { libc::dl_iterate_phdr(Some(find_h5py), (&raw mut libraries).cast()) };
    libraries?.read_dir().ok()?.flatten().find_map(|library| {
        let name = library.file_name().into_string().ok()?;
        let (_, release) = name.strip_prefix("libhdf5-")?.split_once(".so.320.")?;
        let (minor, patch) = release.split_once('.')?;
        minor.parse().ok().zip(patch.parse().ok())
    })
}
