//! Integers with names.

use h5x_core::format::{Class, Datatype, Enumeration, Variant};

use super::Type;
use super::compound::no_such_member;
use super::lifecycle::register;
use crate::prelude::*;

fn enumeration(id: hid_t) -> Result<Arc<Enumeration>> {
    match &id::get::<Type>(id)?.datatype.class {
        Class::Enum(enumeration) => Ok(enumeration.clone()),
        _ => bail!(ARGS, BADTYPE, "not an enumeration data type"),
    }
}

/// # Safety
/// `place` has room for the value.
unsafe fn store_value(variant: &Variant, mut place: Out<u8>) -> Result<()> {
    // SAFETY: the caller's promise.
    unsafe { place.slice(variant.value.len()) }?.copy_from_slice(&variant.value);
    Ok(())
}

/// Creates an enumeration without members over the integer type `base`.
#[api]
fn H5Tenum_create(base: hid_t) -> Result<hid_t> {
    let base = id::get::<Type>(base)?.datatype.clone();
    ensure!(matches!(base.class, Class::Integer(_)), ARGS, BADTYPE, "not an integer data type");
    Ok(register(Datatype::enumeration(base, Vec::new())))
}

/// Gives a name to `value`, which is an element of the enumeration's base type.
#[api]
fn H5Tenum_insert(datatype: hid_t, name: Str, value: In<u8>) -> Result<()> {
    let size = enumeration(datatype)?.base.size;
    // SAFETY: the caller passes one element.
    let value = unsafe { value.slice(size) }?.to_vec();
    let variant = Variant { name: name.name()?.to_vec(), value };
    id::update_in_place(datatype, |held: &mut Type| {
        ensure!(held.location().is_none(), ARGS, CANTINIT, "datatype is read-only");
        held.push_variant(variant)
    })
}

/// Stores the name of `value`. It fails if there is none, or if it had to be cut to `size`.
#[api]
fn H5Tenum_nameof(datatype: hid_t, value: In<u8>, name: Out<c_char>, size: usize) -> Result<()> {
    let enumeration = enumeration(datatype)?;
    // SAFETY: the caller passes one element.
    let value = unsafe { value.slice(enumeration.base.size) }?;
    ensure!(!name.is_null(), ARGS, BADVALUE, "no name buffer supplied");
    let found = enumeration.variants.iter().find(|variant| variant.value == value);
    // SAFETY: the caller's `size` is that of the buffer.
    let length = unsafe { copy_name(found.map_or(&[], |variant| &variant.name), name, size) };
    ensure!(found.is_some(), DATATYPE, CANTINIT, "value is currently not defined");
    ensure!(length.cast_unsigned() < size, DATATYPE, CANTINIT, "name has been truncated");
    Ok(())
}

/// Stores the value that is called `name`.
#[api]
fn H5Tenum_valueof(datatype: hid_t, name: Str, value: Out<u8>) -> Result<()> {
    let (enumeration, name) = (enumeration(datatype)?, name.name()?);
    let Some(variant) = enumeration.variants.iter().find(|variant| variant.name == name) else {
        bail!(DATATYPE, CANTINIT, "string doesn't exist in the enumeration type")
    };
    // SAFETY: the caller has room for one element.
    unsafe { store_value(variant, value) }
}

/// Stores the value of a member of an enumeration.
#[api]
fn H5Tget_member_value(datatype: hid_t, index: c_uint, value: Out<u8>) -> Result<()> {
    let enumeration = enumeration(datatype)?;
    let variant = enumeration.variants.get(index as usize).ok_or_else(no_such_member)?;
    // SAFETY: the caller has room for one element.
    unsafe { store_value(variant, value) }
}
