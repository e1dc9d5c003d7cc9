//! Moves, copies and deletes links.

use h5x_core::{Member, Object};

use super::class::{self, Event};
use super::create::{Lists, both, insert, link_object};
use super::path::no_link;
use super::{Slot, Sorting};
use crate::object::{Location, name};
use crate::plist::{Class, string_create};
use crate::prelude::*;

impl Slot<'_> {
    fn delete(&self) -> Result<()> {
        let missing = || error!(LINK, CANTDELETE, "name doesn't exist");
        // The object is let go first, since one without handles is deleted sooner.
        let target = match self.member()?.ok_or_else(missing)? {
            Member::Link(target) => Some(target),
            Member::Object(_) => None,
        };
        self.parent.opening().check_writable()?;
        if let Some(target) = target {
            class::notify(Event::Deleted, &self.parent, self.name, &target)?;
        }
        self.parent.group()?.unlink(self.name)?;
        name::paths_changed();
        self.parent.touch()
    }

    /// The path of this place, if its group has one.
    fn path(&self) -> Option<Vec<u8>> {
        let parent = self.parent.named_object();
        let member = parent.as_member(self.name, Object::clone(&parent));
        parent.path().starts_with(b"/").then(|| member.path().to_vec())
    }
}

/// Moves a link, and renames the open objects below it.
#[api(wrap(LINK, CANTMOVE, "unable to move link"))]
pub(crate) fn H5Lmove(
    old_location: hid_t,
    old_path: Str,
    location: hid_t,
    path: Str,
    link_create: hid_t,
    link_access: hid_t,
) -> Result<()> {
    let ((from, to), lists) =
        (both(old_location, location)?, Lists::new(link_create, link_access)?);
    let old = from.slot(old_path.name()?, &lists.access)?.ok_or_else(no_link)?;
    let member = old.member()?.ok_or_else(no_link)?;
    old.parent.opening().check_writable()?;
    let new = to.free_slot(path.name()?, &lists)?;
    let paths = old.path().zip(new.path());
    if let Member::Link(target) = member {
        insert(&new, target, &lists, Event::Moved)?;
        old.delete()?;
    } else {
        let charset = string_create::charset(&lists.create);
        new.parent.group()?.add_moved_link(new.name, charset, &old.parent.group()?, old.name)?;
    }
    match paths {
        Some((from, to)) => name::moved(old.parent.opening(), &from, &to),
        None => name::paths_changed(),
    }
    old.parent.touch().and(new.parent.touch())
}

/// Makes a second link like an existing one. Its object is not copied.
#[api(wrap(LINK, CANTMOVE, "unable to copy link"))]
fn H5Lcopy(
    old_location: hid_t,
    old_path: Str,
    location: hid_t,
    path: Str,
    link_create: hid_t,
    link_access: hid_t,
) -> Result<()> {
    let ((from, to), lists) =
        (both(old_location, location)?, Lists::new(link_create, link_access)?);
    let (old, path) =
        (from.slot(old_path.name()?, &lists.access)?.ok_or_else(no_link)?, path.name()?);
    match old.member()?.ok_or_else(no_link)? {
        Member::Object(object) => link_object(&old.parent.beside(object), &to, path, &lists),
        Member::Link(target) => insert(&to.free_slot(path, &lists)?, target, &lists, Event::Copied),
    }
}

/// Removes a link. An object without links is deleted once it is closed.
#[api(wrap(LINK, CANTDELETE, "unable to synchronously delete link"), asynchronous = H5Ldelete_async)]
pub(crate) fn H5Ldelete(location: hid_t, path: Str, link_access: hid_t) -> Result<()> {
    let access = plist::get(link_access, Class::LinkAccess)?;
    Location::of(location)?.slot(path.name()?, &access)?.ok_or_else(no_link)?.delete()
}

/// Like `H5Ldelete`, for link `n` of the group at a path.
#[api(wrap(LINK, CANTDELETE, "unable to synchronously delete link"), asynchronous = H5Ldelete_by_idx_async)]
fn H5Ldelete_by_idx(
    location: hid_t,
    path: Str,
    index: H5_index_t,
    order: H5_iter_order_t,
    n: hsize_t,
    link_access: hid_t,
) -> Result<()> {
    let group = Location::by_name(location, path, link_access)?;
    let link = group.link_at(Sorting::new(index, order)?, n)?;
    Slot { parent: std::borrow::Cow::Owned(group), name: &link.name }.delete()
}
