//! The types and constants of transfers and conversions.

#![allow(dead_code, reason = "the headers list every constant")]

use crate::prelude::*;

c_enum! {
    /// What a conversion function is asked to do.
    H5T_cmd_t { H5T_CONV_INIT = 0, H5T_CONV_CONV = 1, H5T_CONV_FREE = 2 }
}

c_enum! {
    /// Whether a conversion needs a second buffer, and whether that must hold the target's values.
    H5T_bkg_t { H5T_BKG_NO = 0, H5T_BKG_TEMP = 1, H5T_BKG_YES = 2 }
}

c_enum! {
    /// Whether a conversion function serves one pair of types (hard) or of classes (soft).
    H5T_pers_t { H5T_PERS_DONTCARE = -1, H5T_PERS_HARD = 0, H5T_PERS_SOFT = 1 }
}

c_enum! {
    /// Why a value cannot be converted exactly.
    H5T_conv_except_t {
        H5T_CONV_EXCEPT_RANGE_HI = 0, H5T_CONV_EXCEPT_RANGE_LOW = 1, H5T_CONV_EXCEPT_PRECISION = 2,
        H5T_CONV_EXCEPT_TRUNCATE = 3, H5T_CONV_EXCEPT_PINF = 4, H5T_CONV_EXCEPT_NINF = 5,
        H5T_CONV_EXCEPT_NAN = 6,
    }
}

c_enum! {
    /// What an exception callback did with a value.
    H5T_conv_ret_t { H5T_CONV_ABORT = -1, H5T_CONV_UNHANDLED = 0, H5T_CONV_HANDLED = 1 }
}

c_enum! {
    /// Whether reads verify the checksums of chunks.
    H5Z_EDC_t { H5Z_ERROR_EDC = -1, H5Z_DISABLE_EDC = 0, H5Z_ENABLE_EDC = 1, H5Z_NO_EDC = 2 }
}

c_enum! {
    /// Whether a read goes on after a filter has failed.
    H5Z_cb_return_t { H5Z_CB_ERROR = -1, H5Z_CB_FAIL = 0, H5Z_CB_CONT = 1, H5Z_CB_NO = 2 }
}

c_enum! {
    /// Whether drivers are to be given whole selections.
    H5D_selection_io_mode_t {
        H5D_SELECTION_IO_MODE_DEFAULT = 0, H5D_SELECTION_IO_MODE_OFF = 1,
        H5D_SELECTION_IO_MODE_ON = 2,
    }
}

c_enum! {
    /// Whether the ranks of a file transfer elements together.
    H5FD_mpio_xfer_t { H5FD_MPIO_INDEPENDENT = 0, H5FD_MPIO_COLLECTIVE = 1 }
}

c_enum! {
    /// Whether a collective transfer is to take its chunks together or in turn.
    H5FD_mpio_chunk_opt_t {
        H5FD_MPIO_CHUNK_DEFAULT = 0, H5FD_MPIO_CHUNK_ONE_IO = 1, H5FD_MPIO_CHUNK_MULTI_IO = 2,
    }
}

c_enum! {
    /// Which of MPI-IO's calls a collective transfer is to make.
    H5FD_mpio_collective_opt_t { H5FD_MPIO_COLLECTIVE_IO = 0, H5FD_MPIO_INDIVIDUAL_IO = 1 }
}

c_enum! {
    /// How the ranks of a parallel transfer shared its chunks.
    H5D_mpio_actual_chunk_opt_mode_t {
        H5D_MPIO_NO_CHUNK_OPTIMIZATION = 0, H5D_MPIO_LINK_CHUNK = 1, H5D_MPIO_MULTI_CHUNK = 2,
    }
}

c_enum! {
    /// Which parts of a parallel transfer were collective.
    H5D_mpio_actual_io_mode_t {
        H5D_MPIO_NO_COLLECTIVE = 0, H5D_MPIO_CHUNK_INDEPENDENT = 1, H5D_MPIO_CHUNK_COLLECTIVE = 2,
        H5D_MPIO_CHUNK_MIXED = 3, H5D_MPIO_CONTIGUOUS_COLLECTIVE = 4,
    }
}

c_enum! {
    /// Why a parallel transfer was not collective.
    H5D_mpio_no_collective_cause_t {
        H5D_MPIO_COLLECTIVE = 0, H5D_MPIO_SET_INDEPENDENT = 0x1, H5D_MPIO_DATATYPE_CONVERSION = 0x2,
        H5D_MPIO_DATA_TRANSFORMS = 0x4, H5D_MPIO_MPI_OPT_TYPES_ENV_VAR_DISABLED = 0x8,
        H5D_MPIO_NOT_SIMPLE_OR_SCALAR_DATASPACES = 0x10,
        H5D_MPIO_NOT_CONTIGUOUS_OR_CHUNKED_DATASET = 0x20,
        H5D_MPIO_PARALLEL_FILTERED_WRITES_DISABLED = 0x40,
        H5D_MPIO_ERROR_WHILE_CHECKING_COLLECTIVE_POSSIBLE = 0x80, H5D_MPIO_NO_SELECTION_IO = 0x100,
        H5D_MPIO_NO_COLLECTIVE_MAX_CAUSE = 0x200,
    }
}

// The bits of `H5Pget_no_selection_io_cause`.
pub(crate) const H5D_SEL_IO_DISABLE_BY_API: u32 = 0x1;
pub(crate) const H5D_SEL_IO_NOT_CONTIGUOUS_OR_CHUNKED_DATASET: u32 = 0x2;
pub(crate) const H5D_SEL_IO_CONTIGUOUS_SIEVE_BUFFER: u32 = 0x4;
pub(crate) const H5D_SEL_IO_NO_VECTOR_OR_SELECTION_IO_CB: u32 = 0x8;
pub(crate) const H5D_SEL_IO_PAGE_BUFFER: u32 = 0x10;
pub(crate) const H5D_SEL_IO_DATASET_FILTER: u32 = 0x20;
pub(crate) const H5D_SEL_IO_CHUNK_CACHE: u32 = 0x40;
pub(crate) const H5D_SEL_IO_TCONV_BUF_TOO_SMALL: u32 = 0x80;
pub(crate) const H5D_SEL_IO_BKG_BUF_TOO_SMALL: u32 = 0x100;
pub(crate) const H5D_SEL_IO_DEFAULT_OFF: u32 = 0x200;
pub(crate) const H5D_MPIO_NO_SELECTION_IO_CAUSES: u32 = 0x1e1;

// The bits of `H5Pget_actual_selection_io_mode`.
pub(crate) const H5D_SCALAR_IO: u32 = 0x1;
pub(crate) const H5D_VECTOR_IO: u32 = 0x2;
pub(crate) const H5D_SELECTION_IO: u32 = 0x4;

/// What a conversion function keeps for one pair of types.
#[repr(C)]
pub(crate) struct H5T_cdata_t {
    pub command: H5T_cmd_t,
    pub need_bkg: H5T_bkg_t,
    pub recalc: bool,
    pub r#priv: *mut c_void,
}

/// Converts elements in place. A stride of 0 means that they follow each other without gaps.
pub(crate) type H5T_conv_t = Option<
    unsafe extern "C" fn(
        from: hid_t,
        to: hid_t,
        state: *mut H5T_cdata_t,
        count: usize,
        stride: usize,
        background_stride: usize,
        buffer: *mut c_void,
        background: *mut c_void,
        transfer: hid_t,
    ) -> herr_t,
>;

/// Decides about a value that cannot be converted exactly.
pub(crate) type H5T_conv_except_func_t = Option<
    unsafe extern "C" fn(
        exception: H5T_conv_except_t,
        from: hid_t,
        to: hid_t,
        source: *mut c_void,
        target: *mut c_void,
        data: *mut c_void,
    ) -> H5T_conv_ret_t,
>;

/// Decides about a chunk on which a filter has failed.
pub(crate) type H5Z_filter_func_t = Option<
    unsafe extern "C" fn(
        filter: c_int,
        chunk: *mut c_void,
        size: usize,
        data: *mut c_void,
    ) -> H5Z_cb_return_t,
>;

/// Allocates the memory of a string or sequence.
pub(crate) type H5MM_allocate_t =
    Option<unsafe extern "C" fn(size: usize, data: *mut c_void) -> *mut c_void>;

/// Frees the memory of a string or sequence.
pub(crate) type H5MM_free_t = Option<unsafe extern "C" fn(memory: *mut c_void, data: *mut c_void)>;

/// Visits one element. A result other than 0 ends the iteration.
pub(crate) type H5D_operator_t = Option<
    unsafe extern "C" fn(
        element: *mut c_void,
        datatype: hid_t,
        rank: c_uint,
        point: *const hsize_t,
        data: *mut c_void,
    ) -> herr_t,
>;

/// Gives the next elements to scatter.
pub(crate) type H5D_scatter_func_t = Option<
    unsafe extern "C" fn(
        elements: *mut *const c_void,
        size: *mut usize,
        data: *mut c_void,
    ) -> herr_t,
>;

/// Takes the elements that were gathered.
pub(crate) type H5D_gather_func_t =
    Option<unsafe extern "C" fn(elements: *const c_void, size: usize, data: *mut c_void) -> herr_t>;

/// A client's function, and the address of the data that it is called with.
#[derive(Clone, Copy, Default, PartialEq)]
#[repr(C)]
pub(crate) struct Callback<F> {
    pub function: F,
    pub data: usize,
}

impl<F> Callback<F> {
    pub(crate) fn data(&self) -> *mut c_void {
        self.data as *mut c_void
    }
}
