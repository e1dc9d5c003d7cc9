//! Copies objects.

use h5x_core::{CopyHooks, Object, ObjectKind};

use super::Location;
use crate::link::Slot;
use crate::link::create::Lists;
use crate::plist::{Class, object_copy, string_create};
use crate::prelude::*;

/// The copies that only references lead to, which libhdf5 links to the root.
struct Strays<'a> {
    top: &'a Object,
    found: Vec<Object>,
}

impl CopyHooks for Strays<'_> {
    fn keeps_settings(&self) -> bool {
        true
    }

    fn copied(&mut self, source: &Object, copy: &Object) {
        // A committed type is also reached without a path by its users.
        if source.path().is_empty()
            && source.kind() != ObjectKind::Datatype
            && !source.is_same(self.top)
        {
            self.found.push(copy.clone());
        }
    }
}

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
    let mut strays = Strays { top: source.object(), found: Vec::new() };
    let charset = string_create::charset(&lists.create);
    source.named_object().copy_as(&parent.group()?, name, charset, options, &mut strays)?;
    for stray in strays.found {
        let name = format!("~obj_pointed_by_{}", stray.address()?.0);
        stray.file().root()?.link_object(name.as_bytes(), &stray)?;
        // The copy counted a link that it did not make.
        stray.release()?;
    }
    parent.touch()
}
