//! The references of HDF5 1.8, which mean something only beside an id of their file.

use h5x_core::format::{ReferenceKind, ReferenceTarget};

use super::*;
use crate::group::types::H5G_obj_t;

/// The older name of `H5R_OBJECT1`.
const H5R_OBJECT: H5R_type_t = H5R_OBJECT1;
/// The older name of `H5R_DATASET_REGION1`.
const H5R_DATASET_REGION: H5R_type_t = H5R_DATASET_REGION1;

fn kind(code: H5R_type_t) -> Result<ReferenceKind> {
    match code {
        H5R_OBJECT => Ok(ReferenceKind::Object),
        H5R_DATASET_REGION => Ok(ReferenceKind::Region),
        _ => bail!(ARGS, BADVALUE, "invalid reference type"),
    }
}

/// The object that a reference into the file of `place` points to, and the part that is meant.
fn follow(place: hid_t, code: H5R_type_t, field: In<u8>) -> Result<(Location, ReferenceTarget)> {
    let (place, kind) = (Location::of(place)?, kind(code)?);
    // SAFETY: the caller passes a reference of that kind.
    let reference = load(unsafe { field.slice(size_in_memory(kind)) }?, kind, place.opening());
    let reference = reference.and_then(|reference| {
        reference.ok_or_else(|| error!(ARGS, BADVALUE, "Undefined reference pointer"))
    });
    let reference =
        reference.context(Major::REFERENCE, Minor::CANTDECODE, "unable to get object token")?;
    let object = place.at_address(reference.address);
    let text = "unable to open object by token";
    Ok((object.context(Major::REFERENCE, Minor::CANTOPENOBJ, text)?, reference.target))
}

/// Makes a reference to the object called `name`, or to the elements that `space` selects in it.
#[api]
fn H5Rcreate(
    mut field: Out<u8>,
    location: hid_t,
    name: Str,
    class: H5R_type_t,
    space: hid_t,
) -> Result<()> {
    let kind = kind(class)?;
    // SAFETY: the caller has room for a reference of that kind.
    let field = unsafe { field.slice(size_in_memory(kind)) }?;
    let is_region = kind == ReferenceKind::Region;
    let target = if is_region { region_of(space)? } else { ReferenceTarget::Object };
    let (reference, found) = refer(location, name, H5P_DEFAULT, target)?;
    if is_region {
        found.opening().check_writable()?;
    }
    store(Some(reference), kind, found.opening(), field)
}

/// Opens the object that a reference into the file of `location` points to.
#[api]
fn H5Rdereference2(
    location: hid_t,
    access: hid_t,
    class: H5R_type_t,
    field: In<u8>,
) -> Result<hid_t> {
    follow(location, class, field)?.0.register_with(access)
}

/// Like `H5Rdereference2`, with the default list.
#[api]
fn H5Rdereference1(location: hid_t, class: H5R_type_t, field: In<u8>) -> Result<hid_t> {
    H5Rdereference2(location, H5P_DEFAULT, class, field)
}

/// The dataspace of the dataset that a region reference points to, with the region selected.
#[api]
fn H5Rget_region(location: hid_t, class: H5R_type_t, field: In<u8>) -> Result<hid_t> {
    let (dataset, target) = follow(location, class, field)?;
    open_region(&dataset, target)
}

/// Stores the kind of the object that a reference points to.
#[api]
fn H5Rget_obj_type2(
    location: hid_t,
    class: H5R_type_t,
    field: In<u8>,
    kind: Out<H5O_type_t>,
) -> Result<()> {
    kind.offer(kind_of(&follow(location, class, field)?.0)?);
    Ok(())
}

/// The kind of the object that a reference points to.
#[api]
fn H5Rget_obj_type1(location: hid_t, class: H5R_type_t, field: In<u8>) -> Result<H5G_obj_t> {
    kind_of(&follow(location, class, field)?.0)
}

/// Stores a path to the object that a reference points to, and returns its length.
#[api]
fn H5Rget_name(
    location: hid_t,
    class: H5R_type_t,
    field: In<u8>,
    name: Out<c_char>,
    size: usize,
) -> Result<isize> {
    // SAFETY: the caller's `size` is that of the buffer.
    unsafe { copy_path(&follow(location, class, field)?.0, name, size) }
}
