//! Memory that passes between the library and its clients, who treat it as libc's.

use crate::prelude::*;

/// A copy of `text` with a NUL, for the caller to free.
pub(crate) fn allocate_string(text: &[u8]) -> Result<*mut c_char> {
    // SAFETY: `strndup` reads at most that many bytes.
    let copy = unsafe { libc::strndup(text.as_ptr().cast(), text.len()) };
    ensure!(!copy.is_null(), RESOURCE, NOSPACE, "memory allocation failed");
    Ok(copy)
}

/// Allocates memory that the library or a filter may free.
#[api(keeps_errors)]
fn H5allocate_memory(size: usize, clear: bool) -> Result<*mut c_void> {
    Ok(match (size, clear) {
        (0, _) => std::ptr::null_mut(),
        // SAFETY: any size may be asked for.
        (_, true) => unsafe { libc::calloc(1, size) },
        // SAFETY: as above.
        (_, false) => unsafe { libc::malloc(size) },
    })
}

/// Resizes memory from `H5allocate_memory`; a size of 0 frees it.
#[api(keeps_errors)]
fn H5resize_memory(memory: *mut c_void, size: usize) -> Result<*mut c_void> {
    if size == 0 {
        return H5free_memory(memory).map(|()| std::ptr::null_mut());
    }
    // SAFETY: the caller passes null or memory from libc.
    Ok(unsafe { libc::realloc(memory, size) })
}

/// Frees memory that the library allocated.
#[api(keeps_errors)]
fn H5free_memory(memory: *mut c_void) -> Result<()> {
    // SAFETY: the caller passes null or memory from libc.
    unsafe { libc::free(memory) };
    Ok(())
}

/// There are no free lists to empty.
#[api(hint)]
fn H5garbage_collect() -> Result<()> {
    Ok(())
}

/// There are no free lists to limit.
#[api(hint)]
fn H5set_free_list_limits(
    _regular_total: c_int,
    _regular_each: c_int,
    _array_total: c_int,
    _array_each: c_int,
    _block_total: c_int,
    _block_each: c_int,
) -> Result<()> {
    Ok(())
}

/// There are no free lists, so each size is 0.
#[api]
fn H5get_free_list_sizes(
    regular: Out<usize>,
    array: Out<usize>,
    block: Out<usize>,
    factory: Out<usize>,
) -> Result<()> {
    [regular, array, block, factory].into_iter().for_each(|size| size.offer(0));
    Ok(())
}
