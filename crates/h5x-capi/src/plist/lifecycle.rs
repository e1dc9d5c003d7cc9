//! Creating, copying, comparing and closing lists.

use super::client_class::ListClass;
use crate::prelude::*;

/// Registers `list`, and closes it again unless its class accepts it.
fn announce(list: List, accepts: impl FnOnce(&Arc<ListClass>, hid_t) -> bool) -> Result<hid_t> {
    let class = list.client_class().cloned();
    let id = id::register(list);
    if class.is_some_and(|class| !accepts(&class, id)) {
        id::discard(id)?;
        bail!(PLIST, CANTINIT, "the class's callback failed");
    }
    Ok(id)
}

/// Creates a list with a class's defaults.
#[api]
fn H5Pcreate(class: hid_t) -> Result<hid_t> {
    let class = id::get::<ListClass>(class)?;
    let mut list = List::new(class.base);
    for property in class.client_properties() {
        list.changes_mut().client_values.push(property.create()?);
    }
    if !class.is_predefined() {
        list.changes_mut().client_class = Some(class);
    }
    announce(list, ListClass::accepts_new)
}

/// Copies a list or a class.
#[api]
fn H5Pcopy(original: hid_t) -> Result<hid_t> {
    if original == H5P_DEFAULT {
        return Ok(H5P_DEFAULT);
    }
    if let Some(class) = id::find::<ListClass>(original) {
        return Ok(id::register::<ListClass>(class));
    }
    let mut list = List::clone(&*id::get(original)?);
    if !list.client_values().is_empty() {
        for value in &mut list.changes_mut().client_values {
            *value = value.property.copy()?;
        }
    }
    announce(list, |class, copy| class.accepts_copy(copy, original))
}

/// Whether two lists, or two classes, are alike.
#[api]
fn H5Pequal(first: hid_t, second: hid_t) -> Result<bool> {
    Ok(match id::find::<ListClass>(first) {
        Some(class) => class == id::get(second)?,
        None => id::get::<List>(first)? == id::get(second)?,
    })
}

/// Closes a list.
#[api]
fn H5Pclose(list: hid_t) -> Result<()> {
    if list == H5P_DEFAULT { Ok(()) } else { id::close::<List>(list) }
}
