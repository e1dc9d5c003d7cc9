//! Hints for MPI-IO.

use std::ffi::{CStr, CString, c_int};
use std::io;

use mpi::ffi;

use crate::call::{check, get, with_mpi};

/// An info object of h5x's own.
pub struct Info(pub ffi::MPI_Info);

impl Info {
    /// The caller is under `with_mpi`.
    pub fn new(hints: &[(String, String)]) -> io::Result<Self> {
        // SAFETY: the call fills in a handle.
        let info = Self(unsafe { get(|it| ffi::MPI_Info_create(it)) }?);
        for (key, value) in hints {
            // MPI would end the program.
            if !(1..ffi::MPI_MAX_INFO_KEY as usize).contains(&key.len())
                || value.len() >= ffi::MPI_MAX_INFO_VAL as usize
            {
                let message = format!("the hint {key:?} has no name, or is too long");
                return Err(io::Error::new(io::ErrorKind::InvalidInput, message));
            }
            let (key, value) = (CString::new(&**key)?, CString::new(&**value)?);
            // SAFETY: the handle is valid, and both texts end in a NUL.
            check(unsafe { ffi::MPI_Info_set(info.0, key.as_ptr(), value.as_ptr()) })?;
        }
        Ok(info)
    }
}

impl Drop for Info {
    fn drop(&mut self) {
        // SAFETY: the object is this value's own.
        let _ = with_mpi(|| check(unsafe { ffi::MPI_Info_free(&mut self.0) }));
    }
}

/// The keys and values of `info`.
///
/// # Safety
/// `info` must be valid or `MPI_INFO_NULL`, and the caller be under `with_mpi`.
pub unsafe fn entries(info: ffi::MPI_Info) -> io::Result<Vec<(String, String)>> {
    let text = |bytes: &[u8]| {
        CStr::from_bytes_until_nul(bytes).unwrap_or_default().to_string_lossy().into_owned()
    };
    let entry = |number| {
        let mut key = [0u8; ffi::MPI_MAX_INFO_KEY as usize + 1];
        let mut value = [0u8; ffi::MPI_MAX_INFO_VAL as usize + 1];
        let (key_start, room) = (key.as_mut_ptr().cast(), ffi::MPI_MAX_INFO_VAL as c_int);
        // SAFETY: each buffer has room for the longest text and its NUL.
        unsafe {
            check(ffi::MPI_Info_get_nthkey(info, number, key_start))?;
            get(|found| {
                ffi::MPI_Info_get(info, key_start, room, value.as_mut_ptr().cast(), found)
            })?;
        }
        Ok((text(&key), text(&value)))
    };
    // SAFETY: the caller vouches for the handle.
    let count = unsafe {
        if info == ffi::RSMPI_INFO_NULL { 0 } else { get(|it| ffi::MPI_Info_get_nkeys(info, it))? }
    };
    (0..count).map(entry).collect()
}
