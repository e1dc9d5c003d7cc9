//! Copies objects.

use super::Location;
use crate::link::Slot;
use crate::link::create::Lists;
use crate::plist::{Class, object_copy};
use crate::prelude::*;

/// Copies an object and all below it to a new path, in the same file or another.
#[api(wrap(OHDR, CANTCOPY, "unable to synchronously copy object"), asynchronous = H5Ocopy_async)]
fn H5Ocopy(
    source_location: hid_t,
    source_path: Str,
    location: hid_t,
    path: Str,
    object_copy: hid_t,
    link_create: hid_t,
) -> Result<()> {
    let options = object_copy::options(&plist::get(object_copy, Class::ObjectCopy)?);
    let (location, lists) = (Location::of(location)?, Lists::new(link_create, H5P_DEFAULT)?);
    let source = Location::by_name(source_location, source_path, H5P_DEFAULT)?;
    let Slot { parent, name } = match location.free_slot(path.name()?, &lists) {
        Err(error) if error.first_cause() == Some(Minor::EXISTS) => {
            bail!(OHDR, EXISTS, "destination object already exists")
        }
        slot => slot?,
    };
    source.named_object().copy_to(&parent.group()?, name, options, &mut ())?;
    parent.touch()
}
