//! The constants and types of the H5FD calls.

#![allow(dead_code, reason = "the headers list every constant")]

use std::ffi::{c_uchar, c_ulong};

use crate::file::{H5F_close_degree_t, H5F_mem_t};
use crate::prelude::*;

/// The number of a driver.
pub(crate) type H5FD_class_value_t = c_int;
/// A kind of block.
pub(crate) type H5FD_mem_t = H5F_mem_t;

/// Stands for the default driver.
pub(crate) const H5FD_VFD_DEFAULT: hid_t = 0;
/// The version of `H5FD_class_t`.
pub(crate) const H5FD_CLASS_VERSION: c_uint = 1;
/// The number of no driver.
pub(crate) const H5_VFD_INVALID: H5FD_class_value_t = -1;
/// The number of the sec2 driver.
pub(crate) const H5_VFD_SEC2: H5FD_class_value_t = 0;
/// The number of the core driver.
pub(crate) const H5_VFD_CORE: H5FD_class_value_t = 1;
/// The number of the log driver.
pub(crate) const H5_VFD_LOG: H5FD_class_value_t = 2;
/// The number of the family driver.
pub(crate) const H5_VFD_FAMILY: H5FD_class_value_t = 3;
/// The number of the multi driver.
pub(crate) const H5_VFD_MULTI: H5FD_class_value_t = 4;
/// The number of the stdio driver.
pub(crate) const H5_VFD_STDIO: H5FD_class_value_t = 5;
/// The number of the splitter driver.
pub(crate) const H5_VFD_SPLITTER: H5FD_class_value_t = 6;
/// The number of the mpio driver.
pub(crate) const H5_VFD_MPIO: H5FD_class_value_t = 7;
/// The number of the direct driver.
pub(crate) const H5_VFD_DIRECT: H5FD_class_value_t = 8;
/// The number of the mirror driver.
pub(crate) const H5_VFD_MIRROR: H5FD_class_value_t = 9;
/// The number of the hdfs driver.
pub(crate) const H5_VFD_HDFS: H5FD_class_value_t = 10;
/// The number of the ros3 driver.
pub(crate) const H5_VFD_ROS3: H5FD_class_value_t = 11;
/// The number of the subfiling driver.
pub(crate) const H5_VFD_SUBFILING: H5FD_class_value_t = 12;
/// The number of the ioc driver.
pub(crate) const H5_VFD_IOC: H5FD_class_value_t = 13;
/// The number of the onion driver.
pub(crate) const H5_VFD_ONION: H5FD_class_value_t = 14;
/// Clients' drivers have numbers from this on.
pub(crate) const H5_VFD_RESERVED: H5FD_class_value_t = 256;
/// The greatest number of a driver.
pub(crate) const H5_VFD_MAX: H5FD_class_value_t = 65535;

/// Metadata may be allocated in blocks.
pub(crate) const H5FD_FEAT_AGGREGATE_METADATA: c_ulong = 0x1;
/// Writes of metadata may be joined.
pub(crate) const H5FD_FEAT_ACCUMULATE_METADATA_WRITE: c_ulong = 0x2;
/// Reads of metadata may be joined.
pub(crate) const H5FD_FEAT_ACCUMULATE_METADATA_READ: c_ulong = 0x4;
/// Reads and writes of metadata may be joined.
pub(crate) const H5FD_FEAT_ACCUMULATE_METADATA: c_ulong = 0x6;
/// Small transfers may be joined.
pub(crate) const H5FD_FEAT_DATA_SIEVE: c_ulong = 0x8;
/// Small datasets may be allocated in blocks.
pub(crate) const H5FD_FEAT_AGGREGATE_SMALLDATA: c_ulong = 0x10;
/// Stored driver information is ignored.
pub(crate) const H5FD_FEAT_IGNORE_DRVRINFO: c_ulong = 0x20;
/// Driver information is rewritten once read.
pub(crate) const H5FD_FEAT_DIRTY_DRVRINFO_LOAD: c_ulong = 0x40;
/// The handle is a descriptor.
pub(crate) const H5FD_FEAT_POSIX_COMPAT_HANDLE: c_ulong = 0x80;
/// The driver uses MPI.
pub(crate) const H5FD_FEAT_HAS_MPI: c_ulong = 0x100;
/// Datasets get their room at creation.
pub(crate) const H5FD_FEAT_ALLOCATE_EARLY: c_ulong = 0x200;
/// The driver opens file images.
pub(crate) const H5FD_FEAT_ALLOW_FILE_IMAGE: c_ulong = 0x400;
/// The driver calls the image callbacks.
pub(crate) const H5FD_FEAT_CAN_USE_FILE_IMAGE_CALLBACKS: c_ulong = 0x800;
/// The driver suits SWMR.
pub(crate) const H5FD_FEAT_SUPPORTS_SWMR_IO: c_ulong = 0x1000;
/// The driver aligns blocks itself.
pub(crate) const H5FD_FEAT_USE_ALLOC_SIZE: c_ulong = 0x2000;
/// The driver maps pages to its members.
pub(crate) const H5FD_FEAT_PAGED_AGGR: c_ulong = 0x4000;
/// The default driver reads its files.
pub(crate) const H5FD_FEAT_DEFAULT_VFD_COMPATIBLE: c_ulong = 0x8000;
/// The driver manages memory.
pub(crate) const H5FD_FEAT_MEMMANAGE: c_ulong = 0x1_0000;

/// Clients' operations have numbers from this on.
pub(crate) const H5FD_CTL_OPC_RESERVED: u64 = 512;
/// The first number for experiments.
pub(crate) const H5FD_CTL_OPC_EXPER_MIN: u64 = 512;
/// The last number for experiments.
pub(crate) const H5FD_CTL_OPC_EXPER_MAX: u64 = 1023;
/// No operation.
pub(crate) const H5FD_CTL_INVALID_OPCODE: u64 = 0;
/// An operation for tests.
pub(crate) const H5FD_CTL_TEST_OPCODE: u64 = 1;
/// Allocates memory.
pub(crate) const H5FD_CTL_MEM_ALLOC: u64 = 5;
/// Frees memory.
pub(crate) const H5FD_CTL_MEM_FREE: u64 = 6;
/// Copies memory.
pub(crate) const H5FD_CTL_MEM_COPY: u64 = 7;
/// An unknown operation is an error.
pub(crate) const H5FD_CTL_FAIL_IF_UNKNOWN_FLAG: u64 = 1;
/// The operation is for the innermost driver.
pub(crate) const H5FD_CTL_ROUTE_TO_TERMINAL_VFD_FLAG: u64 = 2;

pub(crate) const H5FD_LOG_TRUNCATE: c_uint = 0x1;
pub(crate) const H5FD_LOG_META_IO: c_uint = 0x1;
pub(crate) const H5FD_LOG_LOC_READ: c_uint = 0x2;
pub(crate) const H5FD_LOG_LOC_WRITE: c_uint = 0x4;
pub(crate) const H5FD_LOG_LOC_SEEK: c_uint = 0x8;
pub(crate) const H5FD_LOG_LOC_IO: c_uint = 0xe;
pub(crate) const H5FD_LOG_FILE_READ: c_uint = 0x10;
pub(crate) const H5FD_LOG_FILE_WRITE: c_uint = 0x20;
pub(crate) const H5FD_LOG_FILE_IO: c_uint = 0x30;
pub(crate) const H5FD_LOG_FLAVOR: c_uint = 0x40;
pub(crate) const H5FD_LOG_NUM_READ: c_uint = 0x80;
pub(crate) const H5FD_LOG_NUM_WRITE: c_uint = 0x100;
pub(crate) const H5FD_LOG_NUM_SEEK: c_uint = 0x200;
pub(crate) const H5FD_LOG_NUM_TRUNCATE: c_uint = 0x400;
pub(crate) const H5FD_LOG_NUM_IO: c_uint = 0x780;
pub(crate) const H5FD_LOG_TIME_OPEN: c_uint = 0x800;
pub(crate) const H5FD_LOG_TIME_STAT: c_uint = 0x1000;
pub(crate) const H5FD_LOG_TIME_READ: c_uint = 0x2000;
pub(crate) const H5FD_LOG_TIME_WRITE: c_uint = 0x4000;
pub(crate) const H5FD_LOG_TIME_SEEK: c_uint = 0x8000;
pub(crate) const H5FD_LOG_TIME_TRUNCATE: c_uint = 0x1_0000;
pub(crate) const H5FD_LOG_TIME_CLOSE: c_uint = 0x2_0000;
pub(crate) const H5FD_LOG_TIME_IO: c_uint = 0x3_f800;
pub(crate) const H5FD_LOG_ALLOC: c_uint = 0x4_0000;
pub(crate) const H5FD_LOG_FREE: c_uint = 0x8_0000;
pub(crate) const H5FD_LOG_ALL: c_uint = 0xf_ffff;

/// The version of `H5FD_ros3_fapl_t`.
pub(crate) const H5FD_CURR_ROS3_FAPL_T_VERSION: i32 = 1;
/// The longest region.
pub(crate) const H5FD_ROS3_MAX_REGION_LEN: usize = 32;
/// The longest key id.
pub(crate) const H5FD_ROS3_MAX_SECRET_ID_LEN: usize = 128;
/// The longest secret key.
pub(crate) const H5FD_ROS3_MAX_SECRET_KEY_LEN: usize = 128;
/// The longest session token.
pub(crate) const H5FD_ROS3_MAX_SECRET_TOK_LEN: usize = 4096;
/// The default size of the ros3 driver's blocks.
pub(crate) const HDF5_ROS3_VFD_DEFAULT_BLOCK_SIZE: usize = 16 << 20;
/// The default size of the ros3 driver's cache.
pub(crate) const HDF5_ROS3_VFD_DEFAULT_BLOCK_CACHE_SIZE: usize = 128 << 20;

c_enum! {
    /// Why an image callback is called.
    H5FD_file_image_op_t {
        H5FD_FILE_IMAGE_OP_NO_OP = 0, H5FD_FILE_IMAGE_OP_PROPERTY_LIST_SET = 1,
        H5FD_FILE_IMAGE_OP_PROPERTY_LIST_COPY = 2, H5FD_FILE_IMAGE_OP_PROPERTY_LIST_GET = 3,
        H5FD_FILE_IMAGE_OP_PROPERTY_LIST_CLOSE = 4, H5FD_FILE_IMAGE_OP_FILE_OPEN = 5,
        H5FD_FILE_IMAGE_OP_FILE_RESIZE = 6, H5FD_FILE_IMAGE_OP_FILE_CLOSE = 7,
    }
}

/// A client's functions for the memory of a file. libc's stand in for those that are null.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub(crate) struct H5FD_file_image_callbacks_t {
    pub image_malloc: Option<
        unsafe extern "C" fn(
            size: usize,
            operation: H5FD_file_image_op_t,
            data: *mut c_void,
        ) -> *mut c_void,
    >,
    pub image_memcpy: Option<
        unsafe extern "C" fn(
            to: *mut c_void,
            from: *const c_void,
            size: usize,
            operation: H5FD_file_image_op_t,
            data: *mut c_void,
        ) -> *mut c_void,
    >,
    pub image_realloc: Option<
        unsafe extern "C" fn(
            memory: *mut c_void,
            size: usize,
            operation: H5FD_file_image_op_t,
            data: *mut c_void,
        ) -> *mut c_void,
    >,
    pub image_free: Option<
        unsafe extern "C" fn(
            memory: *mut c_void,
            operation: H5FD_file_image_op_t,
            data: *mut c_void,
        ) -> herr_t,
    >,
    pub udata_copy: Option<unsafe extern "C" fn(data: *mut c_void) -> *mut c_void>,
    pub udata_free: Option<unsafe extern "C" fn(data: *mut c_void) -> herr_t>,
    pub udata: *mut c_void,
}

/// How a file that a driver has opened begins. The library fills it in.
#[derive(Default)]
#[repr(C)]
pub(crate) struct H5FD_t {
    pub driver_id: hid_t,
    pub cls: *const H5FD_class_t,
    pub fileno: c_ulong,
    pub access_flags: c_uint,
    pub feature_flags: c_ulong,
    pub maxaddr: haddr_t,
    pub base_addr: haddr_t,
    pub threshold: hsize_t,
    pub alignment: hsize_t,
    pub paged_aggr: bool,
}

/// A driver. h5x allocates space itself, and transfers only through `read` and `write`.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub(crate) struct H5FD_class_t {
    pub version: c_uint,
    pub value: H5FD_class_value_t,
    pub name: *const c_char,
    pub maxaddr: haddr_t,
    pub fc_degree: H5F_close_degree_t,
    pub terminate: Option<unsafe extern "C" fn() -> herr_t>,
    pub sb_size: Option<unsafe extern "C" fn(file: *mut H5FD_t) -> hsize_t>,
    pub sb_encode: Option<
        unsafe extern "C" fn(file: *mut H5FD_t, name: *mut c_char, bytes: *mut c_uchar) -> herr_t,
    >,
    pub sb_decode: Option<
        unsafe extern "C" fn(
            file: *mut H5FD_t,
            name: *const c_char,
            bytes: *const c_uchar,
        ) -> herr_t,
    >,
    pub fapl_size: usize,
    pub fapl_get: Option<unsafe extern "C" fn(file: *mut H5FD_t) -> *mut c_void>,
    pub fapl_copy: Option<unsafe extern "C" fn(settings: *const c_void) -> *mut c_void>,
    pub fapl_free: Option<unsafe extern "C" fn(settings: *mut c_void) -> herr_t>,
    pub dxpl_size: usize,
    pub dxpl_copy: Option<unsafe extern "C" fn(settings: *const c_void) -> *mut c_void>,
    pub dxpl_free: Option<unsafe extern "C" fn(settings: *mut c_void) -> herr_t>,
    pub open: Option<
        unsafe extern "C" fn(
            name: *const c_char,
            flags: c_uint,
            access: hid_t,
            limit: haddr_t,
        ) -> *mut H5FD_t,
    >,
    pub close: Option<unsafe extern "C" fn(file: *mut H5FD_t) -> herr_t>,
    pub cmp: Option<unsafe extern "C" fn(first: *const H5FD_t, second: *const H5FD_t) -> c_int>,
    pub query: Option<unsafe extern "C" fn(file: *const H5FD_t, features: *mut c_ulong) -> herr_t>,
    pub get_type_map:
        Option<unsafe extern "C" fn(file: *const H5FD_t, map: *mut H5FD_mem_t) -> herr_t>,
    pub alloc: Option<
        unsafe extern "C" fn(
            file: *mut H5FD_t,
            kind: H5FD_mem_t,
            transfer: hid_t,
            size: hsize_t,
        ) -> haddr_t,
    >,
    pub free: Option<
        unsafe extern "C" fn(
            file: *mut H5FD_t,
            kind: H5FD_mem_t,
            transfer: hid_t,
            address: haddr_t,
            size: hsize_t,
        ) -> herr_t,
    >,
    pub get_eoa: Option<unsafe extern "C" fn(file: *const H5FD_t, kind: H5FD_mem_t) -> haddr_t>,
    pub set_eoa:
        Option<unsafe extern "C" fn(file: *mut H5FD_t, kind: H5FD_mem_t, end: haddr_t) -> herr_t>,
    pub get_eof: Option<unsafe extern "C" fn(file: *const H5FD_t, kind: H5FD_mem_t) -> haddr_t>,
    pub get_handle: Option<
        unsafe extern "C" fn(file: *mut H5FD_t, access: hid_t, handle: *mut *mut c_void) -> herr_t,
    >,
    pub read: Option<
        unsafe extern "C" fn(
            file: *mut H5FD_t,
            kind: H5FD_mem_t,
            transfer: hid_t,
            address: haddr_t,
            size: usize,
            buffer: *mut c_void,
        ) -> herr_t,
    >,
    pub write: Option<
        unsafe extern "C" fn(
            file: *mut H5FD_t,
            kind: H5FD_mem_t,
            transfer: hid_t,
            address: haddr_t,
            size: usize,
            buffer: *const c_void,
        ) -> herr_t,
    >,
    pub read_vector: Option<
        unsafe extern "C" fn(
            file: *mut H5FD_t,
            transfer: hid_t,
            count: u32,
            kinds: *mut H5FD_mem_t,
            addresses: *mut haddr_t,
            sizes: *mut usize,
            buffers: *mut *mut c_void,
        ) -> herr_t,
    >,
    pub write_vector: Option<
        unsafe extern "C" fn(
            file: *mut H5FD_t,
            transfer: hid_t,
            count: u32,
            kinds: *mut H5FD_mem_t,
            addresses: *mut haddr_t,
            sizes: *mut usize,
            buffers: *mut *const c_void,
        ) -> herr_t,
    >,
    pub read_selection: Option<
        unsafe extern "C" fn(
            file: *mut H5FD_t,
            kind: H5FD_mem_t,
            transfer: hid_t,
            count: usize,
            memory_spaces: *mut hid_t,
            file_spaces: *mut hid_t,
            offsets: *mut haddr_t,
            element_sizes: *mut usize,
            buffers: *mut *mut c_void,
        ) -> herr_t,
    >,
    pub write_selection: Option<
        unsafe extern "C" fn(
            file: *mut H5FD_t,
            kind: H5FD_mem_t,
            transfer: hid_t,
            count: usize,
            memory_spaces: *mut hid_t,
            file_spaces: *mut hid_t,
            offsets: *mut haddr_t,
            element_sizes: *mut usize,
            buffers: *mut *const c_void,
        ) -> herr_t,
    >,
    pub flush:
        Option<unsafe extern "C" fn(file: *mut H5FD_t, transfer: hid_t, closing: bool) -> herr_t>,
    pub truncate:
        Option<unsafe extern "C" fn(file: *mut H5FD_t, transfer: hid_t, closing: bool) -> herr_t>,
    pub lock: Option<unsafe extern "C" fn(file: *mut H5FD_t, writes: bool) -> herr_t>,
    pub unlock: Option<unsafe extern "C" fn(file: *mut H5FD_t) -> herr_t>,
    pub del: Option<unsafe extern "C" fn(name: *const c_char, access: hid_t) -> herr_t>,
    pub ctl: Option<
        unsafe extern "C" fn(
            file: *mut H5FD_t,
            operation: u64,
            flags: u64,
            input: *const c_void,
            output: *mut *mut c_void,
        ) -> herr_t,
    >,
    pub fl_map: [H5FD_mem_t; 7],
}

const _: () = assert!(size_of::<H5FD_class_t>() == 336 && size_of::<H5FD_t>() == 80);
