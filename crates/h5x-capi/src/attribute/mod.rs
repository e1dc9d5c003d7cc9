//! H5A: attributes.

mod handle;
mod iterate;
mod lifecycle;
mod query;
mod types;

pub(crate) use self::handle::OpenAttribute;
use crate::link::Sorting;
use crate::object::Location;
use crate::prelude::*;
use h5x_core::{Attribute, AttributeTable, ErrorKind, printable};

/// The object whose attributes a call is about. An attribute cannot stand for it.
#[inline]
fn owner(id: hid_t) -> Result<Location> {
    check_owner(id).and_then(|()| Location::of(id))
}

#[inline]
fn owner_by_name(id: hid_t, path: Str, link_access: hid_t) -> Result<Location> {
    check_owner(id).and_then(|()| Location::by_name(id, path, link_access))
}

#[inline]
fn check_owner(id: hid_t) -> Result<()> {
    ensure!(id::kind(id) != id::H5I_ATTR, ARGS, BADTYPE, "location is not valid for an attribute");
    Ok(())
}

#[inline]
fn by_name(owner: &Location, name: &[u8]) -> Result<Attribute> {
    if let Some(attribute) = iterate::just_met(owner, name) {
        return Ok(attribute);
    }
    owner.object().attribute(name).map_err(|error| match error.kind() {
        ErrorKind::NotFound => {
            error!(ATTR, NOTFOUND, "can't locate attribute: '{}'", printable(name))
        }
        _ => error.into(),
    })
}

/// The names of an object's attributes, in the order that a client asked for.
struct Sorted {
    table: Arc<AttributeTable>,
    sorting: Sorting,
}

impl Sorted {
    fn new(owner: &Location, sorting: Sorting) -> Result<Self> {
        let order = sorting.order(|| Ok(owner.object().indexes_attribute_order()?))?;
        Ok(Self { table: owner.object().attribute_table(order)?, sorting })
    }

    fn get(&self, n: hsize_t) -> Option<&[u8]> {
        let names = self.table.names();
        self.sorting.position(n, names.len()).map(|position| &*names[position])
    }

    fn name(&self, n: hsize_t) -> Result<&[u8]> {
        self.get(n).ok_or_else(|| error!(ARGS, BADVALUE, "invalid index specified"))
    }
}

fn by_index(owner: &Location, sorting: Sorting, n: hsize_t) -> Result<Attribute> {
    by_name(owner, Sorted::new(owner, sorting)?.name(n)?)
}
