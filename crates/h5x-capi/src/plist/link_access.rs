//! The properties of link access lists.

use std::ffi::CString;

use super::{Class, properties};
use crate::link::types::H5L_elink_traverse_t;
use crate::prelude::*;

/// The most links that one lookup passes whatever its list says, since each takes stack space.
pub(crate) const DEEPEST: usize = 256;
/// Linked files are opened as the file that holds the link was.
pub(crate) const INHERITED_FLAGS: c_uint = 0xffff;

/// A client's function, and the address of its data.
#[derive(Clone, Copy, Default)]
pub(crate) struct Traversal {
    pub function: H5L_elink_traverse_t,
    pub data: usize,
}

impl PartialEq for Traversal {
    fn eq(&self, other: &Self) -> bool {
        let key = |of: &Self| (of.function.map(|function| function as usize), of.data);
        key(self) == key(other)
    }
}

/// A list that is a value in another.
#[derive(Clone, PartialEq)]
pub(crate) struct Nested(pub Arc<List>);

/// Whether one rank reads metadata for all.
#[cfg(feature = "mpi")]
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Collective(pub bool);

properties! {
    LinkAccess {
        MAX_LINKS "max soft links": usize = 16;
        PREFIX "external link prefix": Option<CString> = None;
        FILE_ACCESS "external link fapl": Option<Nested> = None;
        FLAGS "external link flags": c_uint = INHERITED_FLAGS;
        TRAVERSAL "external link callback": Traversal = Traversal::default();
        #[cfg(feature = "mpi")]
        COLLECTIVE_READS "collective_metadata_read": Collective = Collective(false);
    }
}

/// Sets how many soft, external and user-defined links one lookup may pass.
#[api]
fn H5Pset_nlinks(list: hid_t, count: usize) -> Result<()> {
    ensure!(count > 0, ARGS, BADVALUE, "number of links must be positive");
    plist::write(list, &MAX_LINKS, count)
}

/// Gives what `H5Pset_nlinks` set.
#[api]
fn H5Pget_nlinks(list: hid_t, count: Out<usize>) -> Result<()> {
    Ok(count.write(plist::read(list, &MAX_LINKS)?)?)
}

/// Sets a folder in which the files of external links are looked for.
#[api]
fn H5Pset_elink_prefix(list: hid_t, prefix: Str) -> Result<()> {
    plist::write(list, &PREFIX, prefix.c_str().map(CString::from))
}

/// Gives what `H5Pset_elink_prefix` set, and returns its length.
#[api]
fn H5Pget_elink_prefix(list: hid_t, prefix: Out<c_char>, size: usize) -> Result<isize> {
    // SAFETY: the caller gives the buffer's size.
    let copy = |text: CString| unsafe { copy_name(text.as_bytes(), prefix, size) };
    Ok(plist::read(list, &PREFIX)?.map_or(0, copy))
}

/// Sets the access list with which the files of external links are opened.
#[api]
fn H5Pset_elink_fapl(list: hid_t, file_access: hid_t) -> Result<()> {
    let nested = (file_access != H5P_DEFAULT).then(|| plist::get(file_access, Class::FileAccess));
    plist::write(list, &FILE_ACCESS, nested.transpose()?.map(|nested| Nested(nested.into())))
}

/// Gives a copy of what `H5Pset_elink_fapl` set, or `H5P_DEFAULT`.
#[api]
fn H5Pget_elink_fapl(list: hid_t) -> Result<hid_t> {
    let nested = plist::read(list, &FILE_ACCESS)?;
    Ok(nested.map_or(H5P_DEFAULT, |nested| id::register(List::clone(&nested.0))))
}

/// Sets whether the files of external links are opened for writing.
#[api]
fn H5Pset_elink_acc_flags(list: hid_t, flags: c_uint) -> Result<()> {
    // Reading or writing, each with or without SWMR.
    let is_valid = matches!(flags, 0 | 0x40 | 1 | 0x21 | INHERITED_FLAGS);
    ensure!(is_valid, ARGS, BADVALUE, "invalid file open flags");
    plist::write(list, &FLAGS, flags)
}

/// Gives what `H5Pset_elink_acc_flags` set.
#[api]
fn H5Pget_elink_acc_flags(list: hid_t, flags: Out<c_uint>) -> Result<()> {
    flags.offer(plist::read(list, &FLAGS)?);
    Ok(())
}

/// Sets a function that runs before the file of an external link is opened.
#[api]
fn H5Pset_elink_cb(list: hid_t, function: H5L_elink_traverse_t, data: *mut c_void) -> Result<()> {
    let is_valid = function.is_some() || data.is_null();
    ensure!(is_valid, ARGS, BADVALUE, "callback is NULL while user data is not");
    plist::write(list, &TRAVERSAL, Traversal { function, data: data.expose_provenance() })
}

/// Gives what `H5Pset_elink_cb` set.
#[api]
fn H5Pget_elink_cb(
    list: hid_t,
    function: Out<H5L_elink_traverse_t>,
    data: Out<*mut c_void>,
) -> Result<()> {
    let traversal = plist::read(list, &TRAVERSAL)?;
    function.offer(traversal.function);
    data.offer(std::ptr::with_exposed_provenance_mut(traversal.data));
    Ok(())
}
