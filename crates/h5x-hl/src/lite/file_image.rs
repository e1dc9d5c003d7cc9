//! Opening a file that lies in the caller's memory.

use std::ptr;
use std::sync::Arc;
use std::sync::atomic::{AtomicPtr, AtomicU64, Ordering};

use crate::prelude::*;

/// The file may be changed.
pub(crate) const H5LT_FILE_IMAGE_OPEN_RW: c_uint = 1;
/// The library uses the caller's buffer itself, and frees it in the end.
pub(crate) const H5LT_FILE_IMAGE_DONT_COPY: c_uint = 2;
/// The buffer that is not copied stays the caller's, and so cannot grow.
pub(crate) const H5LT_FILE_IMAGE_DONT_RELEASE: c_uint = 4;
/// Every flag.
pub(crate) const H5LT_FILE_IMAGE_ALL: c_uint = 7;

/// Opens the bytes of a file.
#[api]
fn H5LTopen_file_image(image: Out<u8>, size: usize, flags: c_uint) -> Result<hid_t> {
    static OPENED: AtomicU64 = AtomicU64::new(0);
    ensure(!image.is_null() && size > 0, c"the image is empty")?;
    ensure(flags & !H5LT_FILE_IMAGE_ALL == 0, c"unknown flags")?;
    let access = H5Pcreate(global!(H5P_CLS_FILE_ACCESS_ID))?;
    H5Pset_fapl_core(*access, (size / 10).max(1 << 16), false)?;
    if flags & H5LT_FILE_IMAGE_DONT_COPY != 0 {
        let is_ours = flags & H5LT_FILE_IMAGE_DONT_RELEASE == 0;
        let shared = Arc::new(Shared { image: AtomicPtr::new(image.as_ptr().cast()), is_ours });
        let data = Arc::as_ptr(&shared).cast_mut().cast();
        let mut callbacks =
            ImageCallbacks { allocate, copy, resize, free, copy_data, free_data, data };
        // SAFETY: the list takes a reference of its own, through `copy_data`.
        unsafe { H5Pset_file_image_callbacks(*access, &mut callbacks) }?;
    }
    // SAFETY: the caller passes that many bytes.
    unsafe { H5Pset_file_image(*access, image.as_ptr(), size) }?;
    // Files in memory are told apart by name.
    let name = format!("file_image_{}\0", OPENED.fetch_add(1, Ordering::Relaxed));
    let name = h5x_ffi::c_name(name.as_bytes());
    Ok(H5Fopen(name, flags & H5LT_FILE_IMAGE_OPEN_RW, *access)?.release())
}

/// The one buffer that stands for every copy of an image. The callbacks get it as their data, and
/// each copy of the image or of that data holds a reference to it.
struct Shared {
    image: AtomicPtr<c_void>,
    is_ours: bool,
}

impl Drop for Shared {
    fn drop(&mut self) {
        if self.is_ours {
            // SAFETY: the caller gave up memory from `malloc`, and its last user is gone.
            unsafe { libc::free(*self.image.get_mut()) }
        }
    }
}

unsafe extern "C" fn allocate(_size: usize, operation: c_int, data: *mut c_void) -> *mut c_void {
    /// What `H5Pget_file_image` hands out never comes back to `free`.
    const LIST_GET: c_int = 3;
    // SAFETY: `data` is a live `Shared`.
    unsafe {
        if operation != LIST_GET {
            copy_data(data);
        }
        (*data.cast::<Shared>()).image.load(Ordering::Acquire)
    }
}

extern "C" fn copy(
    to: *mut c_void,
    _from: *const c_void,
    _size: usize,
    _operation: c_int,
    _data: *mut c_void,
) -> *mut c_void {
    to
}

unsafe extern "C" fn resize(
    _image: *mut c_void,
    size: usize,
    _operation: c_int,
    data: *mut c_void,
) -> *mut c_void {
    // SAFETY: `data` is a live `Shared`.
    let shared = unsafe { &*data.cast::<Shared>() };
    if !shared.is_ours {
        return ptr::null_mut();
    }
    // SAFETY: the image is from `malloc`.
    let moved = unsafe { libc::realloc(shared.image.load(Ordering::Acquire), size.max(1)) };
    if !moved.is_null() {
        shared.image.store(moved, Ordering::Release);
    }
    moved
}

unsafe extern "C" fn free(_image: *mut c_void, _operation: c_int, data: *mut c_void) -> herr_t {
    // SAFETY: this is the reference that `allocate` took.
    unsafe { free_data(data) }
}

unsafe extern "C" fn copy_data(data: *mut c_void) -> *mut c_void {
    // SAFETY: `data` is a live `Shared` in an `Arc`.
    unsafe { Arc::increment_strong_count(data.cast::<Shared>()) };
    data
}

unsafe extern "C" fn free_data(data: *mut c_void) -> herr_t {
    // SAFETY: this is a reference that `copy_data` took.
    unsafe { Arc::decrement_strong_count(data.cast::<Shared>()) };
    0
}
