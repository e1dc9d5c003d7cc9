//! An auditor for glibc's loader (`LD_AUDIT`, see rtld-audit(7)), which `h5x run` installs.
//!
//! Whenever a process asks for libhdf5, under its own name or the hashed one of a Python wheel, it
//! gets the library at `H5X_LIBRARY`. A preloaded library would leave a wheel's copy mapped too.

#![allow(unsafe_code, reason = "the loader calls these functions")]

mod environment;

use std::ffi::{CStr, CString, c_char, c_uint};
use std::io::{self, Write};
use std::os::unix::ffi::OsStringExt;
use std::sync::LazyLock;

pub use self::environment::{AUDITOR_FILE, LIBRARY_FILE, LIBRARY_VARIABLE, environment};

/// The number in the library's SONAME.
pub const OWN_ABI: &str = "320";

static LIBRARY: LazyLock<Option<CString>> =
    LazyLock::new(|| CString::new(std::env::var_os(LIBRARY_VARIABLE)?.into_vec()).ok());

/// The ABI that `path` asks for, if it names libhdf5 itself and not one of the libraries on top.
pub fn abi_wanted(path: &str) -> Option<&str> {
    let (stem, version) = path.rsplit('/').next()?.strip_prefix("libhdf5")?.split_once(".so")?;
    let mut parts = stem.split('-');
    // Distributions name their builds, and each repair of a wheel adds a hash.
    let is_build = matches!(parts.next()?, "" | "_serial" | "_openmpi" | "_mpich");
    let is_hash = |part: &str| part.bytes().all(|byte| byte.is_ascii_hexdigit());
    (is_build && parts.all(is_hash)).then(|| version.split('.').nth(1).unwrap_or(OWN_ABI))
}

/// Accepts the loader's version of the interface, whose first is enough.
#[unsafe(no_mangle)]
extern "C" fn la_version(_offered: c_uint) -> c_uint {
    1
}

/// The name to load in place of `name`, or null to make loading fail.
#[unsafe(no_mangle)]
unsafe extern "C" fn la_objsearch(
    name: *const c_char,
    _: *mut usize,
    stage: c_uint,
) -> *const c_char {
    const AS_REQUESTED: c_uint = 1;
    // SAFETY: the loader passes a string.
    let path = unsafe { CStr::from_ptr(name) }.to_string_lossy();
    let Some((abi, library)) = abi_wanted(&path).zip(LIBRARY.as_deref()) else { return name };
    if abi == OWN_ABI {
        return library.as_ptr();
    }
    if stage == AS_REQUESTED {
        let _ = writeln!(
            io::stderr(),
            "h5x: the program needs {}, of another ABI than HDF5 2's libhdf5.so.{OWN_ABI}; \
             use a build for HDF5 2, or run it without `h5x run`",
            path.escape_debug(),
        );
    }
    std::ptr::null()
}

#[cfg(test)]
mod tests {
    use super::abi_wanted;

    #[test]
    fn tells_libhdf5_from_its_neighbours() {
        for (name, abi) in [
            ("libhdf5.so", Some("320")),
            ("/opt/lib/libhdf5.so.320.2.0", Some("320")),
            ("libhdf5-9e18f0c6.so.320.0.0", Some("320")),
            ("libhdf5-0b47eb58-f3a21c7e.so.310.5.1", Some("310")),
            ("libhdf5_serial.so.103", Some("103")),
            ("libhdf5_serial_hl.so.100", None),
            ("libhdf5_hl-69da89c9.so.320.0.0", None),
            ("libhdf5-plugin.so", None),
            ("/libhdf5.so.320/libz.so.1", None),
        ] {
            assert_eq!(abi_wanted(name), abi, "{name}");
        }
    }
}
