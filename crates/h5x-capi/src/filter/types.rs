//! The types and constants of filters and plugins.
#![allow(dead_code, reason = "the headers list every constant")]

use std::ffi::CStr;

use crate::prelude::*;
use crate::transfer::types::H5Z_filter_func_t;

/// The number by which files name a filter.
pub(crate) type H5Z_filter_t = c_int;

/// The version of `H5Z_class2_t`.
pub(crate) const H5Z_CLASS_T_VERS: c_int = 1;
/// No filter, after an error.
pub(crate) const H5Z_FILTER_ERROR: H5Z_filter_t = -1;
/// No filter.
pub(crate) const H5Z_FILTER_NONE: H5Z_filter_t = 0;
/// Every filter, for `H5Premove_filter`.
pub(crate) const H5Z_FILTER_ALL: H5Z_filter_t = 0;
/// Deflate, also called gzip.
pub(crate) const H5Z_FILTER_DEFLATE: H5Z_filter_t = 1;
/// Groups the elements' bytes by position.
pub(crate) const H5Z_FILTER_SHUFFLE: H5Z_filter_t = 2;
/// A checksum.
pub(crate) const H5Z_FILTER_FLETCHER32: H5Z_filter_t = 3;
/// Rice coding.
pub(crate) const H5Z_FILTER_SZIP: H5Z_filter_t = 4;
/// Keeps only significant bits.
pub(crate) const H5Z_FILTER_NBIT: H5Z_filter_t = 5;
/// Keeps distances from a chunk's minimum.
pub(crate) const H5Z_FILTER_SCALEOFFSET: H5Z_filter_t = 6;
/// Lower numbers belong to the format.
pub(crate) const H5Z_FILTER_RESERVED: H5Z_filter_t = 256;
/// The highest number of a filter.
pub(crate) const H5Z_FILTER_MAX: H5Z_filter_t = 65535;
/// The most filters in a pipeline.
pub(crate) const H5Z_MAX_NFILTERS: c_int = 32;
/// The flags that a list holds.
pub(crate) const H5Z_FLAG_DEFMASK: c_uint = 0x00ff;
/// If the filter fails, so does the write.
pub(crate) const H5Z_FLAG_MANDATORY: c_uint = 0x0000;
/// If the filter fails, the chunk is stored without it.
pub(crate) const H5Z_FLAG_OPTIONAL: c_uint = 0x0001;
/// The flags that a call of a filter adds.
pub(crate) const H5Z_FLAG_INVMASK: c_uint = 0xff00;
/// The filter is to decode.
pub(crate) const H5Z_FLAG_REVERSE: c_uint = 0x0100;
/// The filter need not verify checksums.
pub(crate) const H5Z_FLAG_SKIP_EDC: c_uint = 0x0200;
/// The filter can encode.
pub(crate) const H5Z_FILTER_CONFIG_ENCODE_ENABLED: c_uint = 0x0001;
/// The filter can decode.
pub(crate) const H5Z_FILTER_CONFIG_DECODE_ENABLED: c_uint = 0x0002;
/// Szip may split off 13 bits.
pub(crate) const H5_SZIP_ALLOW_K13_OPTION_MASK: c_uint = 1;
/// Szip codes as its hardware does.
pub(crate) const H5_SZIP_CHIP_OPTION_MASK: c_uint = 2;
/// Szip codes the values.
pub(crate) const H5_SZIP_EC_OPTION_MASK: c_uint = 4;
/// Szip codes the differences between neighbours.
pub(crate) const H5_SZIP_NN_OPTION_MASK: c_uint = 32;
/// The most pixels in one of szip's blocks.
pub(crate) const H5_SZIP_MAX_PIXELS_PER_BLOCK: c_uint = 32;
/// How many parameters a client gives shuffle.
pub(crate) const H5Z_SHUFFLE_USER_NPARMS: c_int = 0;
/// How many parameters shuffle stores.
pub(crate) const H5Z_SHUFFLE_TOTAL_NPARMS: c_int = 1;
/// How many parameters a client gives szip.
pub(crate) const H5Z_SZIP_USER_NPARMS: c_int = 2;
/// How many parameters szip stores.
pub(crate) const H5Z_SZIP_TOTAL_NPARMS: c_int = 4;
/// The place of szip's options.
pub(crate) const H5Z_SZIP_PARM_MASK: c_int = 0;
/// The place of szip's pixels per block.
pub(crate) const H5Z_SZIP_PARM_PPB: c_int = 1;
/// The place of szip's bits per pixel.
pub(crate) const H5Z_SZIP_PARM_BPP: c_int = 2;
/// The place of szip's pixels per scanline.
pub(crate) const H5Z_SZIP_PARM_PPS: c_int = 3;
/// How many parameters a client gives N-bit.
pub(crate) const H5Z_NBIT_USER_NPARMS: c_int = 0;
/// How many parameters a client gives scale-offset.
pub(crate) const H5Z_SCALEOFFSET_USER_NPARMS: c_int = 2;
/// Scale-offset finds the bits that each chunk needs.
pub(crate) const H5Z_SO_INT_MINBITS_DEFAULT: c_int = 0;
/// In `HDF5_PLUGIN_PRELOAD`, this turns plugins off.
pub(crate) const H5PL_NO_PLUGIN: &CStr = c"::";
/// Filters may be loaded.
pub(crate) const H5PL_FILTER_PLUGIN: c_uint = 0x0001;
/// Connectors may be loaded.
pub(crate) const H5PL_VOL_PLUGIN: c_uint = 0x0002;
/// Drivers may be loaded.
pub(crate) const H5PL_VFD_PLUGIN: c_uint = 0x0004;
/// Any plugin may be loaded.
pub(crate) const H5PL_ALL_PLUGIN: c_uint = 0xffff;

c_enum! {
    /// How scale-offset treats numbers.
    H5Z_SO_scale_type_t { H5Z_SO_FLOAT_DSCALE = 0, H5Z_SO_FLOAT_ESCALE = 1, H5Z_SO_INT = 2 }
}

c_enum! {
    /// What a plugin supplies.
    H5PL_type_t {
        H5PL_TYPE_ERROR = -1, H5PL_TYPE_FILTER = 0, H5PL_TYPE_VOL = 1, H5PL_TYPE_VFD = 2,
        H5PL_TYPE_NONE = 3,
    }
}

/// Tells whether a filter suits a new dataset.
pub(crate) type H5Z_can_apply_func_t =
    Option<unsafe extern "C" fn(create: hid_t, datatype: hid_t, chunk: hid_t) -> htri_t>;

/// Sets a filter's parameters for a new dataset.
pub(crate) type H5Z_set_local_func_t =
    Option<unsafe extern "C" fn(create: hid_t, datatype: hid_t, chunk: hid_t) -> herr_t>;

/// Encodes or decodes a buffer from `malloc`, which it may replace. Gives the new length, or 0.
pub(crate) type H5Z_func_t = Option<
    unsafe extern "C" fn(
        flags: c_uint,
        count: usize,
        parameters: In<c_uint>,
        length: usize,
        capacity: Out<usize>,
        buffer: Out<*mut c_void>,
    ) -> usize,
>;

/// A callback for filters that fail, and its data.
#[derive(Clone, Copy)]
#[repr(C)]
pub(crate) struct H5Z_cb_t {
    pub func: H5Z_filter_func_t,
    pub op_data: *mut c_void,
}

/// A filter for `H5Zregister`.
#[derive(Clone, Copy)]
#[repr(C)]
pub(crate) struct H5Z_class2_t {
    pub version: c_int,
    pub id: H5Z_filter_t,
    pub encoder_present: c_uint,
    pub decoder_present: c_uint,
    pub name: Str,
    pub can_apply: H5Z_can_apply_func_t,
    pub set_local: H5Z_set_local_func_t,
    pub filter: H5Z_func_t,
}

/// A filter as HDF5 1.6 described it.
#[derive(Clone, Copy)]
#[repr(C)]
pub(crate) struct H5Z_class1_t {
    pub id: H5Z_filter_t,
    pub name: Str,
    pub can_apply: H5Z_can_apply_func_t,
    pub set_local: H5Z_set_local_func_t,
    pub filter: H5Z_func_t,
}
