//! The constants and types of the H5VL calls.

#![allow(dead_code, reason = "the headers list every constant")]

use crate::prelude::*;

/// The number of a connector.
pub(crate) type H5VL_class_value_t = c_int;

/// The number of no connector.
pub(crate) const H5_VOL_INVALID: H5VL_class_value_t = -1;
/// The number of the native connector.
pub(crate) const H5_VOL_NATIVE: H5VL_class_value_t = 0;
/// The number of the native connector.
pub(crate) const H5VL_NATIVE_VALUE: H5VL_class_value_t = 0;
/// Clients' connectors have numbers from this on.
pub(crate) const H5_VOL_RESERVED: H5VL_class_value_t = 256;
/// The greatest number of a connector.
pub(crate) const H5_VOL_MAX: H5VL_class_value_t = 65535;
/// The name of the native connector.
pub(crate) const H5VL_NATIVE_NAME: &str = "native";

pub(crate) const H5VL_CAP_FLAG_NONE: u64 = 0;
pub(crate) const H5VL_CAP_FLAG_THREADSAFE: u64 = 0x1;
pub(crate) const H5VL_CAP_FLAG_ASYNC: u64 = 0x2;
pub(crate) const H5VL_CAP_FLAG_NATIVE_FILES: u64 = 0x4;
pub(crate) const H5VL_CAP_FLAG_ATTR_BASIC: u64 = 0x8;
pub(crate) const H5VL_CAP_FLAG_ATTR_MORE: u64 = 0x10;
pub(crate) const H5VL_CAP_FLAG_DATASET_BASIC: u64 = 0x20;
pub(crate) const H5VL_CAP_FLAG_DATASET_MORE: u64 = 0x40;
pub(crate) const H5VL_CAP_FLAG_FILE_BASIC: u64 = 0x80;
pub(crate) const H5VL_CAP_FLAG_FILE_MORE: u64 = 0x100;
pub(crate) const H5VL_CAP_FLAG_GROUP_BASIC: u64 = 0x200;
pub(crate) const H5VL_CAP_FLAG_GROUP_MORE: u64 = 0x400;
pub(crate) const H5VL_CAP_FLAG_LINK_BASIC: u64 = 0x800;
pub(crate) const H5VL_CAP_FLAG_LINK_MORE: u64 = 0x1000;
pub(crate) const H5VL_CAP_FLAG_MAP_BASIC: u64 = 0x2000;
pub(crate) const H5VL_CAP_FLAG_MAP_MORE: u64 = 0x4000;
pub(crate) const H5VL_CAP_FLAG_OBJECT_BASIC: u64 = 0x8000;
pub(crate) const H5VL_CAP_FLAG_OBJECT_MORE: u64 = 0x1_0000;
pub(crate) const H5VL_CAP_FLAG_REF_BASIC: u64 = 0x2_0000;
pub(crate) const H5VL_CAP_FLAG_REF_MORE: u64 = 0x4_0000;
pub(crate) const H5VL_CAP_FLAG_OBJ_REF: u64 = 0x8_0000;
pub(crate) const H5VL_CAP_FLAG_REG_REF: u64 = 0x10_0000;
pub(crate) const H5VL_CAP_FLAG_ATTR_REF: u64 = 0x20_0000;
pub(crate) const H5VL_CAP_FLAG_STORED_DATATYPES: u64 = 0x40_0000;
pub(crate) const H5VL_CAP_FLAG_CREATION_ORDER: u64 = 0x80_0000;
pub(crate) const H5VL_CAP_FLAG_ITERATE: u64 = 0x100_0000;
pub(crate) const H5VL_CAP_FLAG_STORAGE_SIZE: u64 = 0x200_0000;
pub(crate) const H5VL_CAP_FLAG_BY_IDX: u64 = 0x400_0000;
pub(crate) const H5VL_CAP_FLAG_GET_PLIST: u64 = 0x800_0000;
pub(crate) const H5VL_CAP_FLAG_FLUSH_REFRESH: u64 = 0x1000_0000;
pub(crate) const H5VL_CAP_FLAG_EXTERNAL_LINKS: u64 = 0x2000_0000;
pub(crate) const H5VL_CAP_FLAG_HARD_LINKS: u64 = 0x4000_0000;
pub(crate) const H5VL_CAP_FLAG_SOFT_LINKS: u64 = 0x8000_0000;
pub(crate) const H5VL_CAP_FLAG_UD_LINKS: u64 = 0x1_0000_0000;
pub(crate) const H5VL_CAP_FLAG_TRACK_TIMES: u64 = 0x2_0000_0000;
pub(crate) const H5VL_CAP_FLAG_MOUNT: u64 = 0x4_0000_0000;
pub(crate) const H5VL_CAP_FLAG_FILTERS: u64 = 0x8_0000_0000;
pub(crate) const H5VL_CAP_FLAG_FILL_VALUES: u64 = 0x10_0000_0000;

pub(crate) const H5VL_OPT_QUERY_SUPPORTED: u64 = 0x1;
pub(crate) const H5VL_OPT_QUERY_READ_DATA: u64 = 0x2;
pub(crate) const H5VL_OPT_QUERY_WRITE_DATA: u64 = 0x4;
pub(crate) const H5VL_OPT_QUERY_QUERY_METADATA: u64 = 0x8;
pub(crate) const H5VL_OPT_QUERY_MODIFY_METADATA: u64 = 0x10;
pub(crate) const H5VL_OPT_QUERY_COLLECTIVE: u64 = 0x20;
pub(crate) const H5VL_OPT_QUERY_NO_ASYNC: u64 = 0x40;
pub(crate) const H5VL_OPT_QUERY_MULTI_OBJ: u64 = 0x80;

c_enum! {
    /// A family of operations.
    H5VL_subclass_t {
        H5VL_SUBCLS_NONE = 0, H5VL_SUBCLS_INFO = 1, H5VL_SUBCLS_WRAP = 2, H5VL_SUBCLS_ATTR = 3,
        H5VL_SUBCLS_DATASET = 4, H5VL_SUBCLS_DATATYPE = 5, H5VL_SUBCLS_FILE = 6,
        H5VL_SUBCLS_GROUP = 7, H5VL_SUBCLS_LINK = 8, H5VL_SUBCLS_OBJECT = 9,
        H5VL_SUBCLS_REQUEST = 10, H5VL_SUBCLS_BLOB = 11, H5VL_SUBCLS_TOKEN = 12,
    }
}

c_enum! {
    /// A question about a file.
    H5VL_file_get_t { H5VL_FILE_GET_CONT_INFO = 0 }
}

/// The sizes of a file's tokens and heap IDs.
#[repr(C)]
pub(crate) struct H5VL_file_cont_info_t {
    pub version: c_uint,
    pub feature_flags: u64,
    pub token_size: usize,
    pub blob_id_size: usize,
}

/// A question about a file, and the place for its answer.
#[derive(Clone, Copy)]
#[repr(C)]
pub(crate) struct H5VL_file_get_args_t {
    pub op_type: H5VL_file_get_t,
    pub info: *mut H5VL_file_cont_info_t,
}
