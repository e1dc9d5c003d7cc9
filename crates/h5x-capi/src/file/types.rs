//! The constants and types of the H5F calls.

#![allow(dead_code, reason = "the headers list every constant")]

use crate::prelude::*;

/// Opens for reading.
pub(crate) const H5F_ACC_RDONLY: c_uint = 0;
/// Opens for reading and writing.
pub(crate) const H5F_ACC_RDWR: c_uint = 0x01;
/// Creating replaces an existing file.
pub(crate) const H5F_ACC_TRUNC: c_uint = 0x02;
/// Creating fails if the file exists.
pub(crate) const H5F_ACC_EXCL: c_uint = 0x04;
/// Tells a driver to create a missing file.
pub(crate) const H5F_ACC_CREAT: c_uint = 0x10;
/// Writes for readers in other processes.
pub(crate) const H5F_ACC_SWMR_WRITE: c_uint = 0x20;
/// Reads beside a writer in another process.
pub(crate) const H5F_ACC_SWMR_READ: c_uint = 0x40;
/// A linked file is opened as the file that links to it was.
pub(crate) const H5F_ACC_DEFAULT: c_uint = 0xffff;
/// Has no effect.
pub(crate) const H5F_ACC_DEBUG: c_uint = 0;

/// Selects files.
pub(crate) const H5F_OBJ_FILE: c_uint = 0x01;
/// Selects datasets.
pub(crate) const H5F_OBJ_DATASET: c_uint = 0x02;
/// Selects groups.
pub(crate) const H5F_OBJ_GROUP: c_uint = 0x04;
/// Selects committed datatypes.
pub(crate) const H5F_OBJ_DATATYPE: c_uint = 0x08;
/// Selects attributes.
pub(crate) const H5F_OBJ_ATTR: c_uint = 0x10;
/// Selects every kind. In place of a file's id, it selects every file.
pub(crate) const H5F_OBJ_ALL: c_uint = 0x1f;
/// Selects only what was opened through the given id.
pub(crate) const H5F_OBJ_LOCAL: c_uint = 0x20;

/// As a family's member size: that of the existing family.
pub(crate) const H5F_FAMILY_DEFAULT: c_int = 0;
/// A page buffer size that was not set.
pub(crate) const H5F_PAGE_BUFFER_SIZE_DEFAULT: usize = usize::MAX;
/// An external file without a size limit.
pub(crate) const H5F_UNLIMITED: hsize_t = u64::MAX;
/// The number of counters in `H5F_retry_info_t`.
pub(crate) const H5F_NUM_METADATA_READ_RETRY_TYPES: usize = 21;
/// Accepts numbers in which most bits are unused.
pub(crate) const H5F_RFIC_UNUSUAL_NUM_UNUSED_NUMERIC_BITS: c_uint = 1;
/// Relaxes every check that can be relaxed.
pub(crate) const H5F_RFIC_ALL: c_uint = 1;

/// The version of `H5AC_cache_config_t`.
pub(crate) const H5AC__CURR_CACHE_CONFIG_VERSION: c_int = 1;
/// The longest name of a trace file.
pub(crate) const H5AC__MAX_TRACE_FILE_NAME_LEN: c_int = 1024;
/// Under MPI, the first rank writes all metadata.
pub(crate) const H5AC_METADATA_WRITE_STRATEGY__PROCESS_0_ONLY: c_int = 0;
/// Under MPI, all ranks write metadata.
pub(crate) const H5AC_METADATA_WRITE_STRATEGY__DISTRIBUTED: c_int = 1;
/// The version of `H5AC_cache_image_config_t`.
pub(crate) const H5AC__CURR_CACHE_IMAGE_CONFIG_VERSION: c_int = 1;
/// Entries stay in a cache image for ever.
pub(crate) const H5AC__CACHE_IMAGE__ENTRY_AGEOUT__NONE: c_int = -1;
/// The greatest age limit for the entries of a cache image.
pub(crate) const H5AC__CACHE_IMAGE__ENTRY_AGEOUT__MAX: c_int = 100;

c_enum! {
    /// When libhdf5's metadata cache grows.
    H5C_cache_incr_mode { H5C_incr__off = 0, H5C_incr__threshold = 1 }
}

c_enum! {
    /// Whether libhdf5's metadata cache grows at once for a large entry.
    H5C_cache_flash_incr_mode { H5C_flash_incr__off = 0, H5C_flash_incr__add_space = 1 }
}

c_enum! {
    /// When libhdf5's metadata cache shrinks.
    H5C_cache_decr_mode {
        H5C_decr__off = 0, H5C_decr__threshold = 1, H5C_decr__age_out = 2,
        H5C_decr__age_out_with_threshold = 3,
    }
}

c_enum! {
    /// Whether a flush covers one file, or all that mounts join it to.
    H5F_scope_t { H5F_SCOPE_LOCAL = 0, H5F_SCOPE_GLOBAL = 1 }
}

c_enum! {
    /// What closing a file with open objects does: wait for them, fail, or close them.
    H5F_close_degree_t {
        H5F_CLOSE_DEFAULT = 0, H5F_CLOSE_WEAK = 1, H5F_CLOSE_SEMI = 2, H5F_CLOSE_STRONG = 3,
    }
}

c_enum! {
    /// A kind of block.
    H5F_mem_t {
        H5FD_MEM_NOLIST = -1, H5FD_MEM_DEFAULT = 0, H5FD_MEM_SUPER = 1, H5FD_MEM_BTREE = 2,
        H5FD_MEM_DRAW = 3, H5FD_MEM_GHEAP = 4, H5FD_MEM_LHEAP = 5, H5FD_MEM_OHDR = 6,
        H5FD_MEM_NTYPES = 7,
    }
}

c_enum! {
    /// A version of the format, by the release that brought it.
    H5F_libver_t {
        H5F_LIBVER_ERROR = -1, H5F_LIBVER_EARLIEST = 0, H5F_LIBVER_V18 = 1, H5F_LIBVER_V110 = 2,
        H5F_LIBVER_V112 = 3, H5F_LIBVER_V114 = 4, H5F_LIBVER_V200 = 5, H5F_LIBVER_LATEST = 5,
        H5F_LIBVER_NBOUNDS = 6,
    }
}

c_enum! {
    /// How a file finds room.
    H5F_fspace_strategy_t {
        H5F_FSPACE_STRATEGY_FSM_AGGR = 0, H5F_FSPACE_STRATEGY_PAGE = 1,
        H5F_FSPACE_STRATEGY_AGGR = 2, H5F_FSPACE_STRATEGY_NONE = 3, H5F_FSPACE_STRATEGY_NTYPES = 4,
    }
}

c_enum! {
    /// The old form of `H5F_fspace_strategy_t`.
    H5F_file_space_type_t {
        H5F_FILE_SPACE_DEFAULT = 0, H5F_FILE_SPACE_ALL_PERSIST = 1, H5F_FILE_SPACE_ALL = 2,
        H5F_FILE_SPACE_AGGR_VFD = 3, H5F_FILE_SPACE_VFD = 4, H5F_FILE_SPACE_NTYPES = 5,
    }
}

/// Is called after `object` has been flushed.
pub(crate) type H5F_flush_cb_t =
    Option<unsafe extern "C" fn(object: hid_t, data: *mut c_void) -> herr_t>;

/// A file's superblock.
#[repr(C)]
pub(crate) struct H5F_super_info_t {
    pub version: c_uint,
    pub super_size: hsize_t,
    pub super_ext_size: hsize_t,
}

/// A file's free space.
#[repr(C)]
pub(crate) struct H5F_free_info_t {
    pub version: c_uint,
    pub meta_size: hsize_t,
    pub tot_space: hsize_t,
}

/// A file's shared messages.
#[repr(C)]
pub(crate) struct H5F_sohm_info2_t {
    pub version: c_uint,
    pub hdr_size: hsize_t,
    pub msgs_info: H5_ih_info_t,
}

/// The sizes of the structures that belong to no object.
#[repr(C)]
pub(crate) struct H5F_info2_t {
    /// C calls this `super`.
    pub super_: H5F_super_info_t,
    pub free: H5F_free_info_t,
    pub sohm: H5F_sohm_info2_t,
}

/// The old form of `H5F_sohm_info2_t`.
#[repr(C)]
pub(crate) struct H5F_sohm_info1_t {
    pub hdr_size: hsize_t,
    pub msgs_info: H5_ih_info_t,
}

/// The old form of `H5F_info2_t`.
#[repr(C)]
pub(crate) struct H5F_info1_t {
    pub super_ext_size: hsize_t,
    pub sohm: H5F_sohm_info1_t,
}

/// A free range of a file.
#[derive(Clone, Copy)]
#[repr(C)]
pub(crate) struct H5F_sect_info_t {
    pub addr: haddr_t,
    pub size: hsize_t,
}

/// How often each kind of metadata had to be read again.
#[repr(C)]
pub(crate) struct H5F_retry_info_t {
    pub nbins: c_uint,
    pub retries: [*mut u32; 21],
}
