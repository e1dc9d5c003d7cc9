//! The plain files that are to hold a new dataset's elements.

use h5x_core::ExternalFile;
use h5x_core::format::UNLIMITED;

use super::EXTERNAL_FILES;
use crate::dataset::types::HDoff_t;
use crate::prelude::*;

/// Puts the dataset's next `size` bytes at `offset` in a plain file.
#[api]
fn H5Pset_external(list: hid_t, name: Str, offset: HDoff_t, size: hsize_t) -> Result<()> {
    let name = name.name()?.into();
    ensure!(offset >= 0, ARGS, BADVALUE, "negative external file offset");
    let mut files = plist::read(list, &EXTERNAL_FILES)?;
    let is_endless = files.last().is_some_and(|last| last.size == UNLIMITED);
    ensure!(!is_endless, ARGS, BADVALUE, "previous file size is unlimited");
    let total = files.iter().try_fold(size, |total, file| total.checked_add(file.size));
    ensure!(
        size == UNLIMITED || total.is_some(),
        EFL,
        OVERFLOW,
        "total external data size overflowed"
    );
    files.push(ExternalFile { name, offset: offset.cast_unsigned(), size });
    plist::write(list, &EXTERNAL_FILES, files)
}

/// The number of external files.
#[api]
fn H5Pget_external_count(list: hid_t) -> Result<c_int> {
    Ok(plist::read(list, &EXTERNAL_FILES)?.len() as c_int)
}

/// Describes the external file at `index`. A name that fills its buffer gets no NUL.
#[api]
fn H5Pget_external(
    list: hid_t,
    index: c_uint,
    name_size: usize,
    name: Out<c_char>,
    offset: Out<HDoff_t>,
    size: Out<hsize_t>,
) -> Result<()> {
    let Some(mut file) = plist::read(list, &EXTERNAL_FILES)?.into_iter().nth(index as usize) else {
        bail!(ARGS, BADRANGE, "external file index is out of range");
    };
    file.name.push(0);
    // SAFETY: the caller has room for `name_size` bytes.
    unsafe { name.offer_all(bytemuck::cast_slice(&file.name[..name_size.min(file.name.len())])) };
    offset.offer(file.offset.cast_signed());
    size.offer(file.size);
    Ok(())
}
