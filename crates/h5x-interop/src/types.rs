//! The structures and constants of libhdf5's headers that the calls need.

use std::ffi::{CStr, c_char, c_int, c_ulong, c_void};

use crate::{Error, H5Screate_simple, Id, Result};

/// `H5F_ACC_RDONLY`.
pub const READ_ONLY: u32 = 0;
/// `H5F_ACC_RDWR`.
pub const READ_WRITE: u32 = 1;
/// `H5F_ACC_TRUNC`.
pub const TRUNCATE: u32 = 2;
/// `H5S_UNLIMITED`.
pub const UNLIMITED: u64 = u64::MAX;
/// `H5T_VARIABLE`.
pub const VARIABLE: usize = usize::MAX;
/// `H5S_SELECT_SET`.
pub const SELECT_SET: c_int = 0;
/// `H5S_SCALAR`.
pub const SCALAR: c_int = 0;
/// `H5T_COMPOUND`.
pub const COMPOUND: c_int = 6;
/// `H5_INDEX_NAME`.
pub const BY_NAME: c_int = 0;
/// `H5_INDEX_CRT_ORDER`.
pub const BY_CREATION: c_int = 1;

/// `H5O_info2_t`.
#[repr(C)]
#[derive(Debug, Default)]
pub struct ObjectInfo {
    /// Tells open files apart.
    pub file: c_ulong,
    /// The object's address, little-endian and as wide as the file's addresses.
    pub token: [u8; 16],
    /// 0 for a group, 1 for a dataset and 2 for a datatype.
    pub kind: c_int,
    /// The number of hard links to the object.
    pub link_count: u32,
    /// The times of access, modification, change and birth.
    pub times: [i64; 4],
    /// The number of attributes.
    pub attribute_count: u64,
}

/// `H5L_info2_t`.
#[repr(C)]
#[derive(Debug, Default)]
pub struct LinkInfo {
    /// 0 for a hard link, 1 for a soft one and 64 for an external one.
    pub kind: c_int,
    /// Whether the group tracks the order of creation.
    pub has_order: bool,
    /// The link's place in that order.
    pub order: i64,
    /// The name's encoding.
    pub charset: c_int,
    /// A hard link's token, or else first the size of the link's value.
    pub target: [u64; 2],
}

/// `H5R_ref_t`.
#[repr(C, align(8))]
#[derive(Debug)]
pub struct RevisedReference(pub [u8; 64]);

/// `H5AC_cache_image_config_t`.
#[repr(C)]
#[derive(Debug)]
pub struct CacheImageConfig {
    /// Always 1.
    pub version: c_int,
    /// Whether closing the file writes an image.
    pub generate_image: bool,
    /// Unused by libhdf5.
    pub save_resize_status: bool,
    /// For how many opens an unused entry stays, or -1 for ever.
    pub entry_ageout: c_int,
}

/// The callback of an iteration over links or attributes.
pub type Callback = unsafe extern "C" fn(i64, *const c_char, *const c_void, *mut c_void) -> c_int;

/// `H5Literate2` or `H5Aiterate2`.
pub type Iterate = unsafe fn(&Id, c_int, c_int, &mut u64, Callback, *mut c_void) -> Result<()>;

/// The names that `iterate` finds at `object`, in increasing order of `index`.
pub fn names(iterate: Iterate, object: &Id, index: c_int) -> Result<Vec<String>> {
    unsafe extern "C" fn push(
        _: i64,
        name: *const c_char,
        _: *const c_void,
        names: *mut c_void,
    ) -> c_int {
        // SAFETY: `names` is the vector given to the iteration, and `name` is a C string.
        let (names, name) = unsafe { (&mut *names.cast::<Vec<String>>(), CStr::from_ptr(name)) };
        names.push(name.to_string_lossy().into_owned());
        0
    }

    let mut names = Vec::<String>::new();
    // SAFETY: `push` expects a vector of strings.
    unsafe { iterate(object, index, 0, &mut 0, push, (&raw mut names).cast())? };
    Ok(names)
}

/// A simple dataspace.
pub fn simple_space(shape: &[u64], max_shape: Option<&[u64]>) -> Result<Id> {
    if max_shape.is_some_and(|max_shape| max_shape.len() != shape.len()) {
        return Err(Error("the shape and its maximum differ in rank".into()));
    }
    // SAFETY: the rank is the length of both slices.
    unsafe { H5Screate_simple(shape.len() as c_int, shape, max_shape) }
}
