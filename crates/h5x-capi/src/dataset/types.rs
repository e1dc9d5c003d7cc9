//! The types and constants of datasets and their property lists.
#![allow(dead_code, reason = "the headers list every constant")]

use crate::prelude::*;

/// An offset in an external file.
pub(crate) type HDoff_t = i64;

/// A dataset's chunk cache has as many slots as its file's.
pub(crate) const H5D_CHUNK_CACHE_NSLOTS_DEFAULT: usize = usize::MAX;
/// A dataset's chunk cache has as many bytes as its file's.
pub(crate) const H5D_CHUNK_CACHE_NBYTES_DEFAULT: usize = usize::MAX;
/// A dataset's chunk cache evicts as its file's does.
pub(crate) const H5D_CHUNK_CACHE_W0_DEFAULT: f64 = -1.0;
/// Chunks that reach past the dataset's edge skip the filters.
pub(crate) const H5D_CHUNK_DONT_FILTER_PARTIAL_CHUNKS: c_uint = 0x0002;
/// The older name of `H5D_CHUNK_IDX_BTREE`.
pub(crate) const H5D_CHUNK_BTREE: H5D_chunk_index_t = 0;

c_enum! {
    /// Where a dataset's elements are.
    H5D_layout_t {
        H5D_LAYOUT_ERROR = -1, H5D_COMPACT = 0, H5D_CONTIGUOUS = 1, H5D_CHUNKED = 2,
        H5D_VIRTUAL = 3, H5D_NLAYOUTS = 4,
    }
}

c_enum! {
    /// The structure that finds a dataset's chunks.
    H5D_chunk_index_t {
        H5D_CHUNK_IDX_BTREE = 0, H5D_CHUNK_IDX_SINGLE = 1, H5D_CHUNK_IDX_NONE = 2,
        H5D_CHUNK_IDX_FARRAY = 3, H5D_CHUNK_IDX_EARRAY = 4, H5D_CHUNK_IDX_BT2 = 5,
        H5D_CHUNK_IDX_NTYPES = 6,
    }
}

c_enum! {
    /// When a dataset's storage is allocated.
    H5D_alloc_time_t {
        H5D_ALLOC_TIME_ERROR = -1, H5D_ALLOC_TIME_DEFAULT = 0, H5D_ALLOC_TIME_EARLY = 1,
        H5D_ALLOC_TIME_LATE = 2, H5D_ALLOC_TIME_INCR = 3,
    }
}

c_enum! {
    /// How much of a dataset's storage is allocated.
    H5D_space_status_t {
        H5D_SPACE_STATUS_ERROR = -1, H5D_SPACE_STATUS_NOT_ALLOCATED = 0,
        H5D_SPACE_STATUS_PART_ALLOCATED = 1, H5D_SPACE_STATUS_ALLOCATED = 2,
    }
}

c_enum! {
    /// When new storage gets the fill value.
    H5D_fill_time_t {
        H5D_FILL_TIME_ERROR = -1, H5D_FILL_TIME_ALLOC = 0, H5D_FILL_TIME_NEVER = 1,
        H5D_FILL_TIME_IFSET = 2,
    }
}

c_enum! {
    /// What kind of fill value there is.
    H5D_fill_value_t {
        H5D_FILL_VALUE_ERROR = -1, H5D_FILL_VALUE_UNDEFINED = 0, H5D_FILL_VALUE_DEFAULT = 1,
        H5D_FILL_VALUE_USER_DEFINED = 2,
    }
}

c_enum! {
    /// How far a virtual dataset with unlimited mappings reaches.
    H5D_vds_view_t { H5D_VDS_ERROR = -1, H5D_VDS_FIRST_MISSING = 0, H5D_VDS_LAST_AVAILABLE = 1 }
}

/// Is told the dataset's shape when an append reaches a boundary.
pub(crate) type H5D_append_cb_t =
    Option<unsafe extern "C" fn(dataset: hid_t, shape: Out<hsize_t>, data: *mut c_void) -> herr_t>;

/// Is told of one stored chunk. A result other than 0 ends the walk.
pub(crate) type H5D_chunk_iter_op_t = Option<
    unsafe extern "C" fn(
        offset: In<hsize_t>,
        filter_mask: c_uint,
        address: haddr_t,
        size: hsize_t,
        data: *mut c_void,
    ) -> c_int,
>;
