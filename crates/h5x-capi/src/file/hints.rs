//! The calls that tune and measure libhdf5's caches. h5x's size themselves and count nothing.

use std::sync::atomic::Ordering;

use super::inspect::{page_buffer_size, read_attempts};
use super::*;
use crate::plist::file_access::{
    self, H5AC_cache_config_t, LOGS_CACHE, LOGS_CACHE_AT_ONCE, METADATA_CACHE,
};
use crate::prelude::*;

fn access(file: hid_t) -> Result<List> {
    id::get::<Opening>(file).map(|opening| opening.shared.access.lock().clone())
}

/// The metadata cache sizes itself.
#[api(hint)]
fn H5Fset_mdc_config(file: hid_t, config: In<H5AC_cache_config_t>) -> Result<()> {
    let config = H5AC_cache_config_t::take(config)?;
    id::get::<Opening>(file)
        .map(|opening| opening.shared.access.lock().set(&METADATA_CACHE, config))
}

/// Gives what `H5Fset_mdc_config` sets. The caller fills in the version.
#[api]
fn H5Fget_mdc_config(file: hid_t, config: Out<H5AC_cache_config_t>) -> Result<()> {
    file_access::check_version(config.as_input())?;
    let set = access(file)?.get(&METADATA_CACHE);
    Ok(config.write(H5AC_cache_config_t { set_initial_size: false, ..set })?)
}

/// Hits are not counted, so the rate is 0.
#[api(hint)]
fn H5Fget_mdc_hit_rate(file: hid_t, rate: Out<f64>) -> Result<()> {
    access(file)?;
    Ok(rate.write(0.0)?)
}

/// Hits are not counted.
#[api(hint)]
fn H5Freset_mdc_hit_rate_stats(file: hid_t) -> Result<()> {
    access(file).map(drop)
}

/// Gives the limits that the settings imply. The present size and entries are always 0.
#[api(hint)]
fn H5Fget_mdc_size(
    file: hid_t,
    limit: Out<usize>,
    clean: Out<usize>,
    size: Out<usize>,
    entries: Out<c_int>,
) -> Result<()> {
    let config = access(file)?.get(&METADATA_CACHE);
    limit.offer(config.initial_size);
    clean.offer((config.initial_size as f64 * config.min_clean_fraction) as usize);
    size.offer(0);
    entries.offer(0);
    Ok(())
}

fn set_logging(file: hid_t, logs: bool) -> Result<()> {
    let opening = id::get::<Opening>(file)?;
    let mut access = opening.shared.access.lock();
    ensure!(access.get(&LOGS_CACHE), CACHE, LOGGING, "logging not enabled");
    ensure!(
        access.get(&LOGS_CACHE_AT_ONCE) != logs,
        CACHE,
        LOGGING,
        "logging is in that state already"
    );
    access.set(&LOGS_CACHE_AT_ONCE, logs);
    Ok(())
}

/// The metadata cache writes no log.
#[api(hint)]
fn H5Fstart_mdc_logging(file: hid_t) -> Result<()> {
    set_logging(file, true)
}

/// The metadata cache writes no log.
#[api(hint)]
fn H5Fstop_mdc_logging(file: hid_t) -> Result<()> {
    set_logging(file, false)
}

/// Gives whether a log was asked for, and whether it was started.
#[api]
fn H5Fget_mdc_logging_status(file: hid_t, enabled: Out<bool>, started: Out<bool>) -> Result<()> {
    let access = access(file)?;
    enabled.write(access.get(&LOGS_CACHE))?;
    Ok(started.write(access.get(&LOGS_CACHE) && access.get(&LOGS_CACHE_AT_ONCE))?)
}

/// The use of pages is not counted.
#[api(hint)]
fn H5Freset_page_buffering_stats(file: hid_t) -> Result<()> {
    let size = page_buffer_size(&*id::get::<Opening>(file)?);
    ensure!(size > 0, FILE, BADVALUE, "page buffering not enabled on file");
    Ok(())
}

/// The use of pages is not counted, so each pair is zeros.
#[api(hint)]
fn H5Fget_page_buffering_stats(
    file: hid_t,
    accesses: Out<c_uint>,
    hits: Out<c_uint>,
    misses: Out<c_uint>,
    evictions: Out<c_uint>,
    bypasses: Out<c_uint>,
) -> Result<()> {
    H5Freset_page_buffering_stats(file)?;
    for mut counts in [accesses, hits, misses, evictions, bypasses] {
        // SAFETY: each has a count for metadata and one for raw data.
        unsafe { counts.slice(2) }?.fill(0);
    }
    Ok(())
}

/// Repeated reads are not counted, so no kind of metadata has a count.
#[api(hint)]
fn H5Fget_metadata_read_retry_info(file: hid_t, info: Out<H5F_retry_info_t>) -> Result<()> {
    let retries = read_attempts(&*id::get::<Opening>(file)?) - 1;
    let nbins = retries.checked_ilog10().map_or(0, |power| power + 1);
    Ok(info.write(H5F_retry_info_t { nbins, retries: [std::ptr::null_mut(); _] })?)
}

/// Headers are always only as large as what they hold.
#[api(hint)]
fn H5Fset_dset_no_attrs_hint(file: hid_t, minimizes: bool) -> Result<()> {
    id::get::<Opening>(file)
        .map(|it| it.shared.minimizes_headers.store(minimizes, Ordering::Relaxed))
}

/// Gives what `H5Fset_dset_no_attrs_hint` sets.
#[api]
fn H5Fget_dset_no_attrs_hint(file: hid_t, minimizes: Out<bool>) -> Result<()> {
    Ok(minimizes
        .write(id::get::<Opening>(file)?.shared.minimizes_headers.load(Ordering::Relaxed))?)
}
