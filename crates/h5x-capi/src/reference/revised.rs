//! The references of HDF5 1.12, which know their file.

use h5x_core::format::ReferenceTarget;

use super::held::{H5R_ref_t, Held};
use super::*;
use crate::attribute::OpenAttribute;
use crate::file::H5F_ACC_DEFAULT;
use crate::plist::Class;

impl Held {
    /// The object that is pointed to. A file other than the reference's is opened with `access`.
    fn follow(&self, access: hid_t) -> Result<Location> {
        let list = plist::get(access, Class::FileAccess)?;
        let list = (access != H5P_DEFAULT).then_some(&list);
        let opening = match &self.reference.file {
            Some(name) => self.opening.open_linked(name, None, list, H5F_ACC_DEFAULT)?,
            None => self.opening.clone(),
        };
        let object = opening.file().live_object_at(self.reference.address);
        let text = "unable to open object by token";
        Ok(Location::new(opening, object.context(Major::REFERENCE, Minor::CANTOPENOBJ, text)?))
    }

    fn attribute_name(&self) -> Result<&[u8]> {
        match &self.reference.target {
            ReferenceTarget::Attribute(name) => Ok(name),
            _ => bail!(ARGS, BADVALUE, "invalid reference type"),
        }
    }
}

fn create(
    location: hid_t,
    name: Str,
    access: hid_t,
    target: ReferenceTarget,
    place: Out<H5R_ref_t>,
) -> Result<()> {
    ensure!(!place.is_null(), ARGS, BADVALUE, "invalid reference pointer");
    let (reference, found) = refer(location, name, access, target)?;
    Ok(place.write(H5R_ref_t::new(Held { reference, opening: found.opening().clone() }))?)
}

/// Makes a reference to the object called `name`. It keeps its file open until `H5Rdestroy`.
#[api]
fn H5Rcreate_object(
    location: hid_t,
    name: Str,
    access: hid_t,
    reference: Out<H5R_ref_t>,
) -> Result<()> {
    create(location, name, access, ReferenceTarget::Object, reference)
}

/// Makes a reference to the elements that `space` selects in the dataset called `name`.
#[api]
fn H5Rcreate_region(
    location: hid_t,
    name: Str,
    space: hid_t,
    access: hid_t,
    reference: Out<H5R_ref_t>,
) -> Result<()> {
    create(location, name, access, region_of(space)?, reference)
}

/// Makes a reference to an attribute of the object called `name`.
#[api]
fn H5Rcreate_attr(
    location: hid_t,
    name: Str,
    attribute: Str,
    access: hid_t,
    reference: Out<H5R_ref_t>,
) -> Result<()> {
    let attribute = attribute.name()?;
    ensure!(attribute.len() <= 0xffff, ARGS, BADVALUE, "attribute name too long");
    create(location, name, access, ReferenceTarget::Attribute(attribute.to_vec()), reference)
}

/// Frees a reference that was made, copied or read, and leaves it null.
#[api]
fn H5Rdestroy(reference: Out<H5R_ref_t>) -> Result<()> {
    reference.as_input().read()?.release()?;
    Ok(reference.write(H5R_ref_t::NULL)?)
}

/// Makes a second reference to the same thing, which needs an `H5Rdestroy` of its own.
#[api]
fn H5Rcopy(source: In<H5R_ref_t>, target: Out<H5R_ref_t>) -> Result<()> {
    ensure!(!target.is_null(), ARGS, BADVALUE, "invalid reference pointer");
    Ok(target.write(source.read()?.find()?.map_or(H5R_ref_t::NULL, H5R_ref_t::new))?)
}

/// What a reference points to. A null one is an `H5R_OBJECT1`.
#[api]
fn H5Rget_type(reference: In<H5R_ref_t>) -> Result<H5R_type_t> {
    Ok(reference.read()?.find()?.map_or(H5R_OBJECT1, |held| match held.reference.target {
        ReferenceTarget::Object => H5R_OBJECT2,
        ReferenceTarget::Region(_) => H5R_DATASET_REGION2,
        ReferenceTarget::Attribute(_) => H5R_ATTR,
    }))
}

/// Whether two references point to the same thing.
#[api]
fn H5Requal(first: In<H5R_ref_t>, second: In<H5R_ref_t>) -> Result<bool> {
    let meaning = |held: Held| (held.file_name(), held.reference.address, held.reference.target);
    Ok(first.read()?.find()?.map(meaning) == second.read()?.find()?.map(meaning))
}

/// Opens the object that a reference points to, or into.
#[api(asynchronous = H5Ropen_object_async)]
fn H5Ropen_object(reference: Out<H5R_ref_t>, file_access: hid_t, access: hid_t) -> Result<hid_t> {
    reference.as_input().read()?.get()?.follow(file_access)?.register_with(access)
}

/// The dataspace of the dataset that a region reference points to, with the region selected.
#[api(asynchronous = H5Ropen_region_async)]
fn H5Ropen_region(reference: Out<H5R_ref_t>, file_access: hid_t, access: hid_t) -> Result<hid_t> {
    plist::get(access, Class::LinkAccess)?;
    let held = reference.as_input().read()?.get()?;
    open_region(&held.follow(file_access)?, held.reference.target)
}

/// Opens the attribute that a reference points to.
#[api(asynchronous = H5Ropen_attr_async)]
fn H5Ropen_attr(reference: Out<H5R_ref_t>, file_access: hid_t, access: hid_t) -> Result<hid_t> {
    plist::get(access, Class::LinkAccess)?;
    let held = reference.as_input().read()?.get()?;
    let name = held.attribute_name()?;
    OpenAttribute::register(held.follow(file_access)?, |owner| {
        Ok(owner.object().attribute(name)?)
    })
}

/// Stores the kind of the object that a reference points to, or into.
#[api]
fn H5Rget_obj_type3(
    reference: Out<H5R_ref_t>,
    file_access: hid_t,
    kind: Out<H5O_type_t>,
) -> Result<()> {
    let object = reference.as_input().read()?.get()?.follow(file_access)?;
    kind.offer(kind_of(&object)?);
    Ok(())
}

/// Stores the name of the file that a reference points into, and returns its length.
#[api]
fn H5Rget_file_name(reference: In<H5R_ref_t>, name: Out<c_char>, size: usize) -> Result<isize> {
    // SAFETY: the caller's `size` is that of the buffer.
    Ok(unsafe { copy_name(&reference.read()?.get()?.file_name(), name, size) })
}

/// Stores a path to the object that a reference points to, or into, and returns its length.
#[api]
fn H5Rget_obj_name(
    reference: Out<H5R_ref_t>,
    file_access: hid_t,
    name: Out<c_char>,
    size: usize,
) -> Result<isize> {
    // SAFETY: the caller's `size` is that of the buffer.
    unsafe { copy_path(&reference.as_input().read()?.get()?.follow(file_access)?, name, size) }
}

/// Stores the name of the attribute that a reference points to, and returns its length.
#[api]
fn H5Rget_attr_name(reference: In<H5R_ref_t>, name: Out<c_char>, size: usize) -> Result<isize> {
    // SAFETY: the caller's `size` is that of the buffer.
    Ok(unsafe { copy_name(reference.read()?.get()?.attribute_name()?, name, size) })
}
