//! H5TS: libhdf5's global lock, which h5x does without.

use crate::prelude::*;

/// Tells that threads may call in at once.
#[api(keeps_errors)]
fn H5is_library_threadsafe(is_threadsafe: Out<bool>) -> Result<()> {
    Ok(is_threadsafe.write(true)?)
}

/// There is no global lock, so this always succeeds and keeps no thread out.
#[api(hint, keeps_errors)]
fn H5TSmutex_acquire(_count: c_uint, acquired: Out<bool>) -> Result<()> {
    Ok(acquired.write(true)?)
}

/// There is no global lock to release.
#[api(hint, keeps_errors)]
fn H5TSmutex_release(count: Out<c_uint>) -> Result<()> {
    Ok(count.write(0)?)
}

/// There is no global lock, so no thread has waited for it.
#[api(hint, keeps_errors)]
fn H5TSmutex_get_attempt_count(count: Out<c_uint>) -> Result<()> {
    Ok(count.write(0)?)
}
