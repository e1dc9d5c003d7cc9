//! The functions of libhdf5's C API that are used, declared by hand.

use std::ffi::{c_int, c_uint, c_void};
use std::path::Path;
use std::sync::LazyLock;

use crate::library::{last_error, symbol};
use crate::marshal::{Argument, Returned};
use crate::{CacheImageConfig, Callback, Id, LinkInfo, ObjectInfo, Result, RevisedReference};

/// Declares functions. Those whose arguments' types do not make them sound are marked `[unsafe]`.
macro_rules! calls {
    ($($([$unsafe:tt])? $name:ident($($argument:ident: $type:ty),*) -> $result:ty;)*) => {$(
        #[doc = concat!("Calls `", stringify!($name), "`.")]
        $(
            ///
            /// # Safety
            #[doc = concat!("It is ", stringify!($unsafe), " unless every buffer has the size and")]
            /// the content that libhdf5 infers from the other arguments.
        )?
        #[allow(non_snake_case, clippy::too_many_arguments)]
        pub $($unsafe)? fn $name($($argument: $type),*) -> Result<$result> {
            type Function =
                unsafe extern "C" fn($(<$type as Argument>::Raw),*) -> <$result as Returned>::Raw;
            static FUNCTION: LazyLock<Result<Function>> = LazyLock::new(|| {
                // SAFETY: the declaration follows libhdf5's header.
                unsafe { symbol(stringify!($name)) }
            });
            let function = FUNCTION.clone()?;
            $(let $argument = $argument.lower()?;)*
            // SAFETY: libhdf5 checks identifiers and numbers, texts are terminated and alive, and
            // the caller vouches for buffers.
            let raw = unsafe { function($($argument.0),*) };
            Returned::lift(raw).ok_or_else(|| last_error(stringify!($name)))
        }
    )*};
}

calls! {
    H5Iinc_ref(id: i64) -> ();
    H5Idec_ref(id: i64) -> ();
    H5PLprepend(folder: &Path) -> ();
    [unsafe] H5Eset_auto2(stack: &Id, report: *const c_void, data: *const c_void) -> ();

    H5Fcreate(path: &Path, flags: c_uint, create: &Id, access: &Id) -> Id;
    H5Fopen(path: &Path, flags: c_uint, access: &Id) -> Id;
    H5Fget_freespace(file: &Id) -> u64;
    H5Fflush(file: &Id, scope: c_int) -> ();
    H5Gcreate2(at: &Id, name: &str, link: &Id, create: &Id, access: &Id) -> Id;
    H5Oopen(at: &Id, name: &str, access: &Id) -> Id;
    H5Ocopy(from: &Id, name: &str, to: &Id, new_name: &str, options: &Id, link: &Id) -> ();
    H5Oget_info3(object: &Id, info: &mut ObjectInfo, fields: c_uint) -> ();

    H5Lcreate_hard(from: &Id, target: &str, at: &Id, name: &str, create: &Id, access: &Id) -> ();
    H5Lcreate_soft(target: &str, at: &Id, name: &str, create: &Id, access: &Id) -> ();
    H5Lcreate_external(file: &str, target: &str, at: &Id, name: &str, create: &Id, access: &Id) -> ();
    H5Ldelete(at: &Id, name: &str, access: &Id) -> ();
    H5Lmove(from: &Id, name: &str, to: &Id, new_name: &str, create: &Id, access: &Id) -> ();
    H5Lget_info2(at: &Id, name: &str, info: &mut LinkInfo, access: &Id) -> ();
    [unsafe] H5Lget_val(at: &Id, name: &str, value: &mut [u8], size: usize, access: &Id) -> ();
    [unsafe] H5Literate2(group: &Id, index: c_int, order: c_int, position: &mut u64, visit: Callback, data: *mut c_void) -> ();

    H5Acreate2(object: &Id, name: &str, datatype: &Id, space: &Id, create: &Id, access: &Id) -> Id;
    H5Aopen(object: &Id, name: &str, access: &Id) -> Id;
    H5Adelete(object: &Id, name: &str) -> ();
    H5Arename(object: &Id, name: &str, new_name: &str) -> ();
    H5Aget_space(attribute: &Id) -> Id;
    H5Aget_type(attribute: &Id) -> Id;
    [unsafe] H5Aread(attribute: &Id, datatype: &Id, buffer: *mut c_void) -> ();
    [unsafe] H5Awrite(attribute: &Id, datatype: &Id, buffer: *const c_void) -> ();
    [unsafe] H5Aiterate2(object: &Id, index: c_int, order: c_int, position: &mut u64, visit: Callback, data: *mut c_void) -> ();

    H5Dcreate2(at: &Id, name: &str, datatype: &Id, space: &Id, link: &Id, create: &Id, access: &Id) -> Id;
    H5Dopen2(at: &Id, name: &str, access: &Id) -> Id;
    H5Dget_create_plist(dataset: &Id) -> Id;
    H5Dget_space(dataset: &Id) -> Id;
    H5Dget_type(dataset: &Id) -> Id;
    H5Dget_storage_size(dataset: &Id) -> u64;
    H5Dget_chunk_index_type(dataset: &Id, kind: &mut c_int) -> ();
    [unsafe] H5Dread(dataset: &Id, datatype: &Id, memory: &Id, file: &Id, transfer: &Id, buffer: *mut c_void) -> ();
    [unsafe] H5Dwrite(dataset: &Id, datatype: &Id, memory: &Id, file: &Id, transfer: &Id, buffer: *const c_void) -> ();
    [unsafe] H5Dgather(space: &Id, source: *const c_void, datatype: &Id, size: usize, target: *mut c_void, more: *const c_void, data: *const c_void) -> ();
    [unsafe] H5Dset_extent(dataset: &Id, shape: &[u64]) -> ();

    H5Screate(class: c_int) -> Id;
    H5Sget_simple_extent_ndims(space: &Id) -> i32;
    H5Sget_simple_extent_npoints(space: &Id) -> u64;
    H5Sget_select_npoints(space: &Id) -> u64;
    H5Scopy(space: &Id) -> Id;
    H5Smodify_select(space: &Id, operation: c_int, other: &Id) -> ();
    H5Sselect_none(space: &Id) -> ();
    [unsafe] H5Screate_simple(rank: c_int, shape: &[u64], max_shape: Option<&[u64]>) -> Id;
    [unsafe] H5Sget_simple_extent_dims(space: &Id, shape: &mut [u64], max_shape: &mut [u64]) -> ();
    [unsafe] H5Sselect_elements(space: &Id, operation: c_int, count: usize, coordinates: &[u64]) -> ();
    [unsafe] H5Sselect_hyperslab(space: &Id, operation: c_int, start: &[u64], stride: Option<&[u64]>, count: &[u64], block: Option<&[u64]>) -> ();

    H5Tcopy(datatype: &Id) -> Id;
    H5Tcreate(class: c_int, size: usize) -> Id;
    H5Tcommit2(at: &Id, name: &str, datatype: &Id, link: &Id, create: &Id, access: &Id) -> ();
    H5Tcommitted(datatype: &Id) -> bool;
    H5Tequal(one: &Id, other: &Id) -> bool;
    H5Tget_class(datatype: &Id) -> i32;
    H5Tget_size(datatype: &Id) -> u64;
    H5Tget_super(datatype: &Id) -> Id;
    H5Tget_nmembers(compound: &Id) -> i32;
    H5Tget_member_type(compound: &Id, index: c_uint) -> Id;
    H5Tget_member_offset(compound: &Id, index: c_uint) -> u64;
    H5Tis_variable_str(datatype: &Id) -> bool;
    [unsafe] H5Tencode(datatype: &Id, buffer: &mut [u8], size: &mut usize) -> ();
    H5Tinsert(compound: &Id, name: &str, offset: usize, member: &Id) -> ();
    H5Tcomplex_create(part: &Id) -> Id;
    H5Tenum_create(base: &Id) -> Id;
    H5Tvlen_create(base: &Id) -> Id;
    H5Tset_size(datatype: &Id, size: usize) -> ();
    H5Tset_order(datatype: &Id, order: c_int) -> ();
    H5Tset_precision(datatype: &Id, bits: usize) -> ();
    H5Tset_offset(datatype: &Id, bits: usize) -> ();
    H5Tset_pad(datatype: &Id, low: c_int, high: c_int) -> ();
    H5Tset_fields(datatype: &Id, sign: usize, exponent: usize, exponent_bits: usize, mantissa: usize, mantissa_bits: usize) -> ();
    H5Tset_ebias(datatype: &Id, bias: usize) -> ();
    H5Tset_norm(datatype: &Id, normalization: c_int) -> ();
    H5Tset_cset(datatype: &Id, charset: c_int) -> ();
    H5Tset_strpad(datatype: &Id, padding: c_int) -> ();
    H5Tset_tag(datatype: &Id, tag: &str) -> ();
    [unsafe] H5Tarray_create2(base: &Id, rank: c_uint, shape: &[u64]) -> Id;
    [unsafe] H5Tenum_insert(datatype: &Id, name: &str, value: &[u8]) -> ();
    [unsafe] H5Treclaim(datatype: &Id, space: &Id, transfer: &Id, buffer: *mut c_void) -> ();

    H5Rcreate_object(at: &Id, name: &str, access: &Id, reference: &mut RevisedReference) -> ();
    H5Rcreate_region(at: &Id, name: &str, space: &Id, access: &Id, reference: &mut RevisedReference) -> ();
    H5Rcreate_attr(at: &Id, name: &str, attribute: &str, access: &Id, reference: &mut RevisedReference) -> ();
    [unsafe] H5Rdestroy(reference: &mut RevisedReference) -> ();
    [unsafe] H5Rget_type(reference: &mut RevisedReference) -> i32;
    [unsafe] H5Rget_attr_name(reference: &mut RevisedReference, name: &mut [u8], size: usize) -> u64;
    [unsafe] H5Ropen_object(reference: &mut RevisedReference, options: &Id, access: &Id) -> Id;
    [unsafe] H5Ropen_region(reference: &mut RevisedReference, options: &Id, access: &Id) -> Id;
    [unsafe] H5Rcreate(reference: &mut [u8], at: &Id, name: &str, kind: c_int, space: &Id) -> ();
    [unsafe] H5Rdereference2(at: &Id, access: &Id, kind: c_int, reference: &[u8]) -> Id;
    [unsafe] H5Rget_region(at: &Id, kind: c_int, reference: &[u8]) -> Id;

    H5Pcreate(class: &Id) -> Id;
    H5Pset_userblock(list: &Id, size: u64) -> ();
    H5Pset_sizes(list: &Id, address: usize, length: usize) -> ();
    H5Pset_sym_k(list: &Id, group: c_uint, symbol_node: c_uint) -> ();
    H5Pset_istore_k(list: &Id, chunk: c_uint) -> ();
    H5Pset_shared_mesg_nindexes(list: &Id, count: c_uint) -> ();
    H5Pset_shared_mesg_index(list: &Id, index: c_uint, kinds: c_uint, min_size: c_uint) -> ();
    H5Pset_shared_mesg_phase_change(list: &Id, list_max: c_uint, btree_min: c_uint) -> ();
    H5Pset_file_space_strategy(list: &Id, strategy: c_int, persist: bool, threshold: u64) -> ();
    H5Pset_libver_bounds(list: &Id, low: c_int, high: c_int) -> ();
    H5Pset_file_locking(list: &Id, lock: bool, ignore_if_disabled: bool) -> ();
    H5Pset_mdc_image_config(list: &Id, config: &mut CacheImageConfig) -> ();
    H5Pset_fapl_family(list: &Id, member_size: u64, member: &Id) -> ();
    H5Pset_fapl_split(list: &Id, meta_suffix: &str, meta: &Id, raw_suffix: &str, raw: &Id) -> ();
    [unsafe] H5Pset_fapl_multi(list: &Id, map: *const c_void, members: *const c_void, names: *const c_void, starts: *const c_void, relax: bool) -> ();

    H5Pset_char_encoding(list: &Id, charset: c_int) -> ();
    H5Pset_link_creation_order(list: &Id, flags: c_uint) -> ();
    H5Pset_attr_creation_order(list: &Id, flags: c_uint) -> ();
    H5Pset_link_phase_change(list: &Id, max_compact: c_uint, min_dense: c_uint) -> ();
    H5Pset_attr_phase_change(list: &Id, max_compact: c_uint, min_dense: c_uint) -> ();

    H5Pset_layout(list: &Id, class: c_int) -> ();
    H5Pget_layout(list: &Id) -> i32;
    H5Pset_chunk_opts(list: &Id, flags: c_uint) -> ();
    H5Pset_external(list: &Id, name: &str, offset: i64, size: u64) -> ();
    H5Pset_efile_prefix(list: &Id, prefix: &Path) -> ();
    H5Pset_virtual(list: &Id, target: &Id, file: &str, dataset: &str, source: &Id) -> ();
    H5Pset_alloc_time(list: &Id, time: c_int) -> ();
    H5Pget_alloc_time(list: &Id, time: &mut c_int) -> ();
    H5Pset_fill_time(list: &Id, time: c_int) -> ();
    H5Pget_fill_time(list: &Id, time: &mut c_int) -> ();
    H5Pset_deflate(list: &Id, level: c_uint) -> ();
    H5Pset_shuffle(list: &Id) -> ();
    H5Pset_fletcher32(list: &Id) -> ();
    H5Pset_nbit(list: &Id) -> ();
    H5Pset_szip(list: &Id, options: c_uint, pixels_per_block: c_uint) -> ();
    H5Pset_scaleoffset(list: &Id, kind: c_int, factor: c_int) -> ();
    H5Pget_nfilters(list: &Id) -> i32;
    [unsafe] H5Pset_filter(list: &Id, filter: c_int, flags: c_uint, count: usize, parameters: &[c_uint]) -> ();
    [unsafe] H5Pget_filter2(list: &Id, index: c_uint, flags: &mut c_uint, count: &mut usize, parameters: &mut [c_uint], name_size: usize, name: &mut [u8], config: &mut c_uint) -> i32;
    [unsafe] H5Pset_fill_value(list: &Id, datatype: &Id, value: *const c_void) -> ();
    [unsafe] H5Pset_chunk(list: &Id, rank: c_int, shape: &[u64]) -> ();
    [unsafe] H5Pget_chunk(list: &Id, max_rank: c_int, shape: &mut [u64]) -> i32;
}
