//! The calls that tune libhdf5's caches. h5x sizes its own, so the values are only kept.

use std::ffi::c_long;

use super::*;

/// Tunes libhdf5's metadata cache.
#[derive(Clone, Copy, PartialEq)]
#[repr(C)]
#[allow(clippy::struct_excessive_bools, reason = "this is C's layout")]
pub(crate) struct H5AC_cache_config_t {
    pub version: c_int,
    pub rpt_fcn_enabled: bool,
    pub open_trace_file: bool,
    pub close_trace_file: bool,
    pub trace_file_name: [c_char; 1025],
    pub evictions_enabled: bool,
    pub set_initial_size: bool,
    pub initial_size: usize,
    pub min_clean_fraction: f64,
    pub max_size: usize,
    pub min_size: usize,
    pub epoch_length: c_long,
    pub incr_mode: H5C_cache_incr_mode,
    pub lower_hr_threshold: f64,
    pub increment: f64,
    pub apply_max_increment: bool,
    pub max_increment: usize,
    pub flash_incr_mode: H5C_cache_flash_incr_mode,
    pub flash_multiple: f64,
    pub flash_threshold: f64,
    pub decr_mode: H5C_cache_decr_mode,
    pub upper_hr_threshold: f64,
    pub decrement: f64,
    pub apply_max_decrement: bool,
    pub max_decrement: usize,
    pub epochs_before_eviction: c_int,
    pub apply_empty_reserve: bool,
    pub empty_reserve: f64,
    pub dirty_bytes_threshold: usize,
    pub metadata_write_strategy: c_int,
}

impl H5AC_cache_config_t {
    pub(super) const DEFAULT: Self = Self {
        version: 1,
        rpt_fcn_enabled: false,
        open_trace_file: false,
        close_trace_file: false,
        trace_file_name: [0; _],
        evictions_enabled: true,
        set_initial_size: true,
        initial_size: 2 << 20,
        min_clean_fraction: 0.01,
        max_size: 32 << 20,
        min_size: 1 << 20,
        epoch_length: 50_000,
        incr_mode: H5C_incr__threshold,
        lower_hr_threshold: 0.9,
        increment: 2.0,
        apply_max_increment: true,
        max_increment: 4 << 20,
        flash_incr_mode: H5C_flash_incr__add_space,
        flash_multiple: 1.4,
        flash_threshold: 0.25,
        decr_mode: H5C_decr__age_out_with_threshold,
        upper_hr_threshold: 0.999,
        decrement: 0.9,
        apply_max_decrement: true,
        max_decrement: 1 << 20,
        epochs_before_eviction: 3,
        apply_empty_reserve: true,
        empty_reserve: 0.1,
        dirty_bytes_threshold: 256 << 10,
        metadata_write_strategy: H5AC_METADATA_WRITE_STRATEGY__DISTRIBUTED,
    };

    /// Reads a client's settings, and checks their version and limits.
    pub(crate) fn take(config: In<Self>) -> Result<Self> {
        check_version(config)?;
        let config = config.read()?;
        let Self { min_size, max_size, initial_size, .. } = config;
        let is_valid = (1 << 10..=max_size).contains(&min_size)
            && max_size <= 128 << 20
            && (!config.set_initial_size || (min_size..=max_size).contains(&initial_size))
            && (0.0..=1.0).contains(&config.min_clean_fraction)
            && (100..=1_000_000).contains(&config.epoch_length);
        ensure!(is_valid, ARGS, BADVALUE, "invalid metadata cache configuration");
        Ok(config)
    }
}

/// Whether closing a file stores an image of its metadata.
#[derive(Clone, Copy, PartialEq)]
#[repr(C)]
pub(crate) struct H5AC_cache_image_config_t {
    pub version: c_int,
    pub generate_image: bool,
    pub save_resize_status: bool,
    pub entry_ageout: c_int,
}

impl H5AC_cache_image_config_t {
    pub(super) const DEFAULT: Self = Self {
        version: H5AC__CURR_CACHE_IMAGE_CONFIG_VERSION,
        generate_image: false,
        save_resize_status: false,
        entry_ageout: H5AC__CACHE_IMAGE__ENTRY_AGEOUT__NONE,
    };
}

/// Checks the first field of either kind of settings, which is all that a getter's caller sets.
pub(crate) fn check_version<T>(config: In<T>) -> Result<()> {
    // SAFETY: both kinds start with an `int`.
    let version = unsafe { In::new(config.as_ptr().cast::<c_int>()) }.read()?;
    ensure!(version == H5AC__CURR_CACHE_CONFIG_VERSION, ARGS, BADVALUE, "unknown config version");
    Ok(())
}

/// The metadata cache sizes itself.
#[api(hint)]
fn H5Pset_mdc_config(list: hid_t, config: In<H5AC_cache_config_t>) -> Result<()> {
    plist::write(list, &METADATA_CACHE, H5AC_cache_config_t::take(config)?)
}

/// Gives what `H5Pset_mdc_config` sets. The caller fills in the version.
#[api]
fn H5Pget_mdc_config(list: hid_t, config: Out<H5AC_cache_config_t>) -> Result<()> {
    check_version(config.as_input())?;
    plist::read(list, &METADATA_CACHE).map(|found| config.offer(found))
}

/// Sets whether closing a new file of format 1.10 or later stores an image of its object headers.
#[api]
fn H5Pset_mdc_image_config(list: hid_t, config: Out<H5AC_cache_image_config_t>) -> Result<()> {
    check_version(config.as_input())?;
    let config = config.as_input().read()?;
    let is_valid = !config.save_resize_status && config.entry_ageout == -1;
    ensure!(is_valid, ARGS, BADVALUE, "invalid metadata cache image configuration");
    plist::write(list, &CACHE_IMAGE, config)
}

/// Gives what `H5Pset_mdc_image_config` sets. The caller fills in the version.
#[api]
fn H5Pget_mdc_image_config(list: hid_t, config: Out<H5AC_cache_image_config_t>) -> Result<()> {
    check_version(config.as_input())?;
    plist::read(list, &CACHE_IMAGE).map(|found| config.offer(found))
}

/// The metadata cache writes no log.
#[api(hint)]
fn H5Pset_mdc_log_options(list: hid_t, logs: bool, path: Str, at_once: bool) -> Result<()> {
    let path = path.bytes()?.to_vec();
    change(list, |list| {
        list.set(&LOGS_CACHE, logs);
        list.set(&CACHE_LOG, Some(path));
        list.set(&LOGS_CACHE_AT_ONCE, at_once);
    })
}

/// Gives what `H5Pset_mdc_log_options` sets. `size` is the room in `path`, then the room needed.
#[api]
fn H5Pget_mdc_log_options(
    list: hid_t,
    logs: Out<bool>,
    path: Out<c_char>,
    size: Out<usize>,
    at_once: Out<bool>,
) -> Result<()> {
    let list = inspect(list)?;
    logs.offer(list.get(&LOGS_CACHE));
    at_once.offer(list.get(&LOGS_CACHE_AT_ONCE));
    let room = if path.is_null() { 0 } else { size.as_input().read()? };
    // SAFETY: `size` gave the room.
    let length = list.get(&CACHE_LOG).map(|found| unsafe { copy_name(&found, path, room) });
    size.offer(length.map_or(0, |length| length.cast_unsigned() + 1));
    Ok(())
}

/// All files share one chunk cache, which sizes itself.
#[api(hint)]
fn H5Pset_cache(
    list: hid_t,
    _unused: c_int,
    slots: usize,
    bytes: usize,
    preemption: f64,
) -> Result<()> {
    ensure!((0.0..=1.0).contains(&preemption), ARGS, BADVALUE, "w0 must be between 0.0 and 1.0");
    change(list, |list| {
        list.set(&CACHE_SLOTS, slots);
        list.set(&CACHE_BYTES, bytes);
        list.set(&CACHE_PREEMPTION, preemption);
    })
}

/// Gives what `H5Pset_cache` sets.
#[api]
fn H5Pget_cache(
    list: hid_t,
    unused: Out<c_int>,
    slots: Out<usize>,
    bytes: Out<usize>,
    preemption: Out<f64>,
) -> Result<()> {
    let list = inspect(list)?;
    unused.offer(0);
    slots.offer(list.get(&CACHE_SLOTS));
    bytes.offer(list.get(&CACHE_BYTES));
    preemption.offer(list.get(&CACHE_PREEMPTION));
    Ok(())
}

/// Every file keeps pages, whatever this says.
#[api(hint)]
fn H5Pset_page_buffer_size(
    list: hid_t,
    size: usize,
    metadata_percent: c_uint,
    raw_percent: c_uint,
) -> Result<()> {
    let total = metadata_percent.saturating_add(raw_percent);
    ensure!(total <= 100, ARGS, BADVALUE, "the minimum fractions add up to more than 100");
    change(list, |list| {
        list.set(&PAGE_BUFFER_SIZE, size);
        list.set(&PAGE_BUFFER_METADATA, metadata_percent);
        list.set(&PAGE_BUFFER_RAW, raw_percent);
    })
}

/// Gives what `H5Pset_page_buffer_size` sets.
#[api]
fn H5Pget_page_buffer_size(
    list: hid_t,
    size: Out<usize>,
    metadata_percent: Out<c_uint>,
    raw_percent: Out<c_uint>,
) -> Result<()> {
    let list = inspect(list)?;
    size.offer(page_buffer_size(&list));
    metadata_percent.offer(list.get(&PAGE_BUFFER_METADATA));
    raw_percent.offer(list.get(&PAGE_BUFFER_RAW));
    Ok(())
}

/// The size of the page buffer that a list asks for, or 0.
pub(crate) fn page_buffer_size(list: &List) -> usize {
    Some(list.get(&PAGE_BUFFER_SIZE))
        .filter(|&size| size != H5F_PAGE_BUFFER_SIZE_DEFAULT)
        .unwrap_or(0)
}

/// Small transfers are gathered in buffers that size themselves.
#[api(hint)]
fn H5Pset_sieve_buf_size(list: hid_t, size: usize) -> Result<()> {
    plist::write(list, &SIEVE_SIZE, size)
}

/// Gives what `H5Pset_sieve_buf_size` sets.
#[api]
fn H5Pget_sieve_buf_size(list: hid_t, size: Out<usize>) -> Result<()> {
    plist::read(list, &SIEVE_SIZE).map(|found| size.offer(found))
}

/// The caches have fixed limits, and keep what closed objects used.
#[api(hint)]
fn H5Pset_evict_on_close(list: hid_t, evicts: bool) -> Result<()> {
    plist::write(list, &EVICTS_ON_CLOSE, evicts)
}

/// Gives what `H5Pset_evict_on_close` sets.
#[api]
fn H5Pget_evict_on_close(list: hid_t, evicts: Out<bool>) -> Result<()> {
    plist::read(list, &EVICTS_ON_CLOSE).map(|found| evicts.offer(found))
}

/// A file that a link leads to stays open only while something in it is.
#[api(hint)]
fn H5Pset_elink_file_cache_size(list: hid_t, count: c_uint) -> Result<()> {
    plist::write(list, &LINKED_FILES_KEPT, count)
}

/// Gives what `H5Pset_elink_file_cache_size` sets.
#[api]
fn H5Pget_elink_file_cache_size(list: hid_t, count: Out<c_uint>) -> Result<()> {
    plist::read(list, &LINKED_FILES_KEPT).map(|found| count.offer(found))
}
