//! What happens around every call.

use std::panic::{AssertUnwindSafe, catch_unwind};

use h5x_ffi::BadPointer;

use crate::prelude::*;

/// Why a call failed.
pub(crate) struct Error(pub &'static CStr);

pub(crate) type Result<T> = std::result::Result<T, Error>;

impl From<BadPointer> for Error {
    fn from(_: BadPointer) -> Self {
        Self(c"a pointer is null or cannot be used")
    }
}

impl From<std::num::TryFromIntError> for Error {
    fn from(_: std::num::TryFromIntError) -> Self {
        Self(c"a number is out of range")
    }
}

pub(crate) fn ensure(holds: bool, otherwise: &'static CStr) -> Result<()> {
    if holds { Ok(()) } else { Err(Error(otherwise)) }
}

/// A string that the caller must pass.
pub(crate) fn required(text: &Str) -> Result<&CStr> {
    text.c_str().ok_or(Error(c"a name or text is null"))
}

/// Runs the call `name`. A failure goes to the thread's error stack, and gives `None`.
pub(crate) fn call<T>(
    name: &'static CStr,
    _keeps_errors: bool,
    work: impl FnOnce() -> Result<T>,
) -> Option<T> {
    let work = || H5open().and_then(|()| work());
    let result = catch_unwind(AssertUnwindSafe(work)).unwrap_or(Err(Error(c"a bug in h5x")));
    result.map_err(|error| report(name, error.0)).ok()
}

#[cold]
fn report(name: &CStr, text: &CStr) {
    // h5py has no exception of its own for these codes, and so raises the one that its users know.
    let (class, major, minor) = (global!(H5E_ERR_CLS), global!(H5E_FUNC), global!(H5E_CANTOPERATE));
    let (file, format) = (c"libhdf5_hl".as_ptr(), c"%s".as_ptr());
    // SAFETY: all are strings, and the format takes one.
    unsafe { H5Epush2(0, file, name.as_ptr(), 0, class, major, minor, format, text.as_ptr()) };
}
