//! The enumerations and constants of H5S.

#![allow(dead_code, reason = "the headers list every constant")]

use crate::prelude::*;

/// A maximum size, count or block that has no bound.
pub(crate) const H5S_UNLIMITED: hsize_t = u64::MAX;
/// The most dimensions that a dataspace can have.
pub(crate) const H5S_MAX_RANK: c_int = 32;
/// An iterator's call ends before a run that starts below the one before it.
pub(crate) const H5S_SEL_ITER_GET_SEQ_LIST_SORTED: c_uint = 1;
/// An iterator need not copy its selection. None ever does.
pub(crate) const H5S_SEL_ITER_SHARE_WITH_DATASPACE: c_uint = 2;

c_enum! {
    /// Whether a dataspace has one element, an array of them, or none.
    H5S_class_t { H5S_NO_CLASS = -1, H5S_SCALAR = 0, H5S_SIMPLE = 1, H5S_NULL = 2 }
}

c_enum! {
    /// How new elements (B) combine with those already selected (A).
    H5S_seloper_t {
        H5S_SELECT_NOOP = -1, H5S_SELECT_SET = 0, H5S_SELECT_OR = 1, H5S_SELECT_AND = 2,
        H5S_SELECT_XOR = 3, H5S_SELECT_NOTB = 4, H5S_SELECT_NOTA = 5, H5S_SELECT_APPEND = 6,
        H5S_SELECT_PREPEND = 7, H5S_SELECT_INVALID = 8,
    }
}

c_enum! {
    /// The form of a selection.
    H5S_sel_type {
        H5S_SEL_ERROR = -1, H5S_SEL_NONE = 0, H5S_SEL_POINTS = 1, H5S_SEL_HYPERSLABS = 2,
        H5S_SEL_ALL = 3, H5S_SEL_N = 4,
    }
}
