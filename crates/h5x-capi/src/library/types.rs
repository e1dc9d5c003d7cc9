//! The types and constants that several families share.

use crate::prelude::*;

/// The address of nothing.
pub(crate) const HADDR_UNDEF: haddr_t = u64::MAX;
/// A size that is not known.
pub(crate) const HSIZE_UNDEF: hsize_t = u64::MAX;
/// The id of nothing.
pub(crate) const H5I_INVALID_HID: hid_t = -1;

c_enum! {
    /// What links or attributes are sorted by.
    H5_index_t { H5_INDEX_UNKNOWN = -1, H5_INDEX_NAME = 0, H5_INDEX_CRT_ORDER = 1, H5_INDEX_N = 2 }
}

c_enum! {
    /// The direction in which an index is walked.
    H5_iter_order_t {
        H5_ITER_UNKNOWN = -1, H5_ITER_INC = 0, H5_ITER_DEC = 1, H5_ITER_NATIVE = 2, H5_ITER_N = 3,
    }
}

c_enum! {
    /// The encoding of a name or string.
    H5T_cset_t { H5T_CSET_ERROR = -1, H5T_CSET_ASCII = 0, H5T_CSET_UTF8 = 1 }
}

/// Identifies an object within its file.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
#[repr(C)]
pub(crate) struct H5O_token_t {
    pub __data: [u8; 16],
}

/// The bytes that an index and its heap take.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub(crate) struct H5_ih_info_t {
    pub index_size: hsize_t,
    pub heap_size: hsize_t,
}

/// A sequence in memory.
#[derive(Clone, Copy)]
#[repr(C)]
pub(crate) struct hvl_t {
    pub len: usize,
    pub p: *mut c_void,
}

/// What a visiting function returns after a failure.
#[allow(dead_code, reason = "it is for the headers")]
pub(crate) const H5_ITER_ERROR: c_int = -1;
/// What it returns to go on.
#[allow(dead_code, reason = "it is for the headers")]
pub(crate) const H5_ITER_CONT: c_int = 0;
/// What it returns to stop.
#[allow(dead_code, reason = "it is for the headers")]
pub(crate) const H5_ITER_STOP: c_int = 1;
