//! H5P: property lists. Each class's properties and calls have a module of their own.

mod by_name;
mod class;
mod client_class;
mod client_property;
mod encoding;
mod lifecycle;
mod list;
mod property;

pub(crate) mod dataset_access;
pub(crate) mod dataset_create;
pub(crate) mod dataset_transfer;
pub(crate) mod file_access;
pub(crate) mod file_create;
pub(crate) mod file_mount;
pub(crate) mod filters;
pub(crate) mod group_create;
pub(crate) mod link_access;
pub(crate) mod link_create;
pub(crate) mod object_copy;
pub(crate) mod object_create;
pub(crate) mod string_create;

pub(crate) use self::class::Class;
pub(crate) use self::encoding::Wire;
pub(crate) use self::list::List;
pub(crate) use self::property::{AnyProperty, Property, Value, properties};
use crate::prelude::*;

/// Stands for a list with every default.
pub(crate) const H5P_DEFAULT: hid_t = 0;

/// The list that `id` names, which must be of `class` or [`H5P_DEFAULT`].
#[inline]
pub(crate) fn get(id: hid_t, class: Class) -> Result<List> {
    if id == H5P_DEFAULT {
        return Ok(List::new(class));
    }
    let list = id::get::<List>(id)?;
    check_class(&list, class)?;
    Ok(List::clone(&list))
}

/// Like [`get`], for a call that asks about a list, and so refuses [`H5P_DEFAULT`].
pub(crate) fn inspect(id: hid_t, class: Class) -> Result<List> {
    ensure!(id != H5P_DEFAULT, ID, BADID, "H5P_DEFAULT is not a property list");
    get(id, class)
}

/// One value from the list that `id` names, which cannot be [`H5P_DEFAULT`].
pub(crate) fn read<T: Value + Clone>(id: hid_t, property: &Property<T>) -> Result<T> {
    Ok(inspect(id, property.class)?.get(property))
}

/// Changes the list that `id` names, which must be of `class`, unless `change` fails.
pub(crate) fn update<R>(
    id: hid_t,
    class: Class,
    change: impl FnOnce(&mut List) -> Result<R>,
) -> Result<R> {
    ensure!(!is_default(id), ID, BADID, "can't change a default property list");
    id::update(id, |list: &mut List| check_class(list, class).and_then(|()| change(list)))
}

/// Sets one value in the list that `id` names.
pub(crate) fn write<T: Value>(id: hid_t, property: &Property<T>, value: T) -> Result<()> {
    update(id, property.class, |list| {
        list.set(property, value);
        Ok(())
    })
}

fn is_default(id: hid_t) -> bool {
    id == H5P_DEFAULT || id::is_predefined(id)
}

fn check_class(list: &List, class: Class) -> Result<()> {
    ensure!(list.class().is_a(class), ID, BADID, "not a {} property list", class.name());
    Ok(())
}

/// Registers the predefined ids.
pub(crate) fn predefine() {
    for &class in Class::ALL {
        id::define(class.default_list(), List::new(class));
        id::define(class.id(), client_class::ListClass::predefined(class));
    }
}
