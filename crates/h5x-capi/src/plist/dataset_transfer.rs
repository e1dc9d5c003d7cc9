//! The properties of dataset transfer lists.

use h5x_core::format::{Dataspace, MAX_RANK, Selection};

use super::{Class, properties};
use crate::dataspace::{H5S_SELECT_SET, H5S_seloper_t, Request, Space};
use crate::prelude::*;
use crate::transfer::Transform;
use crate::transfer::types::*;

properties! {
    DatasetTransfer {
        BUFFER_SIZE "max_temp_buf": usize = 1 << 20;
        /// An address.
        CONVERSION_BUFFER "tconv_buf": usize = 0;
        /// An address.
        BACKGROUND_BUFFER "bkgr_buf": usize = 0;
        BACKGROUND "bkgr_buf_type": H5T_bkg_t = H5T_BKG_NO;
        SPLIT_RATIOS "btree_split_ratio": [f64; 3] = [0.1, 0.5, 0.9];
        VECTOR_SIZE "vec_size": usize = 1024;
        ALLOCATE "vlen_alloc": H5MM_allocate_t = None;
        /// An address.
        ALLOCATE_DATA "vlen_alloc_info": usize = 0;
        FREE "vlen_free": H5MM_free_t = None;
        /// An address.
        FREE_DATA "vlen_free_info": usize = 0;
        CHECKSUMS "err_detect": H5Z_EDC_t = H5Z_ENABLE_EDC;
        FILTER_HANDLER "filter_cb": Callback<H5Z_filter_func_t> = Callback::default();
        EXCEPTION_HANDLER "type_conv_cb": Callback<H5T_conv_except_func_t> = Callback::default();
        TRANSFORM "data_transform": Option<Transform> = None;
        SELECTION "dset_io_selection": Option<Selection> = None;
        SELECTION_IO "selection_io_mode": H5D_selection_io_mode_t = H5D_SELECTION_IO_MODE_DEFAULT;
        NO_SELECTION_IO_CAUSE "no_selection_io_cause": u32 = 0;
        ACTUAL_SELECTION_IO "actual_selection_io_mode": u32 = 0;
        MODIFY_WRITE_BUFFER "modify_write_buf": bool = false;
        MPI_MODE "io_xfer_mode": H5FD_mpio_xfer_t = H5FD_MPIO_INDEPENDENT;
        MPI_COLLECTIVE "mpio_collective_opt": H5FD_mpio_collective_opt_t = H5FD_MPIO_COLLECTIVE_IO;
        MPI_CHUNK_MODE "mpio_chunk_opt_hard": H5FD_mpio_chunk_opt_t = H5FD_MPIO_CHUNK_DEFAULT;
        MPI_CHUNK_COUNT "mpio_chunk_opt_num": c_uint = 0;
        MPI_CHUNK_RATIO "mpio_chunk_opt_ratio": c_uint = 60;
        MPI_ACTUAL_CHUNK_MODE "actual_chunk_opt_mode": H5D_mpio_actual_chunk_opt_mode_t = 0;
        MPI_ACTUAL_MODE "actual_io_mode": H5D_mpio_actual_io_mode_t = 0;
        MPI_LOCAL_CAUSE "local_no_collective_cause": u32 = 0;
        MPI_GLOBAL_CAUSE "global_no_collective_cause": u32 = 0;
    }
}

/// Sets the size of the conversion buffer, and perhaps the buffers themselves.
#[api(hint)]
fn H5Pset_buffer(
    list: hid_t,
    size: usize,
    conversion: *mut c_void,
    background: *mut c_void,
) -> Result<()> {
    ensure!(size > 0, ARGS, BADVALUE, "buffer size must not be zero");
    plist::update(list, Class::DatasetTransfer, |list| {
        list.set(&BUFFER_SIZE, size);
        list.set(&CONVERSION_BUFFER, conversion as usize);
        list.set(&BACKGROUND_BUFFER, background as usize);
        Ok(())
    })
}

/// Gives what `H5Pset_buffer` set, and returns the size.
#[api]
fn H5Pget_buffer(
    list: hid_t,
    conversion: Out<*mut c_void>,
    background: Out<*mut c_void>,
) -> Result<usize> {
    let list = plist::inspect(list, Class::DatasetTransfer)?;
    conversion.offer(list.get(&CONVERSION_BUFFER) as *mut c_void);
    background.offer(list.get(&BACKGROUND_BUFFER) as *mut c_void);
    Ok(list.get(&BUFFER_SIZE))
}

/// Members that a transfer leaves out always keep their values.
#[api(hint)]
fn H5Pset_preserve(list: hid_t, preserve: bool) -> Result<()> {
    plist::write(list, &BACKGROUND, if preserve { H5T_BKG_YES } else { H5T_BKG_NO })
}

/// Returns what `H5Pset_preserve` set.
#[api]
fn H5Pget_preserve(list: hid_t) -> Result<c_int> {
    Ok((plist::read(list, &BACKGROUND)? != H5T_BKG_NO).into())
}

/// Sets where full nodes of a B-tree split, at its left edge, in its middle and at its right edge.
#[api(hint)]
fn H5Pset_btree_ratios(list: hid_t, left: f64, middle: f64, right: f64) -> Result<()> {
    let ratios = [left, middle, right];
    let are_valid = ratios.iter().all(|ratio| (0.0..=1.0).contains(ratio));
    ensure!(are_valid, ARGS, BADVALUE, "split ratio must satisfy 0.0 <= X <= 1.0");
    plist::write(list, &SPLIT_RATIOS, ratios)
}

/// Gives what `H5Pset_btree_ratios` set.
#[api]
fn H5Pget_btree_ratios(
    list: hid_t,
    left: Out<f64>,
    middle: Out<f64>,
    right: Out<f64>,
) -> Result<()> {
    for (place, ratio) in [left, middle, right].into_iter().zip(plist::read(list, &SPLIT_RATIOS)?) {
        place.offer(ratio);
    }
    Ok(())
}

/// Sets how many runs of a hyperslab are listed at a time.
#[api(hint)]
fn H5Pset_hyper_vector_size(list: hid_t, size: usize) -> Result<()> {
    ensure!(size > 0, ARGS, BADVALUE, "vector size too small");
    plist::write(list, &VECTOR_SIZE, size)
}

/// Gives what `H5Pset_hyper_vector_size` set.
#[api]
fn H5Pget_hyper_vector_size(list: hid_t, size: Out<usize>) -> Result<()> {
    plist::read(list, &VECTOR_SIZE).map(|value| size.offer(value))
}

/// Sets the functions that allocate and free strings and sequences; null stands for libc's.
#[api]
fn H5Pset_vlen_mem_manager(
    list: hid_t,
    allocate: H5MM_allocate_t,
    allocate_data: *mut c_void,
    free: H5MM_free_t,
    free_data: *mut c_void,
) -> Result<()> {
    plist::update(list, Class::DatasetTransfer, |list| {
        list.set(&ALLOCATE, allocate);
        list.set(&ALLOCATE_DATA, allocate_data as usize);
        list.set(&FREE, free);
        list.set(&FREE_DATA, free_data as usize);
        Ok(())
    })
}

/// Gives what `H5Pset_vlen_mem_manager` set.
#[api]
fn H5Pget_vlen_mem_manager(
    list: hid_t,
    allocate: Out<H5MM_allocate_t>,
    allocate_data: Out<*mut c_void>,
    free: Out<H5MM_free_t>,
    free_data: Out<*mut c_void>,
) -> Result<()> {
    let list = plist::inspect(list, Class::DatasetTransfer)?;
    allocate.offer(list.get(&ALLOCATE));
    allocate_data.offer(list.get(&ALLOCATE_DATA) as *mut c_void);
    free.offer(list.get(&FREE));
    free_data.offer(list.get(&FREE_DATA) as *mut c_void);
    Ok(())
}

/// Sets whether reads verify the Fletcher checksums of chunks.
#[api]
fn H5Pset_edc_check(list: hid_t, check: H5Z_EDC_t) -> Result<()> {
    ensure!(matches!(check, H5Z_ENABLE_EDC | H5Z_DISABLE_EDC), ARGS, BADVALUE, "not a valid value");
    plist::write(list, &CHECKSUMS, check)
}

/// Returns what `H5Pset_edc_check` set.
#[api]
fn H5Pget_edc_check(list: hid_t) -> Result<H5Z_EDC_t> {
    plist::read(list, &CHECKSUMS)
}

/// Sets the function that decides whether a read goes on after a filter has failed.
#[api]
fn H5Pset_filter_callback(list: hid_t, decide: H5Z_filter_func_t, data: *mut c_void) -> Result<()> {
    plist::write(list, &FILTER_HANDLER, Callback { function: decide, data: data as usize })
}

/// Sets the function that decides about each value that cannot be converted exactly.
#[api]
fn H5Pset_type_conv_cb(
    list: hid_t,
    decide: H5T_conv_except_func_t,
    data: *mut c_void,
) -> Result<()> {
    plist::write(list, &EXCEPTION_HANDLER, Callback { function: decide, data: data as usize })
}

/// Gives what `H5Pset_type_conv_cb` set.
#[api]
fn H5Pget_type_conv_cb(
    list: hid_t,
    decide: Out<H5T_conv_except_func_t>,
    data: Out<*mut c_void>,
) -> Result<()> {
    let handler = plist::read(list, &EXCEPTION_HANDLER)?;
    decide.offer(handler.function);
    data.offer(handler.data());
    Ok(())
}

/// Sets arithmetic, such as `x * 1.8 + 32`, that is applied to each number in its memory type.
#[api]
fn H5Pset_data_transform(list: hid_t, expression: Str) -> Result<()> {
    let transform = Transform::new(expression.bytes()?);
    let transform = transform.context(Major::PLINE, Minor::NOSPACE, "invalid data transform")?;
    plist::write(list, &TRANSFORM, Some(transform))
}

/// Gives what `H5Pset_data_transform` set, and returns its length.
#[api]
fn H5Pget_data_transform(list: hid_t, expression: Out<c_char>, size: usize) -> Result<isize> {
    let transform = plist::read(list, &TRANSFORM)?;
    let transform =
        transform.ok_or_else(|| error!(PLIST, BADVALUE, "data transform has not been set"))?;
    // SAFETY: the call's contract gives the buffer `size` bytes.
    Ok(unsafe { copy_name(transform.text(), expression, size) })
}

/// Like `H5Sselect_hyperslab`, for the selection that `H5S_PLIST` stands for.
#[api]
fn H5Pset_dataset_io_hyperslab_selection(
    list: hid_t,
    rank: c_uint,
    operator: H5S_seloper_t,
    start: In<hsize_t>,
    stride: In<hsize_t>,
    count: In<hsize_t>,
    block: In<hsize_t>,
) -> Result<()> {
    let rank = rank as usize;
    ensure!((1..=MAX_RANK).contains(&rank), ARGS, BADVALUE, "invalid rank value: {rank}");
    plist::update(list, Class::DatasetTransfer, |list| {
        let old = list.get(&SELECTION).filter(|_| operator != H5S_SELECT_SET);
        let fits = old.as_ref().and_then(Selection::rank).is_none_or(|known| known == rank);
        ensure!(fits, ARGS, BADVALUE, "different rank for previous and new selections");
        // Only the rank matters until there is a dataset.
        let extent = Dataspace::fixed(&[1; MAX_RANK][..rank]).unwrap_or_else(|_| Dataspace::null());
        let mut space = Space::with_selection(extent, old.unwrap_or(Selection::None));
        space.select_hyperslab(operator, &Request { start, stride, count, block })?;
        list.set(&SELECTION, Some(space.stored_selection().clone()));
        Ok(())
    })
}

/// Sets whether drivers are to be given whole selections.
#[api(hint)]
fn H5Pset_selection_io(list: hid_t, mode: H5D_selection_io_mode_t) -> Result<()> {
    plist::write(list, &SELECTION_IO, mode)
}

/// Gives what `H5Pset_selection_io` set.
#[api]
fn H5Pget_selection_io(list: hid_t, mode: Out<H5D_selection_io_mode_t>) -> Result<()> {
    plist::read(list, &SELECTION_IO).map(|value| mode.offer(value))
}

/// Transfers record no cause, so this gives 0.
#[api(hint)]
fn H5Pget_no_selection_io_cause(list: hid_t, cause: Out<u32>) -> Result<()> {
    plist::read(list, &NO_SELECTION_IO_CAUSE).map(|value| cause.offer(value))
}

/// Transfers record no mode, so this gives 0.
#[api(hint)]
fn H5Pget_actual_selection_io_mode(list: hid_t, mode: Out<u32>) -> Result<()> {
    plist::read(list, &ACTUAL_SELECTION_IO).map(|value| mode.offer(value))
}

/// A write never changes its buffer, even if this allows it.
#[api(hint)]
fn H5Pset_modify_write_buf(list: hid_t, allowed: bool) -> Result<()> {
    plist::write(list, &MODIFY_WRITE_BUFFER, allowed)
}

/// Gives what `H5Pset_modify_write_buf` set.
#[api]
fn H5Pget_modify_write_buf(list: hid_t, allowed: Out<bool>) -> Result<()> {
    plist::read(list, &MODIFY_WRITE_BUFFER).map(|value| allowed.offer(value))
}
