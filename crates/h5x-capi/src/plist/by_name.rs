//! The calls that reach any property by its name.

use std::any::Any;
use std::ffi::CString;

use super::client_class::ListClass;
use super::client_property::*;
use super::{AnyProperty, Class, Value};
use crate::prelude::*;

/// Receives a property's name; a result other than 0 ends the iteration.
pub(crate) type H5P_iterate_t =
    Option<unsafe extern "C" fn(id: hid_t, name: *const c_char, data: *mut c_void) -> herr_t>;

macro_rules! scalars {
    ($($type:ty)*) => {
        /// The bytes of a value that C sees as Rust does.
        fn scalar_bytes(value: &dyn Any) -> Option<&[u8]> {
            let flag = value.downcast_ref::<bool>().map(bytemuck::bytes_of);
            flag$(.or(value.downcast_ref::<$type>().map(bytemuck::bytes_of)))*
        }

        /// The value of the type of `old` that has these bytes, which are as many as its own.
        fn scalar_like(old: &dyn Any, bytes: &[u8]) -> Arc<dyn Value> {
            $(if old.is::<$type>() {
                return Arc::new(bytemuck::pod_read_unaligned::<$type>(bytes));
            })*
            Arc::new(bytes != [0])
        }
    };
}

scalars!(u8 u16 u32 u64 usize i32 i64 f64);

fn bytes_of(value: &dyn Value) -> Result<&[u8]> {
    let text = "this property is reached only through its own calls";
    scalar_bytes(value).ok_or_else(|| error!(PLIST, UNSUPPORTED, "{text}"))
}

enum Entry {
    BuiltIn(&'static dyn AnyProperty),
    Client(ClientProperty),
}

impl Entry {
    fn name(&self) -> &[u8] {
        match self {
            Self::BuiltIn(property) => property.name().as_bytes(),
            Self::Client(property) => property.name.as_bytes(),
        }
    }
}

fn list_entries(list: &List) -> Vec<Entry> {
    let clients = list.client_values().iter().map(|value| Entry::Client(value.property.clone()));
    clients.chain(list.properties().map(Entry::BuiltIn)).collect()
}

/// The properties of a list, or those that a class adds to its parent's.
fn own_entries(id: hid_t) -> Result<Vec<Entry>> {
    let Some(class) = id::find::<ListClass>(id) else { return Ok(list_entries(&*id::get(id)?)) };
    let built_in = if class.is_predefined() { class.base.own_properties() } else { &[] };
    let clients = class.registered.iter().cloned().map(Entry::Client);
    Ok(clients.chain(built_in.iter().copied().map(Entry::BuiltIn)).collect())
}

fn find(entries: Vec<Entry>, name: Str) -> Result<Entry> {
    let name = name.name()?;
    let entry = entries.into_iter().find(|entry| entry.name() == name);
    entry.ok_or_else(|| error!(PLIST, NOTFOUND, "property doesn't exist"))
}

/// Whether a list or class has a property.
#[api]
fn H5Pexist(id: hid_t, name: Str) -> Result<bool> {
    let name = name.name()?;
    if let Some(class) = id::find::<ListClass>(id) {
        return Ok(class.client_properties().iter().any(|known| known.name.as_bytes() == name)
            || class.base.properties().any(|known| known.name().as_bytes() == name));
    }
    Ok(own_entries(id)?.iter().any(|entry| entry.name() == name))
}

/// Counts the properties of a list or class.
#[api]
fn H5Pget_nprops(id: hid_t, count: Out<usize>) -> Result<()> {
    Ok(count.write(own_entries(id)?.len())?)
}

/// Tells the size of a property's value.
#[api]
fn H5Pget_size(id: hid_t, name: Str, size: Out<usize>) -> Result<()> {
    Ok(size.write(match find(own_entries(id)?, name)? {
        Entry::BuiltIn(property) => size_of_val(&*property.default()),
        Entry::Client(property) => property.bytes.len(),
    })?)
}

/// Calls a function with each property of a list or class, from an index that it then updates.
#[api]
fn H5Piterate(
    id: hid_t,
    index: Out<c_int>,
    visit: H5P_iterate_t,
    data: *mut c_void,
) -> Result<c_int> {
    let entries = own_entries(id)?;
    let visit = visit.ok_or(h5x_ffi::BadPointer::Null)?;
    let first = index.as_input().read().unwrap_or(0);
    for (position, entry) in (0..).zip(&entries).skip_while(|(position, _)| *position < first) {
        let name = CString::new(entry.name()).unwrap_or_default();
        // SAFETY: the client gave this function for this data.
        let result = unsafe { visit(id, name.as_ptr(), data) };
        if result != 0 {
            index.offer(position);
            return Ok(result);
        }
    }
    index.offer(entries.len() as c_int);
    Ok(0)
}

/// Copies out a client's property, or a built-in one that is a plain number.
#[api]
fn H5Pget(list: hid_t, name: Str, mut value: Out<u8>) -> Result<()> {
    let snapshot = id::get::<List>(list)?;
    let bytes = match find(list_entries(&snapshot), name)? {
        Entry::BuiltIn(property) => bytes_of(&*snapshot.value(property))?.to_vec(),
        Entry::Client(property) => property.get(list)?,
    };
    ensure!(!bytes.is_empty(), PLIST, BADVALUE, "property has zero size");
    // SAFETY: the caller has room for the property's value.
    unsafe { value.slice(bytes.len()) }?.copy_from_slice(&bytes);
    Ok(())
}

/// Takes a client's property out of the list that `id` names, if that has it.
fn take_client_value(id: hid_t, list: &mut List, name: &[u8]) {
    let values = &mut list.changes_mut().client_values;
    for old in values.extract_if(.., |value| value.property.name.as_bytes() == name) {
        old.delete_from(id);
    }
}

fn put_client_value(list: hid_t, value: Arc<ClientValue>) -> Result<()> {
    plist::update(list, Class::Root, |changed| {
        take_client_value(list, changed, value.property.name.as_bytes());
        changed.changes_mut().client_values.push(value);
        Ok(())
    })
}

fn put_built_in(list: hid_t, property: &dyn AnyProperty, value: Arc<dyn Value>) -> Result<()> {
    plist::update(list, Class::Root, |list| {
        let has_it = list.class().properties().any(|known| known.name() == property.name());
        ensure!(has_it, PLIST, NOTFOUND, "the list's class has no such property");
        list.set_value(property.name(), value);
        Ok(())
    })
}

/// Sets a client's property, or a built-in one that is a plain number.
#[api]
fn H5Pset(list: hid_t, name: Str, value: In<u8>) -> Result<()> {
    let bytes = |size| {
        ensure!(size > 0, PLIST, BADVALUE, "property has zero size");
        // SAFETY: the caller passes a value of the property's size.
        Ok(unsafe { value.slice(size) }?)
    };
    match find(list_entries(&*id::get(list)?), name)? {
        Entry::BuiltIn(property) => {
            let old = property.default();
            put_built_in(list, property, scalar_like(&*old, bytes(bytes_of(&*old)?.len())?))
        }
        Entry::Client(old) => put_client_value(list, old.set(list, bytes(old.bytes.len())?)?),
    }
}

/// Adds a property to one list.
#[api]
fn H5Pinsert2(
    list: hid_t,
    name: Str,
    size: usize,
    value: Out<u8>,
    set: H5P_prp_set_func_t,
    get: H5P_prp_get_func_t,
    delete: H5P_prp_delete_func_t,
    copy: H5P_prp_copy_func_t,
    compare: H5P_prp_compare_func_t,
    close: H5P_prp_close_func_t,
) -> Result<()> {
    let callbacks = Callbacks { create: None, set, get, delete, copy, compare, close };
    // SAFETY: `size` is the size of the value.
    let property = unsafe { ClientProperty::new(name, size, value.as_input(), callbacks) }?;
    plist::update(list, Class::Root, |list| {
        ensure!(find(list_entries(list), name).is_err(), PLIST, EXISTS, "property already exists");
        list.changes_mut().client_values.push(property.into_value());
        Ok(())
    })
}

/// Like `H5Pinsert2`. Deprecated.
#[api]
fn H5Pinsert1(
    list: hid_t,
    name: Str,
    size: usize,
    value: Out<u8>,
    set: H5P_prp_set_func_t,
    get: H5P_prp_get_func_t,
    delete: H5P_prp_delete_func_t,
    copy: H5P_prp_copy_func_t,
    close: H5P_prp_close_func_t,
) -> Result<()> {
    H5Pinsert2(list, name, size, value, set, get, delete, copy, None, close)
}

/// Removes a property from one list.
#[api]
fn H5Premove(list: hid_t, name: Str) -> Result<()> {
    plist::update(list, Class::Root, |changed| {
        match find(list_entries(changed), name)? {
            Entry::BuiltIn(property) => {
                changed.set_value(property.name(), property.default());
                changed.changes_mut().removed.push(property.name());
            }
            Entry::Client(property) => take_client_value(list, changed, property.name.as_bytes()),
        }
        Ok(())
    })
}

/// Copies one property between two lists, or a client's between two classes.
#[api]
fn H5Pcopy_prop(target: hid_t, source: hid_t, name: Str) -> Result<()> {
    match (find(own_entries(source)?, name)?, id::find::<List>(source)) {
        (Entry::BuiltIn(property), Some(list)) => {
            put_built_in(target, property, list.value(property))
        }
        (Entry::Client(property), Some(_)) => put_client_value(target, property.copy()?),
        (Entry::Client(property), None) => id::update(target, |class: &mut ListClass| {
            class.registered.retain(|known| known.name != property.name);
            class.registered.push(property);
            Ok(())
        }),
        (Entry::BuiltIn(_), None) => {
            bail!(PLIST, UNSUPPORTED, "a built-in property stays in its class")
        }
    }
}
