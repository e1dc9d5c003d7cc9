//! Allocation whose size comes from a file: it fails with an error, and large blocks are cheap.

use bytemuck::Zeroable;

use crate::{Error, ErrorKind, Result};

/// Up to this size, asking how much memory there is would be a waste of time.
const SURELY_FITS: u64 = 256 << 20;

/// `count` zeroed values. Their pages are not touched until they are first written.
pub fn zeroed<T: Zeroable>(count: u64) -> Result<Vec<T>> {
    check_room::<T>(count)?;
    let allocate = |count| bytemuck::allocation::try_zeroed_vec(count).ok();
    let mut values: Vec<T> =
        count.try_into().ok().and_then(allocate).ok_or_else(|| no_memory::<T>(count))?;
    prefer_huge_pages(&mut values);
    Ok(values)
}

/// An empty vector with room for `count` values.
pub fn with_capacity<T>(count: u64) -> Result<Vec<T>> {
    check_room::<T>(count)?;
    let mut values = Vec::new();
    let reserved = count.try_into().ok().and_then(|count| values.try_reserve_exact(count).ok());
    reserved.ok_or_else(|| no_memory::<T>(count))?;
    prefer_huge_pages(values.spare_capacity_mut());
    Ok(values)
}

/// A copy of `bytes`.
#[inline]
pub fn copy_of(bytes: &[u8]) -> Result<Vec<u8>> {
    let mut copy = Vec::new();
    copy.try_reserve_exact(bytes.len()).map_err(|_| no_memory::<u8>(bytes.len() as u64))?;
    copy.extend_from_slice(bytes);
    Ok(copy)
}

/// The first `size` bytes of `buffer`, which is replaced if it is smaller. Their content is stale.
pub fn reuse(buffer: &mut Vec<u8>, size: u64) -> Result<&mut [u8]> {
    if (buffer.len() as u64) < size {
        *buffer = Vec::new();
        // Slack, so that slowly growing sizes do not allocate each time.
        *buffer = zeroed(size.saturating_add((size / 4).min(1 << 20)))?;
    }
    Ok(&mut buffer[..size as usize])
}

/// Refuses more than the machine or container has. An allocator may grant that, and the process is
/// then killed for using it.
#[inline]
pub(crate) fn check_room<T>(count: u64) -> Result<()> {
    let size = count.saturating_mul(size_of::<T>() as u64);
    if size <= SURELY_FITS || size <= crate::system::memory_limit() {
        return Ok(());
    }
    Err(no_memory::<T>(count))
}

#[cold]
fn no_memory<T>(count: u64) -> Error {
    let size = u128::from(count) * size_of::<T>() as u128;
    Error::new(ErrorKind::LimitExceeded, format!("there is not enough memory for {size} bytes"))
}

/// Asks for huge pages behind `memory`, which is about to be filled. Faulting in small ones costs
/// several times as much as filling them from the page cache.
#[inline]
pub fn prefer_huge_pages<T>(memory: &mut [T]) {
    crate::system::advise_huge_pages(memory);
}
