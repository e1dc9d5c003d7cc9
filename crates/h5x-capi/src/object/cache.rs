//! Flushes and refreshes objects.

use std::sync::atomic::Ordering;

use super::Location;
use crate::dataset::OpenDataset;
use crate::file::Opening;
use crate::prelude::*;

/// Commits an object's changes, with all others in its file.
#[api(asynchronous = H5Oflush_async)]
pub(crate) fn H5Oflush(object: hid_t) -> Result<()> {
    let flushed = Opening::of(object)?.flush_object(object);
    flushed.context(Major::OHDR, Minor::CANTFLUSH, "unable to synchronously flush object")
}

/// Catches up with a SWMR writer, which can change only datasets.
#[api(wrap(OHDR, CANTLOAD, "unable to synchronously refresh object"), asynchronous = H5Orefresh_async)]
pub(crate) fn H5Orefresh(object: hid_t) -> Result<()> {
    match id::find::<OpenDataset>(object) {
        Some(open) => Ok(open.dataset().refresh()?),
        None => Location::check(object),
    }
}

fn corkable(object: hid_t) -> Result<Location> {
    let is_object = matches!(id::kind(object), id::H5I_GROUP | id::H5I_DATASET | id::H5I_DATATYPE);
    ensure!(is_object, ARGS, BADTYPE, "ID is not a file object");
    Location::of(object)
}

/// Asks that an object's changes stay in memory. Here none is seen before a flush anyway.
#[api(hint)]
fn H5Odisable_mdc_flushes(object: hid_t) -> Result<()> {
    let was_corked = corkable(object)?.is_corked().swap(true, Ordering::Relaxed);
    ensure!(!was_corked, OHDR, CANTCORK, "object already corked");
    Ok(())
}

/// Undoes `H5Odisable_mdc_flushes`.
#[api(hint)]
fn H5Oenable_mdc_flushes(object: hid_t) -> Result<()> {
    let was_corked = corkable(object)?.is_corked().swap(false, Ordering::Relaxed);
    ensure!(was_corked, OHDR, CANTUNCORK, "object already uncorked");
    Ok(())
}

/// Gives whether `H5Odisable_mdc_flushes` is in force.
#[api]
fn H5Oare_mdc_flushes_disabled(object: hid_t, disabled: Out<bool>) -> Result<()> {
    Ok(disabled.write(corkable(object)?.is_corked().load(Ordering::Relaxed))?)
}
