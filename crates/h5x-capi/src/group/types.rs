//! The types and constants of groups.

#![allow(dead_code, reason = "the headers list them all")]

use libc::{c_ulong, time_t};

use crate::link::types::H5L_type_t;
use crate::object::types::H5O_stat_t;
use crate::prelude::*;

/// The older name of `H5L_SAME_LOC`.
pub(crate) const H5G_SAME_LOC: hid_t = 0;
/// The older name of `H5L_type_t`.
pub(crate) type H5G_link_t = H5L_type_t;
/// The older name of `H5L_TYPE_ERROR`.
pub(crate) const H5G_LINK_ERROR: H5L_type_t = -1;
/// The older name of `H5L_TYPE_HARD`.
pub(crate) const H5G_LINK_HARD: H5L_type_t = 0;
/// The older name of `H5L_TYPE_SOFT`.
pub(crate) const H5G_LINK_SOFT: H5L_type_t = 1;
/// How many kinds of member there could be.
pub(crate) const H5G_NTYPES: c_int = 256;
/// How many of those are the library's.
pub(crate) const H5G_NLIBTYPES: c_int = 8;
/// How many are left.
pub(crate) const H5G_NUSERTYPES: c_int = 248;

c_enum! {
    /// Where a group keeps its links.
    H5G_storage_type_t {
        H5G_STORAGE_TYPE_UNKNOWN = -1, H5G_STORAGE_TYPE_SYMBOL_TABLE = 0,
        H5G_STORAGE_TYPE_COMPACT = 1, H5G_STORAGE_TYPE_DENSE = 2,
    }
}

c_enum! {
    /// What a member of a group is.
    H5G_obj_t {
        H5G_UNKNOWN = -1, H5G_GROUP = 0, H5G_DATASET = 1, H5G_TYPE = 2, H5G_LINK = 3,
        H5G_UDLINK = 4, H5G_RESERVED_5 = 5, H5G_RESERVED_6 = 6, H5G_RESERVED_7 = 7,
    }
}

/// Describes a group.
#[derive(Clone, Copy)]
#[repr(C)]
pub(crate) struct H5G_info_t {
    pub storage_type: H5G_storage_type_t,
    pub nlinks: hsize_t,
    pub max_corder: i64,
    pub mounted: bool,
}

/// Describes a member of a group.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub(crate) struct H5G_stat_t {
    pub fileno: [c_ulong; 2],
    pub objno: [c_ulong; 2],
    pub nlink: c_uint,
    pub r#type: H5G_obj_t,
    pub mtime: time_t,
    pub linklen: usize,
    pub ohdr: H5O_stat_t,
}

/// Hears of one member. Anything but 0 stops the iteration, and becomes its result.
pub(crate) type H5G_iterate_t =
    Option<unsafe extern "C" fn(group: hid_t, name: *const c_char, data: *mut c_void) -> herr_t>;
