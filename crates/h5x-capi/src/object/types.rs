//! The types and constants of objects.

#![allow(dead_code, reason = "the headers list them all")]

use libc::{c_ulong, time_t};

use crate::prelude::*;

/// A copy of a group has its members, but not theirs.
pub(crate) const H5O_COPY_SHALLOW_HIERARCHY_FLAG: c_uint = 0x0001;
/// A copy has the objects of soft links in place of the links.
pub(crate) const H5O_COPY_EXPAND_SOFT_LINK_FLAG: c_uint = 0x0002;
/// A copy has the objects of external links in place of the links.
pub(crate) const H5O_COPY_EXPAND_EXT_LINK_FLAG: c_uint = 0x0004;
/// The objects that references point to are copied too.
pub(crate) const H5O_COPY_EXPAND_REFERENCE_FLAG: c_uint = 0x0008;
/// A copy has no attributes.
pub(crate) const H5O_COPY_WITHOUT_ATTR_FLAG: c_uint = 0x0010;
/// Asks for the free space in headers to be copied, which h5x does not do.
pub(crate) const H5O_COPY_PRESERVE_NULL_FLAG: c_uint = 0x0020;
/// Copies use equal committed types that their file has already.
pub(crate) const H5O_COPY_MERGE_COMMITTED_DTYPE_FLAG: c_uint = 0x0040;
/// Every flag of a copy.
pub(crate) const H5O_COPY_ALL: c_uint = 0x007f;

/// The bits of a header's flags that give the width of its size.
pub(crate) const H5O_HDR_CHUNK0_SIZE: c_uint = 0x03;
/// The header tracks the creation order of attributes.
pub(crate) const H5O_HDR_ATTR_CRT_ORDER_TRACKED: c_uint = 0x04;
/// That order has an index.
pub(crate) const H5O_HDR_ATTR_CRT_ORDER_INDEXED: c_uint = 0x08;
/// The header says when attributes move to dense storage.
pub(crate) const H5O_HDR_ATTR_STORE_PHASE_CHANGE: c_uint = 0x10;
/// The header has times.
pub(crate) const H5O_HDR_STORE_TIMES: c_uint = 0x20;
/// Every flag of a header.
pub(crate) const H5O_HDR_ALL_FLAGS: c_uint = 0x3f;

/// Asks for an object's file, identity, kind and link count.
pub(crate) const H5O_INFO_BASIC: c_uint = 0x0001;
/// Asks for its times.
pub(crate) const H5O_INFO_TIME: c_uint = 0x0002;
/// Asks for the number of its attributes.
pub(crate) const H5O_INFO_NUM_ATTRS: c_uint = 0x0004;
/// Asks for `hdr` in `H5O_info1_t`.
pub(crate) const H5O_INFO_HDR: c_uint = 0x0008;
/// Asks for `meta_size` in `H5O_info1_t`.
pub(crate) const H5O_INFO_META_SIZE: c_uint = 0x0010;
/// Asks for every field.
pub(crate) const H5O_INFO_ALL: c_uint = 0x001f;
/// Asks for `hdr` in `H5O_native_info_t`.
pub(crate) const H5O_NATIVE_INFO_HDR: c_uint = 0x0008;
/// Asks for `meta_size` in `H5O_native_info_t`.
pub(crate) const H5O_NATIVE_INFO_META_SIZE: c_uint = 0x0010;
/// Asks for both.
pub(crate) const H5O_NATIVE_INFO_ALL: c_uint = 0x0018;

c_enum! {
    /// What an object is.
    H5O_type_t {
        H5O_TYPE_UNKNOWN = -1, H5O_TYPE_GROUP = 0, H5O_TYPE_DATASET = 1,
        H5O_TYPE_NAMED_DATATYPE = 2, H5O_TYPE_MAP = 3, H5O_TYPE_NTYPES = 4,
    }
}

c_enum! {
    /// Whether a copy looks through its whole file for a committed type to share.
    H5O_mcdt_search_ret_t {
        H5O_MCDT_SEARCH_ERROR = -1, H5O_MCDT_SEARCH_CONT = 0, H5O_MCDT_SEARCH_STOP = 1,
    }
}

/// A place in the order of creation.
pub(crate) type H5O_msg_crt_idx_t = u32;

/// How the bytes of a header are spent.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub(crate) struct H5O_hdr_space_t {
    pub total: hsize_t,
    pub meta: hsize_t,
    pub mesg: hsize_t,
    pub free: hsize_t,
}

/// A bit for each kind of message that a header has, and for each that it shares.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub(crate) struct H5O_hdr_mesg_t {
    pub present: u64,
    pub shared: u64,
}

/// Describes an object's header.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub(crate) struct H5O_hdr_info_t {
    pub version: c_uint,
    pub nmesgs: c_uint,
    pub nchunks: c_uint,
    pub flags: c_uint,
    pub space: H5O_hdr_space_t,
    pub mesg: H5O_hdr_mesg_t,
}

/// The bytes of the indexes and heaps of an object, and of its attributes.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub(crate) struct H5O_meta_size_t {
    pub obj: H5_ih_info_t,
    pub attr: H5_ih_info_t,
}

/// Describes an object.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub(crate) struct H5O_info2_t {
    pub fileno: c_ulong,
    pub token: H5O_token_t,
    pub r#type: H5O_type_t,
    pub rc: c_uint,
    pub atime: time_t,
    pub mtime: time_t,
    pub ctime: time_t,
    pub btime: time_t,
    pub num_attrs: hsize_t,
}

/// Describes how an object is stored.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub(crate) struct H5O_native_info_t {
    pub hdr: H5O_hdr_info_t,
    pub meta_size: H5O_meta_size_t,
}

/// Describes an object and how it is stored.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub(crate) struct H5O_info1_t {
    pub fileno: c_ulong,
    pub addr: haddr_t,
    pub r#type: H5O_type_t,
    pub rc: c_uint,
    pub atime: time_t,
    pub mtime: time_t,
    pub ctime: time_t,
    pub btime: time_t,
    pub num_attrs: hsize_t,
    pub hdr: H5O_hdr_info_t,
    pub meta_size: H5O_meta_size_t,
}

/// Describes an object's header in brief.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub(crate) struct H5O_stat_t {
    pub size: hsize_t,
    pub free: hsize_t,
    pub nmesgs: c_uint,
    pub nchunks: c_uint,
}

/// Hears of one object. Anything but 0 stops the visit, and becomes its result.
pub(crate) type H5O_iterate2_t = Option<
    unsafe extern "C" fn(
        start: hid_t,
        path: *const c_char,
        info: *const H5O_info2_t,
        data: *mut c_void,
    ) -> herr_t,
>;

/// Like `H5O_iterate2_t`, with the older description.
pub(crate) type H5O_iterate1_t = Option<
    unsafe extern "C" fn(
        start: hid_t,
        path: *const c_char,
        info: *const H5O_info1_t,
        data: *mut c_void,
    ) -> herr_t,
>;

/// Decides whether a copy looks through its whole file for a committed type to share.
pub(crate) type H5O_mcdt_search_cb_t =
    Option<unsafe extern "C" fn(data: *mut c_void) -> H5O_mcdt_search_ret_t>;
