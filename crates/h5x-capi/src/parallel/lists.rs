//! The properties that only MPI uses.

use h5x_mpi::mpi::ffi::{MPI_Comm, MPI_Info};

use super::handles::{Communicator, Hints};
use crate::driver::{Config, Setting};
use crate::plist::dataset_transfer::*;
use crate::plist::file_access::{self, COLLECTIVE_WRITES, COMMUNICATOR, DRIVER, HINTS};
use crate::plist::{Class, link_access};
use crate::prelude::*;
use crate::transfer::types::*;

/// Sets the communicator and the hints of a file access list to copies of these. It is collective.
#[api]
fn H5Pset_mpi_params(list: hid_t, communicator: MPI_Comm, hints: MPI_Info) -> Result<()> {
    let (communicator, hints) = (Communicator::copy_of(communicator)?, Hints::of(hints)?);
    plist::update(list, Class::FileAccess, |list| {
        list.set(&COMMUNICATOR, Some(communicator.into()));
        list.set(&HINTS, hints);
        Ok(())
    })
}

/// Gives copies of what `H5Pset_mpi_params` set, which the caller frees. It is collective.
#[api]
fn H5Pget_mpi_params(list: hid_t, communicator: Out<MPI_Comm>, hints: Out<MPI_Info>) -> Result<()> {
    let list = plist::inspect(list, Class::FileAccess)?;
    if !communicator.is_null() {
        let copy = list.get(&COMMUNICATOR).map(|own| own.for_client()).transpose()?;
        communicator.offer(copy.unwrap_or_else(Communicator::null));
    }
    if !hints.is_null() {
        hints.offer(list.get(&HINTS).for_client()?);
    }
    Ok(())
}

/// Makes files be shared by the ranks of `communicator`, in `pool` if they are in RADOS.
pub(super) fn choose_driver(
    list: hid_t,
    communicator: MPI_Comm,
    hints: MPI_Info,
    pool: Option<Arc<str>>,
) -> Result<()> {
    H5Pset_mpi_params(list, communicator, hints)?;
    plist::write(list, &DRIVER, Setting { config: Config::Parallel { pool }, text: None })
}

/// Chooses MPI-IO, for files that the ranks of `communicator` open together. It is collective.
#[api]
fn H5Pset_fapl_mpio(list: hid_t, communicator: MPI_Comm, hints: MPI_Info) -> Result<()> {
    choose_driver(list, communicator, hints, None)
}

/// Like `H5Pget_mpi_params`, for a list whose driver uses MPI.
#[api]
fn H5Pget_fapl_mpio(list: hid_t, communicator: Out<MPI_Comm>, hints: Out<MPI_Info>) -> Result<()> {
    let is_parallel = matches!(plist::read(list, &DRIVER)?.config, Config::Parallel { .. });
    ensure!(is_parallel, PLIST, BADVALUE, "VFL driver is not MPI-I/O");
    H5Pget_mpi_params(list, communicator, hints)
}

fn collective_reads(list: hid_t) -> Result<&'static plist::Property<link_access::Collective>> {
    let is_for_files = id::get::<List>(list)?.class().is_a(Class::FileAccess);
    Ok(if is_for_files { &file_access::COLLECTIVE_READS } else { &link_access::COLLECTIVE_READS })
}

/// Promises that all ranks open objects together, so that one can read the metadata for all.
#[api]
fn H5Pset_all_coll_metadata_ops(list: hid_t, is_collective: bool) -> Result<()> {
    plist::write(list, collective_reads(list)?, link_access::Collective(is_collective))
}

/// Gives what `H5Pset_all_coll_metadata_ops` set.
#[api]
fn H5Pget_all_coll_metadata_ops(list: hid_t, is_collective: Out<bool>) -> Result<()> {
    plist::read(list, collective_reads(list)?).map(|value| is_collective.offer(value.0))
}

/// The first rank always commits the metadata for all.
#[api(hint)]
fn H5Pset_coll_metadata_write(list: hid_t, is_collective: bool) -> Result<()> {
    plist::write(list, &COLLECTIVE_WRITES, is_collective)
}

/// Gives what `H5Pset_coll_metadata_write` set.
#[api]
fn H5Pget_coll_metadata_write(list: hid_t, is_collective: Out<bool>) -> Result<()> {
    plist::read(list, &COLLECTIVE_WRITES).map(|value| is_collective.offer(value))
}

/// Sets whether all ranks of a file make a read or write together.
#[api]
fn H5Pset_dxpl_mpio(list: hid_t, mode: H5FD_mpio_xfer_t) -> Result<()> {
    let is_known = matches!(mode, H5FD_MPIO_INDEPENDENT | H5FD_MPIO_COLLECTIVE);
    ensure!(is_known, ARGS, BADVALUE, "incorrect xfer_mode");
    plist::write(list, &MPI_MODE, mode)
}

/// Gives what `H5Pset_dxpl_mpio` set.
#[api]
fn H5Pget_dxpl_mpio(list: hid_t, mode: Out<H5FD_mpio_xfer_t>) -> Result<()> {
    plist::read(list, &MPI_MODE).map(|value| mode.offer(value))
}

/// A collective transfer chooses for itself which of MPI-IO's calls to make.
#[api(hint)]
fn H5Pset_dxpl_mpio_collective_opt(list: hid_t, mode: H5FD_mpio_collective_opt_t) -> Result<()> {
    plist::write(list, &MPI_COLLECTIVE, mode)
}

/// A collective transfer always takes all its chunks together.
#[api(hint)]
fn H5Pset_dxpl_mpio_chunk_opt(list: hid_t, mode: H5FD_mpio_chunk_opt_t) -> Result<()> {
    plist::write(list, &MPI_CHUNK_MODE, mode)
}

/// Sets from how many chunks for each rank libhdf5 would take them together.
#[api(hint)]
fn H5Pset_dxpl_mpio_chunk_opt_num(list: hid_t, count: c_uint) -> Result<()> {
    plist::write(list, &MPI_CHUNK_COUNT, count)
}

/// Sets what share of the ranks must need a chunk for libhdf5 to transfer it collectively.
#[api(hint)]
fn H5Pset_dxpl_mpio_chunk_opt_ratio(list: hid_t, percent: c_uint) -> Result<()> {
    plist::write(list, &MPI_CHUNK_RATIO, percent)
}

/// Gives whether the last transfer with this list was collective, and of which layout.
#[api]
fn H5Pget_mpio_actual_io_mode(list: hid_t, mode: Out<H5D_mpio_actual_io_mode_t>) -> Result<()> {
    plist::read(list, &MPI_ACTUAL_MODE).map(|value| mode.offer(value))
}

/// Gives whether the last transfer with this list took all its pieces together.
#[api]
fn H5Pget_mpio_actual_chunk_opt_mode(
    list: hid_t,
    mode: Out<H5D_mpio_actual_chunk_opt_mode_t>,
) -> Result<()> {
    plist::read(list, &MPI_ACTUAL_CHUNK_MODE).map(|value| mode.offer(value))
}

/// Gives why the last transfer with this list was not collective: on this rank, and on any.
#[api]
fn H5Pget_mpio_no_collective_cause(list: hid_t, local: Out<u32>, global: Out<u32>) -> Result<()> {
    local.offer(plist::read(list, &MPI_LOCAL_CAUSE)?);
    plist::read(list, &MPI_GLOBAL_CAUSE).map(|value| global.offer(value))
}
