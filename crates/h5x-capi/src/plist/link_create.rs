//! The properties of link creation lists.

use super::properties;
use crate::prelude::*;

properties! {
    LinkCreate {
        INTERMEDIATE_GROUPS "intermediate_group": c_uint = 0;
    }
}

/// Sets whether the groups that are missing on a new link's path are created.
#[api]
fn H5Pset_create_intermediate_group(list: hid_t, create: c_uint) -> Result<()> {
    plist::write(list, &INTERMEDIATE_GROUPS, create.min(1))
}

/// Gives what `H5Pset_create_intermediate_group` set.
#[api]
fn H5Pget_create_intermediate_group(list: hid_t, create: Out<c_uint>) -> Result<()> {
    create.offer(plist::read(list, &INTERMEDIATE_GROUPS)?);
    Ok(())
}
