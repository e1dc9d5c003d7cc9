//! Questions about a dataset's type, settings and storage.

use h5x_core::LayoutKind;
use h5x_core::format::Layout;

use super::OpenDataset;
use super::types::*;
use crate::datatype::Type;
use crate::plist::{dataset_access, dataset_create};
use crate::prelude::*;

/// A new id of the type of a dataset's elements.
#[api]
fn H5Dget_type(dataset: hid_t) -> Result<hid_t> {
    let open = id::get::<OpenDataset>(dataset)?;
    let (stored, committed) = (open.dataset().datatype(), open.dataset().committed_type());
    Ok(id::register(Type::from_file(open.location(), stored, committed)?))
}

/// A new list with the settings that a dataset was created with.
#[api]
fn H5Dget_create_plist(dataset: hid_t) -> Result<hid_t> {
    let open = id::get::<OpenDataset>(dataset)?;
    let list = dataset_create::describe(&open, open.creation.as_ref());
    Ok(id::register(list.context(Major::DATASET, Minor::CANTGET, "unable to get creation list")?))
}

/// A new list with the access settings that are in force for a dataset.
#[api]
fn H5Dget_access_plist(dataset: hid_t) -> Result<hid_t> {
    let open = id::get::<OpenDataset>(dataset)?;
    Ok(id::register(dataset_access::describe(&open, &open.access)))
}

/// The bytes that a dataset's elements take in storage, or 0 after an error.
#[api]
fn H5Dget_storage_size(dataset: hid_t) -> Result<hsize_t> {
    let size = id::get::<OpenDataset>(dataset)?.dataset().storage_size();
    size.context(Major::DATASET, Minor::CANTGET, "unable to get storage size")
}

/// Where a contiguous dataset's elements start in its file, or `HADDR_UNDEF`.
#[api(fails = HADDR_UNDEF)]
fn H5Dget_offset(dataset: hid_t) -> Result<haddr_t> {
    let open = id::get::<OpenDataset>(dataset)?;
    Ok(match open.dataset().layout() {
        Layout::Contiguous { address: Some(address), .. } => {
            address.plus(open.dataset().file().user_block_size()).0
        }
        _ => HADDR_UNDEF,
    })
}

/// Tells how much of a dataset's storage is allocated.
#[api]
fn H5Dget_space_status(dataset: hid_t, status: Out<H5D_space_status_t>) -> Result<()> {
    let open = id::get::<OpenDataset>(dataset)?;
    let is_own = open.dataset().layout_kind() == LayoutKind::Contiguous;
    let (stored, needed) = match open.dataset().layout() {
        Layout::Contiguous { address: None, .. } if is_own => (0, 1),
        Layout::Chunked(layout) => {
            let space = open.dataset().space()?;
            let cells = space.shape().iter().zip(&layout.shape).map(|(a, b)| a.div_ceil(*b));
            (open.chunks()?.records().len() as u64, cells.fold(1, u64::saturating_mul))
        }
        _ => (1, 1),
    };
    Ok(status.write(match stored {
        0 => H5D_SPACE_STATUS_NOT_ALLOCATED,
        _ if stored < needed => H5D_SPACE_STATUS_PART_ALLOCATED,
        _ => H5D_SPACE_STATUS_ALLOCATED,
    })?)
}

/// Prints where a dataset's elements are stored.
#[api]
fn H5Ddebug(dataset: hid_t) -> Result<()> {
    let open = id::get::<OpenDataset>(dataset)?;
    let mut text = Vec::new();
    let mut line = |line: String| text.extend(format!("    {line}\n").bytes());
    match open.dataset().layout() {
        Layout::Contiguous { address, .. } => {
            line(format!("Address:   {}", address.map_or(HADDR_UNDEF, |address| address.0)));
        }
        Layout::Chunked(_) => {
            let chunks = open.chunks()?;
            line(format!("{:>13} {:>8} {:>10} Logical Offset", "Flags", "Bytes", "Address"));
            for (offset, chunk) in (0..).map_while(|number| chunks.get(number)) {
                let (mask, size, address) = (chunk.filter_mask, chunk.size, chunk.address.0);
                line(format!("   {mask:#010x} {size:8} {address:10} {offset:?}"));
            }
        }
        Layout::Compact(_) | Layout::Virtual(_) => {}
    }
    text.push(0);
    // SAFETY: the text ends in NUL. It goes through C's stream, to keep its place in the output.
    unsafe { libc::printf(c"%s".as_ptr(), text.as_ptr()) };
    Ok(())
}
