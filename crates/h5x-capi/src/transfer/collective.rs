//! Transfers in a file that several ranks share.

use h5x_core::LayoutKind;
use h5x_core::collective::Direction;

use super::settings::Settings;
use super::types::*;
use crate::dataset::OpenDataset;
use crate::plist::Class;
use crate::plist::dataset_transfer::*;
use crate::prelude::*;

/// Whether the list asks for a collective transfer.
#[inline]
pub(super) fn is_asked(settings: &Settings) -> bool {
    cfg!(feature = "mpi") && settings.list.peek(&MPI_MODE) == Some(&H5FD_MPIO_COLLECTIVE)
}

/// Runs this rank's `transfer` of `dataset`. The other ranks do not wait in vain if it fails early.
#[cold]
pub(super) fn run(
    dataset: hid_t,
    direction: Direction,
    settings: &Settings,
    transfer: &dyn Fn() -> Result<()>,
) -> Result<()> {
    let is_shared = id::get::<OpenDataset>(dataset)?.dataset().file().team().is_some();
    ensure!(is_shared, DATASET, UNSUPPORTED, "collective access for MPI-based drivers only");
    settings.owed.set(Some(direction));
    let result = transfer();
    match settings.owed.take() {
        Some(_) => result.inspect_err(|error| decline(dataset, direction, error)),
        None => result,
    }
}

/// Takes part in a collective transfer only to make it fail on all ranks.
#[cold]
pub(super) fn decline(dataset: hid_t, direction: Direction, cause: &Error) {
    if let Some(open) = id::find::<OpenDataset>(dataset) {
        let _same_cause = open.dataset().decline_collective(direction, cause.for_other_ranks());
    }
}

/// Notes in the client's list how these datasets were transferred, if their file is shared.
#[inline]
pub(super) fn report(datasets: impl IntoIterator<Item = hid_t>, settings: &Settings) -> Result<()> {
    if !cfg!(feature = "mpi") || id::is_predefined(settings.id) {
        return Ok(());
    }
    let (mut mode, mut cause) = (H5D_MPIO_NO_COLLECTIVE, H5D_MPIO_COLLECTIVE);
    for dataset in datasets {
        let open = id::get::<OpenDataset>(dataset)?;
        if open.dataset().file().team().is_none() {
            return Ok(());
        }
        let own_mode = match open.dataset().layout_kind() {
            LayoutKind::Contiguous => H5D_MPIO_CONTIGUOUS_COLLECTIVE,
            LayoutKind::Chunked => H5D_MPIO_CHUNK_COLLECTIVE,
            _ => {
                cause |= H5D_MPIO_NOT_CONTIGUOUS_OR_CHUNKED_DATASET;
                H5D_MPIO_NO_COLLECTIVE
            }
        };
        if is_asked(settings) {
            mode |= own_mode;
        } else {
            cause |= H5D_MPIO_SET_INDEPENDENT;
        }
    }
    let is_linked = mode != H5D_MPIO_NO_COLLECTIVE;
    let chunk_mode = if is_linked { H5D_MPIO_LINK_CHUNK } else { H5D_MPIO_NO_CHUNK_OPTIMIZATION };
    let (old, cause) = (&settings.list, cause as u32);
    if (old.get(&MPI_ACTUAL_MODE), old.get(&MPI_LOCAL_CAUSE)) == (mode, cause) {
        return Ok(());
    }
    plist::update(settings.id, Class::DatasetTransfer, |list| {
        list.set(&MPI_ACTUAL_MODE, mode);
        list.set(&MPI_ACTUAL_CHUNK_MODE, chunk_mode);
        list.set(&MPI_LOCAL_CAUSE, cause);
        list.set(&MPI_GLOBAL_CAUSE, cause);
        Ok(())
    })
}
