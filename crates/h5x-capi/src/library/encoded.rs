//! Passing encoded types and dataspaces to and from a client.

use crate::prelude::*;

/// Copies `bytes` to `buffer` if they fit, and otherwise says in `size` how many there are.
///
/// # Safety
/// `buffer` is null, or has room for as many bytes as `size` says.
pub(crate) unsafe fn deliver(bytes: &[u8], buffer: Out<u8>, size: Out<usize>) -> Result<()> {
    if buffer.is_null() || size.as_input().read()? < bytes.len() {
        return Ok(size.write(bytes.len())?);
    }
    // SAFETY: they fit.
    unsafe { buffer.offer_all(bytes) };
    Ok(())
}

/// The bytes from `buffer` on, for the calls that are not told where they end.
///
/// # Safety
/// They start with a whole encoding, and nothing after its end is read.
pub(crate) unsafe fn of_unknown_size(buffer: &In<u8>) -> Result<&[u8]> {
    // SAFETY: the caller reads only the part that exists.
    Ok(unsafe { buffer.slice(isize::MAX as usize / 2) }?)
}
