//! The calls for formats, placement, locking and closing.

use super::*;

/// Sets the oldest format that new structures have, and the newest that they may need.
#[api]
fn H5Pset_libver_bounds(list: hid_t, low: H5F_libver_t, high: H5F_libver_t) -> Result<()> {
    check_bounds(low, high)?;
    change(list, |list| {
        list.set(&LOW_BOUND, low);
        list.set(&HIGH_BOUND, high);
    })
}

/// Gives the format bounds.
#[api]
fn H5Pget_libver_bounds(
    list: hid_t,
    low: Out<H5F_libver_t>,
    high: Out<H5F_libver_t>,
) -> Result<()> {
    let list = inspect(list)?;
    low.offer(list.get(&LOW_BOUND));
    high.offer(list.get(&HIGH_BOUND));
    Ok(())
}

/// Has new blocks of `threshold` bytes or more start at a multiple of `multiple`.
#[api]
fn H5Pset_alignment(list: hid_t, threshold: hsize_t, multiple: hsize_t) -> Result<()> {
    ensure!(multiple > 0, ARGS, BADVALUE, "alignment must be positive");
    change(list, |list| {
        list.set(&ALIGNMENT_THRESHOLD, threshold);
        list.set(&ALIGNMENT, multiple);
    })
}

/// Gives what `H5Pset_alignment` sets.
#[api]
fn H5Pget_alignment(list: hid_t, threshold: Out<hsize_t>, multiple: Out<hsize_t>) -> Result<()> {
    let list = inspect(list)?;
    threshold.offer(list.get(&ALIGNMENT_THRESHOLD));
    multiple.offer(list.get(&ALIGNMENT));
    Ok(())
}

/// Sets whether files are locked, and whether a file system without locks is accepted.
#[api]
fn H5Pset_file_locking(list: hid_t, locks: bool, accepts_none: bool) -> Result<()> {
    change(list, |list| {
        list.set(&USES_LOCKS, locks);
        list.set(&ACCEPTS_NO_LOCKS, accepts_none);
    })
}

/// Gives what `H5Pset_file_locking` sets.
#[api]
fn H5Pget_file_locking(list: hid_t, locks: Out<bool>, accepts_none: Out<bool>) -> Result<()> {
    let list = inspect(list)?;
    locks.write(list.get(&USES_LOCKS))?;
    Ok(accepts_none.write(list.get(&ACCEPTS_NO_LOCKS))?)
}

/// Sets a function to call after each flush of an object.
#[api]
fn H5Pset_object_flush_cb(list: hid_t, function: H5F_flush_cb_t, data: *mut c_void) -> Result<()> {
    let is_valid = function.is_some() || data.is_null();
    ensure!(is_valid, ARGS, BADVALUE, "callback is NULL while user data is not");
    plist::write(list, &FLUSH_CALLBACK, FlushCallback { function, data })
}

/// Gives what `H5Pset_object_flush_cb` sets.
#[api]
fn H5Pget_object_flush_cb(
    list: hid_t,
    function: Out<H5F_flush_cb_t>,
    data: Out<*mut c_void>,
) -> Result<()> {
    let callback = plist::read(list, &FLUSH_CALLBACK)?;
    function.offer(callback.function);
    data.offer(callback.data);
    Ok(())
}

/// A SWMR reader always tries a damaged block 100 times.
#[api(hint)]
fn H5Pset_metadata_read_attempts(list: hid_t, attempts: c_uint) -> Result<()> {
    ensure!(attempts > 0, ARGS, BADVALUE, "number of metadata read attempts must be more than 0");
    plist::write(list, &READ_ATTEMPTS, attempts)
}

/// Gives what `H5Pset_metadata_read_attempts` sets.
#[api]
fn H5Pget_metadata_read_attempts(list: hid_t, attempts: Out<c_uint>) -> Result<()> {
    plist::read(list, &READ_ATTEMPTS).map(|found| attempts.offer(found.max(1)))
}

/// Sets what closing a file does while objects in it are open.
#[api]
fn H5Pset_fclose_degree(list: hid_t, degree: H5F_close_degree_t) -> Result<()> {
    plist::write(list, &CLOSE_DEGREE, degree)
}

/// Gives what `H5Pset_fclose_degree` sets.
#[api]
fn H5Pget_fclose_degree(list: hid_t, degree: Out<H5F_close_degree_t>) -> Result<()> {
    plist::read(list, &CLOSE_DEGREE).map(|found| degree.offer(found))
}

/// Has a new file keep its small metadata together in blocks of this size.
#[api]
fn H5Pset_meta_block_size(list: hid_t, size: hsize_t) -> Result<()> {
    plist::write(list, &METADATA_BLOCK_SIZE, size)
}

/// Gives what `H5Pset_meta_block_size` sets.
#[api]
fn H5Pget_meta_block_size(list: hid_t, size: Out<hsize_t>) -> Result<()> {
    plist::read(list, &METADATA_BLOCK_SIZE).map(|found| size.offer(found))
}

/// Small datasets are placed without blocks.
#[api(hint)]
fn H5Pset_small_data_block_size(list: hid_t, size: hsize_t) -> Result<()> {
    plist::write(list, &SMALL_DATA_BLOCK_SIZE, size)
}

/// Gives what `H5Pset_small_data_block_size` sets.
#[api]
fn H5Pget_small_data_block_size(list: hid_t, size: Out<hsize_t>) -> Result<()> {
    plist::read(list, &SMALL_DATA_BLOCK_SIZE).map(|found| size.offer(found))
}

/// This does not change what references store.
#[api(hint)]
fn H5Pset_gc_references(list: hid_t, collects: c_uint) -> Result<()> {
    plist::write(list, &COLLECTS_REFERENCES, collects)
}

/// Gives what `H5Pset_gc_references` sets.
#[api]
fn H5Pget_gc_references(list: hid_t, collects: Out<c_uint>) -> Result<()> {
    plist::read(list, &COLLECTS_REFERENCES).map(|found| collects.offer(found))
}

/// The check that this turns off is never made.
#[api(hint)]
fn H5Pset_relax_file_integrity_checks(list: hid_t, flags: u64) -> Result<()> {
    ensure!(flags & !u64::from(H5F_RFIC_ALL) == 0, ARGS, BADVALUE, "invalid flags");
    plist::write(list, &RELAXED_CHECKS, flags)
}

/// Gives what `H5Pset_relax_file_integrity_checks` sets.
#[api]
fn H5Pget_relax_file_integrity_checks(list: hid_t, flags: Out<u64>) -> Result<()> {
    flags.offer(plist::get(list, Class::FileAccess)?.get(&RELAXED_CHECKS));
    Ok(())
}

/// Chooses, by an offset, the member of a family that `H5Fget_vfd_handle` gives.
#[api]
fn H5Pset_family_offset(list: hid_t, offset: hsize_t) -> Result<()> {
    plist::write(list, &FAMILY_OFFSET, offset)
}

/// Gives what `H5Pset_family_offset` sets.
#[api]
fn H5Pget_family_offset(list: hid_t, offset: Out<hsize_t>) -> Result<()> {
    plist::read(list, &FAMILY_OFFSET).map(|found| offset.offer(found))
}

/// Chooses the member of a split or multi set that `H5Fget_vfd_handle` gives.
#[api]
fn H5Pset_multi_type(list: hid_t, kind: H5FD_mem_t) -> Result<()> {
    plist::write(list, &MULTI_TYPE, kind)
}

/// Gives what `H5Pset_multi_type` sets.
#[api]
fn H5Pget_multi_type(list: hid_t, kind: Out<H5FD_mem_t>) -> Result<()> {
    plist::read(list, &MULTI_TYPE).map(|found| kind.offer(found))
}
