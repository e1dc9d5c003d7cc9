//! The calls that change how an open file is written.

use std::sync::atomic::Ordering;

use h5x_core::format::FormatVersion;

use super::*;
use crate::driver::Config;
use crate::plist::file_access;
use crate::prelude::*;

/// Commits the file, and from then on lets readers in other processes follow each flush.
#[api(wrap(FILE, SYSTEM, "unable to start SWMR writing"))]
fn H5Fstart_swmr_write(file: hid_t) -> Result<()> {
    let opening = id::get::<Opening>(file)?;
    opening.check_writable()?;
    let file = opening.file();
    let obstacle = if file.superblock().version < 3 {
        "file superblock version - should be at least 3"
    } else if file.format_bounds().0 < FormatVersion::V110 {
        "file format version does not support SWMR - should be 1.10 or greater"
    } else if file.is_swmr() {
        "file already in SWMR writing mode"
    } else if !matches!(Config::of(opening.access()), Config::Sec2 | Config::Log) {
        "the file's driver does not support SWMR"
    } else {
        file.start_swmr_unrestricted()?;
        opening.shared.intent.fetch_or(H5F_ACC_SWMR_WRITE, Ordering::Relaxed);
        return Ok(());
    };
    bail!(FILE, BADVALUE, "{obstacle}")
}

/// Sets the format bounds for what is created from now on.
#[api(wrap(FILE, CANTSET, "can't set library version bounds"))]
fn H5Fset_libver_bounds(file: hid_t, low: H5F_libver_t, high: H5F_libver_t) -> Result<()> {
    let (opening, (oldest, newest)) =
        (id::get::<Opening>(file)?, file_access::check_bounds(low, high)?);
    if opening.file().is_writable() {
        opening.file().set_format_bounds(oldest, newest)?;
    }
    let mut access = opening.shared.access.lock();
    access.set(&file_access::LOW_BOUND, low);
    access.set(&file_access::HIGH_BOUND, high);
    Ok(())
}

/// Makes the lower format bound the latest or the earliest.
#[api]
fn H5Fset_latest_format(file: hid_t, latest: bool) -> Result<()> {
    let low = if latest { H5F_LIBVER_LATEST } else { H5F_LIBVER_EARLIEST };
    H5Fset_libver_bounds(file, low, H5F_LIBVER_LATEST)
}

/// Makes the file `size` bytes longer.
#[api]
fn H5Fincrement_filesize(file: hid_t, size: hsize_t) -> Result<()> {
    Ok(id::get::<Opening>(file)?.file().pad(size)?)
}

/// Lets go of the sources of virtual datasets that are kept open for their next use.
#[api]
fn H5Fclear_elink_file_cache(file: hid_t) -> Result<()> {
    id::get::<Opening>(file).map(|opening| opening.file().forget_linked())
}

/// No file is converted in place; repacking writes one in an older format.
#[api(refused)]
fn H5Fformat_convert(file: hid_t) -> Result<()> {
    id::get::<Opening>(file)?;
    bail!(
        FILE,
        UNSUPPORTED,
        "h5x converts no file in place; `h5x repack` writes one in an older format"
    )
}
