//! Creating, copying and closing lists.

use super::Class;
use crate::prelude::*;

/// Creates a list with a class's defaults.
#[api]
fn H5Pcreate(class: hid_t) -> Result<hid_t> {
    let class = Class::ALL.iter().find(|known| known.id() == class);
    let class = class.ok_or_else(|| error!(ARGS, BADTYPE, "not a property list class"))?;
    Ok(id::register(List::new(*class)))
}

/// Closes a list.
#[api]
fn H5Pclose(list: hid_t) -> Result<()> {
    if list == H5P_DEFAULT { Ok(()) } else { id::close::<List>(list) }
}
