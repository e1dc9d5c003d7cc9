//! The part of libhdf5 that this library uses, with Rust's strings, results and ownership.

mod calls;

use std::ops::Deref;

pub(crate) use self::calls::*;
use crate::prelude::*;

pub(crate) const DEFAULT: hid_t = 0;
/// The whole of a dataspace.
pub(crate) const ALL: hid_t = 0;
pub(crate) const UNLIMITED: hsize_t = hsize_t::MAX;
pub(crate) const MAX_RANK: usize = 32;
/// The size of a string of any length.
pub(crate) const VARIABLE: usize = usize::MAX;

pub(crate) type H5T_class_t = c_int;

/// The classes of datatypes.
pub(crate) mod class {
    use super::H5T_class_t;

    pub(crate) const INTEGER: H5T_class_t = 0;
    pub(crate) const FLOAT: H5T_class_t = 1;
    pub(crate) const TIME: H5T_class_t = 2;
    pub(crate) const STRING: H5T_class_t = 3;
    pub(crate) const BITFIELD: H5T_class_t = 4;
    pub(crate) const OPAQUE: H5T_class_t = 5;
    pub(crate) const COMPOUND: H5T_class_t = 6;
    pub(crate) const REFERENCE: H5T_class_t = 7;
    pub(crate) const ENUM: H5T_class_t = 8;
    pub(crate) const VLEN: H5T_class_t = 9;
    pub(crate) const ARRAY: H5T_class_t = 10;
    pub(crate) const COMPLEX: H5T_class_t = 11;
}

/// A predefined id, by the name of its variable without `_g`.
macro_rules! global {
    ($name:ident) => {{
        unsafe extern "C" {
            #[link_name = concat!(stringify!($name), "_g")]
            static mut ID: hid_t;
        }
        fn read() -> hid_t {
            // SAFETY: libhdf5 sets it in `H5open`, which every call here starts with.
            unsafe { ID }
        }
        read()
    }};
}
pub(crate) use global;

/// An id that is closed when it is dropped.
pub(crate) struct Id(hid_t);

impl Id {
    /// Closes the id and reports a failure, such as that of a delayed write.
    pub(crate) fn close(self) -> Result<()> {
        H5Idec_ref(self.release()).map(drop)
    }

    /// Leaves the id to the caller.
    pub(crate) fn release(self) -> hid_t {
        std::mem::ManuallyDrop::new(self).0
    }
}

impl Deref for Id {
    type Target = hid_t;

    fn deref(&self) -> &hid_t {
        &self.0
    }
}

impl Drop for Id {
    fn drop(&mut self) {
        let _unreported = H5Idec_ref(self.0);
    }
}

/// Fails unless `id` names a dataset.
pub(crate) fn check_dataset(id: hid_t) -> Result<()> {
    const DATASET: c_int = 5;
    ensure(H5Iget_type(id)? == DATASET, c"not a dataset")
}

/// The address of the object at `path`, which is what an old-style reference holds.
pub(crate) fn reference_to(location: hid_t, path: &CStr) -> Result<u64> {
    let mut reference = 0;
    // SAFETY: a reference to an object (kind 0) takes eight bytes.
    unsafe { H5Rcreate(&mut reference, location, path, 0, -1) }?;
    Ok(reference)
}

/// Opens what an old-style reference in the file of `location` points to.
pub(crate) fn dereference(location: hid_t, reference: u64) -> Result<Id> {
    // SAFETY: as above.
    unsafe { H5Rdereference2(location, DEFAULT, 0, &reference) }
}

/// `H5O_info2_t`.
#[derive(Default)]
#[repr(C)]
pub(crate) struct ObjectInfo {
    pub file_number: libc::c_ulong,
    token: [u8; 16],
    kind: c_int,
    links: c_uint,
    times: [libc::time_t; 4],
    pub attributes: hsize_t,
}

pub(crate) fn object_info(object: hid_t) -> Result<ObjectInfo> {
    const BASIC_AND_ATTRIBUTES: c_uint = 5;
    let mut info = ObjectInfo::default();
    H5Oget_info3(object, &mut info, BASIC_AND_ATTRIBUTES)?;
    Ok(info)
}

/// `H5FD_file_image_callbacks_t`.
#[repr(C)]
pub(crate) struct ImageCallbacks {
    pub allocate: unsafe extern "C" fn(usize, c_int, *mut c_void) -> *mut c_void,
    pub copy:
        unsafe extern "C" fn(*mut c_void, *const c_void, usize, c_int, *mut c_void) -> *mut c_void,
    pub resize: unsafe extern "C" fn(*mut c_void, usize, c_int, *mut c_void) -> *mut c_void,
    pub free: unsafe extern "C" fn(*mut c_void, c_int, *mut c_void) -> herr_t,
    pub copy_data: unsafe extern "C" fn(*mut c_void) -> *mut c_void,
    pub free_data: unsafe extern "C" fn(*mut c_void) -> herr_t,
    pub data: *mut c_void,
}

/// `H5D_append_cb_t`.
pub(crate) type AppendCallback =
    Option<unsafe extern "C" fn(hid_t, *mut hsize_t, *mut c_void) -> herr_t>;

/// `H5I_free_t`.
pub(crate) type FreeCallback = unsafe extern "C" fn(*mut c_void, *mut *mut c_void) -> herr_t;
