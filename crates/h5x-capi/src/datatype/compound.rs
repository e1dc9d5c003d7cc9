//! The members of compounds, and the calls that serve enumerations too.

use h5x_core::format::{Class, Datatype, Member};

use super::Type;
use super::edit::{change_leaf, leaf, nestable};
use super::lifecycle::register;
use super::types::*;
use crate::library::memory::allocate_string;
use crate::prelude::*;

/// Adds a copy of the type `member` to a compound, at `offset` bytes from its start.
#[api]
fn H5Tinsert(compound: hid_t, name: Str, offset: usize, member: hid_t) -> Result<()> {
    ensure!(compound != member, ARGS, BADVALUE, "can't insert compound datatype within itself");
    let member = Member { name: name.name()?.to_vec(), offset, datatype: nestable(member)? };
    id::update_in_place(compound, |held: &mut Type| {
        held.check_changeable().context(Major::ARGS, Minor::BADVALUE, "parent type read-only")?;
        held.push_member(member)
    })
}

/// Removes the gaps from every compound in a type.
#[api]
fn H5Tpack(datatype: hid_t) -> Result<()> {
    let held = id::get::<Type>(datatype)?;
    let is_compound = matches!(leaf(&held.datatype).class, Class::Compound(_));
    ensure!(is_compound, ARGS, BADTYPE, "not a compound datatype");
    if is_packed(&held.datatype) { Ok(()) } else { change_leaf(datatype, pack) }
}

fn is_packed(datatype: &Datatype) -> bool {
    let leaf = leaf(datatype);
    let Class::Compound(members) = &leaf.class else { return true };
    members.iter().map(|member| member.datatype.size).sum::<usize>() == leaf.size
        && members.iter().all(|member| is_packed(&member.datatype))
}

fn pack(compound: &mut Datatype) -> Result<()> {
    let mut members = compound.members().to_vec();
    members.sort_by_key(|member| member.offset);
    for member in members.iter_mut().filter(|member| !is_packed(&member.datatype)) {
        super::edit::in_leaf(&mut member.datatype, pack)?;
    }
    *compound = Datatype::packed(members.into_iter().map(|member| (member.name, member.datatype)));
    compound.size = compound.size.max(1);
    Ok(())
}

/// The names of the members of a compound or an enumeration.
fn names(datatype: &Datatype) -> Result<impl Iterator<Item = &Vec<u8>>> {
    let variants = match &datatype.class {
        Class::Compound(_) => &[][..],
        Class::Enum(enumeration) => &enumeration.variants,
        _ => bail!(ARGS, BADTYPE, "operation not supported for type class"),
    };
    let members = datatype.members().iter().map(|member| &member.name);
    Ok(members.chain(variants.iter().map(|variant| &variant.name)))
}

/// The number of members of a compound or an enumeration.
#[api]
fn H5Tget_nmembers(datatype: hid_t) -> Result<c_int> {
    Ok(names(&id::get::<Type>(datatype)?.datatype)?.size_hint().0 as c_int)
}

/// The name of a member of a compound or an enumeration, to be freed with `H5free_memory`.
#[api]
fn H5Tget_member_name(datatype: hid_t, index: c_uint) -> Result<*mut c_char> {
    let held = id::get::<Type>(datatype)?;
    let name = match &held.datatype.class {
        Class::Enum(enumeration) => enumeration.variants.get(index as usize).map(|v| &v.name),
        _ => Some(&member(&held.datatype, index)?.name),
    };
    allocate_string(name.ok_or_else(no_such_member)?)
}

/// The position of the member called `name` in a compound or an enumeration.
#[api(fails = -1)]
fn H5Tget_member_index(datatype: hid_t, name: Str) -> Result<c_int> {
    let (held, name) = (id::get::<Type>(datatype)?, name.bytes()?);
    // As in libhdf5, a name that is missing is no error.
    Ok(names(&held.datatype)?.position(|known| known == name).map_or(-1, |index| index as c_int))
}

fn member(compound: &Datatype, index: c_uint) -> Result<&Member> {
    let Class::Compound(members) = &compound.class else {
        bail!(ARGS, BADTYPE, "not a compound datatype")
    };
    members.get(index as usize).ok_or_else(no_such_member)
}

pub(super) fn no_such_member() -> Error {
    error!(ARGS, BADVALUE, "invalid member number")
}

/// Where a member starts in its compound.
#[api]
fn H5Tget_member_offset(compound: hid_t, index: c_uint) -> Result<usize> {
    Ok(member(&id::get::<Type>(compound)?.datatype, index)?.offset)
}

/// The class of a member of a compound.
#[api]
fn H5Tget_member_class(compound: hid_t, index: c_uint) -> Result<H5T_class_t> {
    Ok(class_code(&member(&id::get::<Type>(compound)?.datatype, index)?.datatype.class))
}

/// A copy of the type of a member of a compound.
#[api]
fn H5Tget_member_type(compound: hid_t, index: c_uint) -> Result<hid_t> {
    Ok(register(member(&id::get::<Type>(compound)?.datatype, index)?.datatype.clone()))
}
