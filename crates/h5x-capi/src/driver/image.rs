//! The bytes of a file in an access list, and the client's functions for such memory.

use std::ptr;

use super::types::*;
use crate::prelude::*;

/// A client's image callbacks, with a copy of their data that lives as long as this.
#[derive(Default)]
pub(crate) struct Allocator(H5FD_file_image_callbacks_t);

// SAFETY: the data is only handed back to the client.
unsafe impl Send for Allocator {}
// SAFETY: as above.
unsafe impl Sync for Allocator {}

fn granted(memory: *mut c_void) -> Result<*mut c_void> {
    ensure!(!memory.is_null(), RESOURCE, NOSPACE, "unable to allocate memory for a file image");
    Ok(memory)
}

/// `callbacks` with a new copy of their data.
fn duplicate(callbacks: &H5FD_file_image_callbacks_t) -> Result<H5FD_file_image_callbacks_t> {
    if callbacks.udata.is_null() {
        return Ok(*callbacks);
    }
    let Some(copy) = callbacks.udata_free.and(callbacks.udata_copy) else {
        bail!(PLIST, SETDISALLOWED, "udata callbacks must be set if udata is set");
    };
    // SAFETY: this is the client's function for that data.
    let udata = unsafe { copy(callbacks.udata) };
    ensure!(!udata.is_null(), PLIST, CANTCOPY, "couldn't copy the supplied udata");
    Ok(H5FD_file_image_callbacks_t { udata, ..*callbacks })
}

impl Allocator {
    /// The callbacks, with a copy of their data for the client to free.
    pub(crate) fn export(&self) -> Result<H5FD_file_image_callbacks_t> {
        duplicate(&self.0)
    }

    /// Whether growing memory calls the client.
    pub(super) fn resizes(&self) -> bool {
        self.0.image_realloc.is_some()
    }

    pub(super) fn allocate(&self, size: usize, why: H5FD_file_image_op_t) -> Result<*mut c_void> {
        // SAFETY: any size may be asked for.
        granted(unsafe {
            self.0.image_malloc.map_or_else(|| libc::malloc(size), |it| it(size, why, self.0.udata))
        })
    }

    /// # Safety
    /// `bytes` has `size` bytes.
    unsafe fn copy(
        &self,
        bytes: *const c_void,
        size: usize,
        why: H5FD_file_image_op_t,
    ) -> Result<*mut c_void> {
        let copy = self.allocate(size, why)?;
        // SAFETY: both have `size` bytes. A client may have handed out `bytes` itself.
        let result = unsafe {
            match self.0.image_memcpy {
                Some(memcpy) => memcpy(copy, bytes, size, why, self.0.udata),
                None => libc::memmove(copy, bytes, size),
            }
        };
        ensure!(result == copy, RESOURCE, CANTCOPY, "image_memcpy callback failed");
        Ok(copy)
    }

    /// # Safety
    /// `memory` is null or this allocator's, and unless this fails it is not used again.
    pub(super) unsafe fn resize(&self, memory: *mut c_void, size: usize) -> Result<*mut c_void> {
        // SAFETY: the caller's promise.
        granted(unsafe {
            match self.0.image_realloc {
                Some(realloc) => {
                    realloc(memory, size, H5FD_FILE_IMAGE_OP_FILE_RESIZE, self.0.udata)
                }
                None => libc::realloc(memory, size),
            }
        })
    }

    /// # Safety
    /// `memory` is null or this allocator's, and is not used again.
    pub(super) unsafe fn free(&self, memory: *mut c_void, why: H5FD_file_image_op_t) -> Result<()> {
        match self.0.image_free {
            Some(free) if !memory.is_null() => {
                // SAFETY: the caller's promise.
                let status = unsafe { free(memory, why, self.0.udata) };
                ensure!(status >= 0, RESOURCE, CANTFREE, "image_free callback failed");
            }
            // SAFETY: as above.
            _ => unsafe { libc::free(memory) },
        }
        Ok(())
    }
}

impl Drop for Allocator {
    fn drop(&mut self) {
        if let Some(free) = self.0.udata_free.filter(|_| !self.0.udata.is_null()) {
            // SAFETY: the data is a copy that only this holds.
            unsafe { free(self.0.udata) };
        }
    }
}

struct Bytes {
    start: *mut c_void,
    size: usize,
    allocator: Arc<Allocator>,
}

// SAFETY: the bytes are only read.
unsafe impl Send for Bytes {}
// SAFETY: as above.
unsafe impl Sync for Bytes {}

impl Drop for Bytes {
    fn drop(&mut self) {
        // SAFETY: only this holds them.
        let _nobody_to_tell =
            unsafe { self.allocator.free(self.start, H5FD_FILE_IMAGE_OP_PROPERTY_LIST_CLOSE) };
    }
}

/// The value of a list's image property. Copies of a list share the bytes.
#[derive(Clone, Default)]
pub(crate) struct Image {
    bytes: Option<Arc<Bytes>>,
    allocator: Option<Arc<Allocator>>,
}

impl PartialEq for Image {
    fn eq(&self, other: &Self) -> bool {
        let [own, others] = [self, other].map(|image| image.allocator.as_ref().map(Arc::as_ptr));
        own == others && self.as_slice() == other.as_slice()
    }
}

impl Image {
    pub(crate) fn with_callbacks(callbacks: H5FD_file_image_callbacks_t) -> Result<Self> {
        Ok(Self { bytes: None, allocator: Some(Arc::new(Allocator(duplicate(&callbacks)?))) })
    }

    /// The same callbacks without any bytes.
    pub(crate) fn emptied(self) -> Self {
        Self { bytes: None, ..self }
    }

    /// The same callbacks with a copy of `bytes`.
    ///
    /// # Safety
    /// `bytes` has `size` bytes.
    pub(crate) unsafe fn with_bytes(self, bytes: *const c_void, size: usize) -> Result<Self> {
        if size == 0 {
            return Ok(self.emptied());
        }
        let allocator = self.allocator();
        // SAFETY: the caller's promise.
        let start = unsafe { allocator.copy(bytes, size, H5FD_FILE_IMAGE_OP_PROPERTY_LIST_SET) }?;
        Ok(Self { bytes: Some(Arc::new(Bytes { start, size, allocator })), ..self })
    }

    pub(crate) fn allocator(&self) -> Arc<Allocator> {
        self.allocator.clone().unwrap_or_default()
    }

    pub(crate) fn size(&self) -> usize {
        self.bytes.as_ref().map_or(0, |bytes| bytes.size)
    }

    fn as_slice(&self) -> &[u8] {
        // SAFETY: the bytes live as long as this does.
        self.bytes.as_ref().map_or(&[], |bytes| unsafe {
            std::slice::from_raw_parts(bytes.start.cast(), bytes.size)
        })
    }

    /// A copy of the bytes from their allocator, or null if there are none.
    pub(crate) fn copy(&self, why: H5FD_file_image_op_t) -> Result<*mut c_void> {
        // SAFETY: that is their size.
        self.bytes.as_ref().map_or(Ok(ptr::null_mut()), |bytes| unsafe {
            bytes.allocator.copy(bytes.start, bytes.size, why)
        })
    }
}
