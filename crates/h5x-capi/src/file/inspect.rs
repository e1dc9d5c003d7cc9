//! The calls that ask about an open file.

use std::ffi::c_ulong;

use h5x_core::FileSet;
use h5x_core::format::SpaceStrategy;
use h5x_core::format::free_list::Pool;
use h5x_core::storage::Locking;

use super::*;
use crate::driver::{Config, FamilyConfig};
use crate::plist::file_access::{self, DRIVER};
use crate::plist::file_create;
use crate::prelude::*;

/// A new list with the settings that the file was created with.
#[api]
fn H5Fget_create_plist(file: hid_t) -> Result<hid_t> {
    Ok(id::register(file_create::describe(id::get::<Opening>(file)?.file())?))
}

/// A new list with the settings that are in force for the open file.
#[api]
fn H5Fget_access_plist(file: hid_t) -> Result<hid_t> {
    let opening = id::get::<Opening>(file)?;
    let (file, mut list) = (opening.file(), opening.shared.access.lock().clone());
    list.set(&file_access::CLOSE_DEGREE, opening.shared.degree);
    if file.is_writable() {
        list.set(&file_access::LOW_BOUND, file.format_bounds().0 as H5F_libver_t);
        list.set(&file_access::HIGH_BOUND, file.format_bounds().1 as H5F_libver_t);
    }
    let locking = file_access::locking(&list);
    if locking != Locking::Off {
        list.set(&file_access::ACCEPTS_NO_LOCKS, locking == Locking::BestEffort);
    }
    list.set(&file_access::USES_LOCKS, locking != Locking::Off);
    list.set(&file_access::READ_ATTEMPTS, read_attempts(&opening));
    list.set(&file_access::PAGE_BUFFER_SIZE, page_buffer_size(&opening));
    if let (Config::Family(_, members), &FileSet::Family { member_size }) =
        (Config::of(&list), file.set())
    {
        let config = Config::Family(FamilyConfig::new(member_size), members.clone());
        list.set(&DRIVER, crate::driver::Setting { config, ..list.get(&DRIVER) });
    }
    #[cfg(feature = "mpi")]
    crate::parallel::add_hints(&mut list, file);
    Ok(id::register(list))
}

/// How often libhdf5 would read a damaged block of this file.
pub(super) fn read_attempts(opening: &Opening) -> c_uint {
    match opening.access().get(&file_access::READ_ATTEMPTS) {
        _ if opening.intent() & (H5F_ACC_SWMR_READ | H5F_ACC_SWMR_WRITE) == 0 => 1,
        0 => 100,
        attempts => attempts,
    }
}

/// The size of the page buffer that libhdf5 would give this file: whole pages, or none.
pub(super) fn page_buffer_size(opening: &Opening) -> usize {
    let (asked, space) =
        (file_access::page_buffer_size(opening.access()), opening.file().space_settings());
    let page = (space.page_size as usize).max(1);
    if asked == 0 || space.strategy != SpaceStrategy::Paged {
        0
    } else {
        (asked / page).max(1) * page
    }
}

/// Gives the `H5F_ACC_` flags that are in force for the file.
#[api]
fn H5Fget_intent(file: hid_t, flags: Out<c_uint>) -> Result<()> {
    if flags.is_null() {
        Ok(())
    } else {
        id::get::<Opening>(file).map(|it| flags.offer(it.intent()))
    }
}

/// Gives the number that all ids of this file have, and no other file.
#[api]
fn H5Fget_fileno(file: hid_t, number: Out<c_ulong>) -> Result<()> {
    if number.is_null() {
        Ok(())
    } else {
        id::get::<Opening>(file).map(|it| number.offer(it.number()))
    }
}

/// Copies the name that the file of `object` was opened by, and returns its length.
#[api]
fn H5Fget_name(object: hid_t, name: Out<c_char>, size: usize) -> Result<isize> {
    // SAFETY: the caller has room for `size` bytes.
    Opening::of(object).map(|opening| unsafe { copy_name(opening.name(), name, size) })
}

/// Gives a pointer to the driver's own handle: a descriptor, a `FILE *`, or the bytes' address.
#[api]
fn H5Fget_vfd_handle(file: hid_t, access: hid_t, handle: Out<*mut c_void>) -> Result<()> {
    let opening = id::get::<Opening>(file)?;
    let config = Config::of(opening.access());
    Ok(handle.write(opening.shared.backend.handle(opening.file(), config, access)?)?)
}

/// Gives the bytes that the file takes.
#[api]
fn H5Fget_filesize(file: hid_t, size: Out<hsize_t>) -> Result<()> {
    let opening = id::get::<Opening>(file)?;
    let file = opening.file();
    // Closing cuts off what lies past a writable file's end.
    let stored = if file.is_writable() { 0 } else { file.stored_size()? };
    Ok(size.write(file.size_with_changes()?.max(stored))?)
}

/// Gives the end of the addresses in use, counted from the file's first byte.
#[api]
fn H5Fget_eoa(file: hid_t, end: Out<haddr_t>) -> Result<()> {
    end.offer(id::get::<Opening>(file)?.file().size_with_changes()?);
    Ok(())
}

/// Commits the file, copies it without its user block, and returns that size.
#[api]
fn H5Fget_file_image(file: hid_t, mut buffer: Out<u8>, room: usize) -> Result<isize> {
    let opening = id::get::<Opening>(file)?;
    let file = opening.file();
    ensure!(
        *file.set() == FileSet::Single,
        FILE,
        BADVALUE,
        "not supported for family and multi files"
    );
    opening.shared.flush()?;
    let size = (file.size() - file.user_block_size()) as usize;
    if !buffer.is_null() {
        ensure!(size <= room, FILE, BADVALUE, "supplied buffer too small");
        // SAFETY: the caller has room for that many.
        file.read_image(unsafe { buffer.slice(size) }?)?;
    }
    Ok(size.cast_signed())
}

/// The bytes in the file that nothing uses.
#[api]
fn H5Fget_freespace(file: hid_t) -> Result<hssize_t> {
    Ok(id::get::<Opening>(file)?.file().free_space()?.cast_signed())
}

/// Lists up to `room` of the free ranges that could hold a kind of block, and returns how many
/// there are.
#[api]
fn H5Fget_free_sections(
    file: hid_t,
    kind: H5F_mem_t,
    room: usize,
    sections: Out<H5F_sect_info_t>,
) -> Result<isize> {
    let mut ranges = id::get::<Opening>(file)?.file().free_sections()?;
    ensure!(sections.is_null() || room > 0, ARGS, BADVALUE, "there is no room for the sections");
    ranges.retain(|range| match kind {
        H5FD_MEM_DEFAULT => true,
        H5FD_MEM_DRAW | H5FD_MEM_GHEAP => range.pool != Pool::SmallMetadata,
        _ => range.pool != Pool::SmallRaw,
    });
    let listed =
        ranges.iter().take(room).map(|it| H5F_sect_info_t { addr: it.address.0, size: it.size });
    // SAFETY: the caller has room for that many.
    unsafe { sections.offer_all(&listed.collect::<Vec<_>>()) };
    Ok(ranges.len().cast_signed())
}

fn info(object: hid_t) -> Result<H5F_info2_t> {
    let opening = Opening::of(object)?;
    let (usage, version) = (opening.file().usage()?, opening.file().superblock().version.into());
    let messages = usage.shared_messages;
    let msgs_info = H5_ih_info_t { index_size: messages.index, heap_size: messages.heap };
    Ok(H5F_info2_t {
        super_: H5F_super_info_t {
            version,
            super_size: usage.superblock,
            super_ext_size: usage.extension,
        },
        free: H5F_free_info_t {
            version: 0,
            meta_size: usage.free_lists,
            tot_space: usage.free_space,
        },
        sohm: H5F_sohm_info2_t { version: 0, hdr_size: usage.shared_table, msgs_info },
    })
}

/// Gives the sizes of what belongs to no object, in the file of `object`.
#[api]
fn H5Fget_info2(object: hid_t, sizes: Out<H5F_info2_t>) -> Result<()> {
    Ok(sizes.write(info(object)?)?)
}

/// The old form of `H5Fget_info2`.
#[api]
fn H5Fget_info1(object: hid_t, sizes: Out<H5F_info1_t>) -> Result<()> {
    let H5F_info2_t { super_, sohm, .. } = info(object)?;
    let sohm = H5F_sohm_info1_t { hdr_size: sohm.hdr_size, msgs_info: sohm.msgs_info };
    Ok(sizes.write(H5F_info1_t { super_ext_size: super_.super_ext_size, sohm })?)
}

/// Gives where the file's cache image lies: `HADDR_UNDEF` and 0 if it has none.
#[api]
fn H5Fget_mdc_image_info(file: hid_t, address: Out<haddr_t>, size: Out<hsize_t>) -> Result<()> {
    let image = id::get::<Opening>(file)?.file().cache_image()?;
    address.offer(image.and_then(|image| image.address).map_or(HADDR_UNDEF, |address| address.0));
    size.offer(image.map_or(0, |image| image.size));
    Ok(())
}
