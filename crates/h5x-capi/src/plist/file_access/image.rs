//! The calls that give a list a file's bytes to open.

use super::*;
use crate::driver::H5FD_file_image_callbacks_t;

/// Copies the bytes of a file, which the core driver then opens in place of the named one.
#[api]
fn H5Pset_file_image(list: hid_t, bytes: *mut c_void, size: usize) -> Result<()> {
    ensure!(bytes.is_null() == (size == 0), ARGS, BADVALUE, "inconsistent buffer and size");
    // A client's callbacks may expect the old image to go before the new one comes.
    let image = plist::read(list, &IMAGE)?.emptied();
    plist::write(list, &IMAGE, image.clone())?;
    // SAFETY: the caller passes `size` bytes.
    plist::write(list, &IMAGE, unsafe { image.with_bytes(bytes, size) }?)
}

/// Gives a copy of the list's image, for the caller to free, and its size.
#[api]
fn H5Pget_file_image(list: hid_t, bytes: Out<*mut c_void>, size: Out<usize>) -> Result<()> {
    let image = plist::read(list, &IMAGE)?;
    size.offer(image.size());
    if !bytes.is_null() {
        bytes.offer(image.copy(crate::driver::H5FD_FILE_IMAGE_OP_PROPERTY_LIST_GET)?);
    }
    Ok(())
}

/// Sets the functions that allocate, copy and free a file in memory. The list has no image yet.
#[api]
fn H5Pset_file_image_callbacks(
    list: hid_t,
    callbacks: Out<H5FD_file_image_callbacks_t>,
) -> Result<()> {
    let has_image = plist::read(list, &IMAGE)?.size() > 0;
    ensure!(!has_image, PLIST, SETDISALLOWED, "callbacks cannot change once an image is set");
    plist::write(list, &IMAGE, Image::with_callbacks(callbacks.as_input().read()?)?)
}

/// Gives what `H5Pset_file_image_callbacks` sets, with a new copy of the client's data.
#[api]
fn H5Pget_file_image_callbacks(
    list: hid_t,
    callbacks: Out<H5FD_file_image_callbacks_t>,
) -> Result<()> {
    ensure!(!callbacks.is_null(), ARGS, BADVALUE, "the callbacks pointer is NULL");
    Ok(callbacks.write(plist::read(list, &IMAGE)?.allocator().export()?)?)
}
