//! Types that are objects of their own in a file.

use h5x_core::{Object, ObjectKind};

use super::{State, Type};
use crate::link::create::Lists;
use crate::object::Location;
use crate::plist::{Class, object_create};
use crate::prelude::*;

/// Makes the type that `datatype` names the object that `create` puts in a file.
fn commit(
    datatype: hid_t,
    create_list: hid_t,
    create: impl FnOnce(&dyn Fn(&Location) -> Result<Object>) -> Result<Location>,
) -> Result<()> {
    let held = id::get::<Type>(datatype)?;
    ensure!(held.location().is_none(), ARGS, CANTSET, "datatype is already committed");
    let is_immutable = matches!(held.state, State::Immutable);
    ensure!(!is_immutable, ARGS, BADVALUE, "datatype is immutable");
    let list = plist::get(create_list, Class::DatatypeCreate)?;
    let location = create(&|parent| {
        parent.opening().check_writable()?;
        let options = object_create::options(&list, parent.opening().now());
        let named = parent.object().file().new_datatype(&held.for_file(parent)?.0, &options)?;
        Ok(Object::clone(&named))
    });
    let location =
        location.context(Major::DATATYPE, Minor::CANTINIT, "unable to commit datatype")?;
    let committed = Type::open(location)?;
    id::update(datatype, |held: &mut Type| {
        *held = committed;
        Ok(())
    })
}

/// Stores a type in a file under `name`, so that datasets and attributes can share it.
#[api(asynchronous = H5Tcommit_async)]
fn H5Tcommit2(
    location: hid_t,
    name: Str,
    datatype: hid_t,
    link_create: hid_t,
    create: hid_t,
    access: hid_t,
) -> Result<()> {
    let (start, name) = (Location::of(location)?, name.name()?);
    let lists = Lists::new(link_create, access)?;
    commit(datatype, create, |make| start.create(name, &lists, make))
}

/// Like `H5Tcommit2`, with default lists.
#[api]
fn H5Tcommit1(location: hid_t, name: Str, datatype: hid_t) -> Result<()> {
    H5Tcommit2(location, name, datatype, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT)
}

/// Stores a type in the file of `location`, where it stays only if something links to or uses it.
#[api]
fn H5Tcommit_anon(location: hid_t, datatype: hid_t, create: hid_t, access: hid_t) -> Result<()> {
    let place = Location::of(location)?;
    plist::get(access, Class::LinkAccess)?;
    commit(datatype, create, |make| Ok(Location::new(place.opening().clone(), make(&place)?)))
}

/// Opens the committed type called `name`.
#[api(asynchronous = H5Topen_async, wrap(DATATYPE, CANTOPENOBJ, "unable to open named datatype"))]
fn H5Topen2(location: hid_t, name: Str, access: hid_t) -> Result<hid_t> {
    let access = plist::get(access, Class::LinkAccess)?;
    let found = Location::of(location)?.open(name.name()?, &access)?;
    let is_type = found.object().kind() == ObjectKind::Datatype;
    ensure!(is_type, DATATYPE, BADTYPE, "not a named datatype");
    Ok(id::register(Type::open(found)?))
}

/// Like `H5Topen2`, with the default list.
#[api]
fn H5Topen1(location: hid_t, name: Str) -> Result<hid_t> {
    H5Topen2(location, name, H5P_DEFAULT)
}

/// Whether a type is an object in a file.
#[api]
fn H5Tcommitted(datatype: hid_t) -> Result<bool> {
    Ok(id::get::<Type>(datatype)?.location().is_some())
}

/// A list with the properties that a type was committed with, or with the defaults.
#[api]
fn H5Tget_create_plist(datatype: hid_t) -> Result<hid_t> {
    let mut list = List::new(Class::DatatypeCreate);
    if let Some(location) = id::get::<Type>(datatype)?.location() {
        object_create::describe(&mut list, &location.object().options());
    }
    Ok(id::register(list))
}

fn location(datatype: hid_t) -> Result<Location> {
    let location = id::get::<Type>(datatype)?.location().cloned();
    location.ok_or_else(|| error!(ARGS, BADTYPE, "not a committed datatype"))
}

/// Commits the changes to the file that holds a committed type.
#[api]
fn H5Tflush(datatype: hid_t) -> Result<()> {
    Ok(location(datatype)?.object().file().flush()?)
}

/// A committed type never changes, so there is nothing to read again.
#[api(hint)]
fn H5Trefresh(datatype: hid_t) -> Result<()> {
    location(datatype).map(drop)
}
