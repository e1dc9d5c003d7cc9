//! The calls that use a driver directly, as a client's driver does to build on another.

use std::ffi::c_ulong;

use super::device::{Device, TRANSFER};
use super::{Driver, H5FD_mem_t, H5FD_t};
use crate::file::{H5FD_MEM_DEFAULT, H5FD_MEM_NTYPES};
use crate::plist::Class;
use crate::prelude::*;

pub(super) fn device(file: *const H5FD_t) -> Result<Device> {
    // SAFETY: each call here takes null or what `H5FDopen` gave.
    unsafe { Device::new(file) }
}

fn known(kind: H5FD_mem_t) -> Result<H5FD_mem_t> {
    ensure!(
        (H5FD_MEM_DEFAULT..H5FD_MEM_NTYPES).contains(&kind),
        ARGS,
        BADVALUE,
        "invalid request type"
    );
    Ok(kind)
}

fn transfer_list(list: hid_t) -> Result<hid_t> {
    plist::get(list, Class::DatasetTransfer)
        .map(|_| if list == H5P_DEFAULT { TRANSFER } else { list })
}

fn check_range(device: Device, kind: H5FD_mem_t, address: haddr_t, size: usize) -> Result<()> {
    let fits = size == 0 || address.saturating_add(size as u64) <= device.end(kind)?;
    ensure!(fits, ARGS, OVERFLOW, "{size} bytes at {address} pass the end of the addresses in use");
    Ok(())
}

/// Opens a file as plain bytes, through the driver of `access`.
#[api]
fn H5FDopen(name: Str, flags: c_uint, access: hid_t, limit: haddr_t) -> Result<*mut H5FD_t> {
    name.name()?;
    let access = plist::get(access, Class::FileAccess)?;
    Device::open(name.c_str().unwrap_or_default(), flags, &access, limit).map(Device::as_ptr)
}

/// Closes what `H5FDopen` gave.
#[api]
fn H5FDclose(file: *mut H5FD_t) -> Result<()> {
    // SAFETY: the caller gives the file up.
    unsafe { device(file)?.close() }
}

/// Orders two files, and gives 0 if they are the same.
#[api]
fn H5FDcmp(first: *const H5FD_t, second: *const H5FD_t) -> Result<c_int> {
    Ok(match (device(first), device(second)) {
        (Ok(first), Ok(second)) => first.compare(second),
        (first, second) => first.is_ok().cmp(&second.is_ok()) as c_int,
    })
}

/// Gives a file's `H5FD_FEAT_` flags.
#[api]
fn H5FDquery(file: *const H5FD_t, features: Out<c_ulong>) -> Result<()> {
    let driver = id::get::<Driver>(device(file)?.head().driver_id)?;
    // SAFETY: the file is open through that driver.
    Ok(features.write(unsafe { driver.features(file) }?)?)
}

/// Takes `size` more addresses into use, and returns the first.
#[api(fails = HADDR_UNDEF)]
fn H5FDalloc(
    file: *mut H5FD_t,
    kind: H5FD_mem_t,
    transfer: hid_t,
    size: hsize_t,
) -> Result<haddr_t> {
    ensure!(size > 0, ARGS, BADVALUE, "zero-size request");
    device(file)?.allocate(known(kind)?, transfer_list(transfer)?, size)
}

/// Gives addresses back.
#[api]
fn H5FDfree(
    file: *mut H5FD_t,
    kind: H5FD_mem_t,
    transfer: hid_t,
    address: haddr_t,
    size: hsize_t,
) -> Result<()> {
    device(file)?.free(known(kind)?, transfer_list(transfer)?, address, size)
}

/// The end of the addresses in use.
#[api(fails = HADDR_UNDEF)]
fn H5FDget_eoa(file: *mut H5FD_t, kind: H5FD_mem_t) -> Result<haddr_t> {
    device(file)?.end(known(kind)?)
}

/// Sets the end of the addresses in use.
#[api]
fn H5FDset_eoa(file: *mut H5FD_t, kind: H5FD_mem_t, end: haddr_t) -> Result<()> {
    device(file)?.set_end(known(kind)?, end)
}

/// The size of the file.
#[api(fails = HADDR_UNDEF)]
fn H5FDget_eof(file: *mut H5FD_t, kind: H5FD_mem_t) -> Result<haddr_t> {
    device(file)?.size(kind)
}

/// Gives the driver's own handle of the file.
#[api]
fn H5FDget_vfd_handle(file: *mut H5FD_t, access: hid_t, handle: Out<*mut c_void>) -> Result<()> {
    Ok(handle.write(device(file)?.handle(access)?)?)
}

/// Reads bytes at addresses that are in use.
#[api]
pub(super) fn H5FDread(
    file: *mut H5FD_t,
    kind: H5FD_mem_t,
    transfer: hid_t,
    address: haddr_t,
    size: usize,
    mut buffer: Out<u8>,
) -> Result<()> {
    let device = device(file)?;
    check_range(device, kind, address, size)?;
    // SAFETY: the caller has room for `size` bytes.
    device.read(kind, transfer_list(transfer)?, address, unsafe { buffer.slice(size) }?)
}

/// Writes bytes at addresses that are in use.
#[api]
pub(super) fn H5FDwrite(
    file: *mut H5FD_t,
    kind: H5FD_mem_t,
    transfer: hid_t,
    address: haddr_t,
    size: usize,
    bytes: In<u8>,
) -> Result<()> {
    let device = device(file)?;
    check_range(device, kind, address, size)?;
    // SAFETY: the caller passes `size` bytes.
    device.write(kind, transfer_list(transfer)?, address, unsafe { bytes.slice(size) }?)
}

/// Has the driver write out what it has kept back.
#[api]
fn H5FDflush(file: *mut H5FD_t, transfer: hid_t, closing: bool) -> Result<()> {
    device(file)?.flush(transfer_list(transfer)?, closing)
}

/// Makes the file end where the addresses in use do.
#[api]
fn H5FDtruncate(file: *mut H5FD_t, transfer: hid_t, closing: bool) -> Result<()> {
    device(file)?.truncate(transfer_list(transfer)?, closing)
}

/// Locks the file for writing or for reading.
#[api]
fn H5FDlock(file: *mut H5FD_t, writes: bool) -> Result<()> {
    device(file)?.lock(writes)
}

/// Unlocks the file.
#[api]
fn H5FDunlock(file: *mut H5FD_t) -> Result<()> {
    device(file)?.unlock()
}

/// Has the driver of `access` delete a file, whatever that holds.
#[api]
fn H5FDdelete(name: Str, access: hid_t) -> Result<()> {
    name.name()?;
    crate::file::delete(name.c_str().unwrap_or_default(), &plist::get(access, Class::FileAccess)?)
}

/// Runs one of the driver's own operations.
#[api]
fn H5FDctl(
    file: *mut H5FD_t,
    operation: u64,
    flags: u64,
    input: *const c_void,
    output: Out<*mut c_void>,
) -> Result<()> {
    // SAFETY: the caller passes what the driver takes.
    unsafe { device(file)?.control(operation, flags, input, output.as_ptr()) }
}
